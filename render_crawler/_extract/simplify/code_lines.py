"""Code that has an element for each line, and the numbers that stand beside lines."""

import re

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.marks import Mark, marks_of
from render_crawler._extract.content.measures import names_of
from render_crawler._extract.dom import attribute
from render_crawler._extract.simplify.visible import Visible

_NAME_OF_A_LINE = re.compile(r"(?<!\S)(\S*(code|token|cm|ec|view|ace|file|mirror)[-_])?line(?!\S)", re.IGNORECASE)
_MAY_HOLD_LINES = ":is(div, pre, td)[class*=line], td[class*=code]"
_NAME_OF_A_LINE_NUMBER = re.compile(r"line-?(no|num)|gutter|(?<![a-z])lnt?(?![a-z])|number", re.IGNORECASE)
_NAME_OF_A_NUMBER_TOKEN = re.compile(r"(?<!\S)(hljs-|cm-)?number(?!\S)")


def is_a_line(element: LexborNode) -> bool:
    return _NAME_OF_A_LINE.search(attribute(element, "class")) is not None


def line_elements(block: LexborNode, visible: Visible) -> list[LexborNode]:
    """Empty unless the block consists of lines that are blocks themselves. Tooltips may follow them."""
    if block.css_first(_MAY_HOLD_LINES) is None:
        return []
    lines: list[LexborNode] = []
    has_other_text = False
    pending = visible.children(block)[::-1]
    while pending:
        node = pending.pop()
        if node.is_text_node:
            has_other_text = has_other_text or not node.is_empty_text_node
            if has_other_text and not lines:
                return []
        elif _is_a_whole_line(node):
            if has_other_text:
                return []
            lines.append(node)
        elif node.tag in ("p", "pre") or (node.tag == "table" and lines):
            return []
        elif not (is_named_as_line_numbers(node) and is_column_of_line_numbers(node)):
            pending += reversed(visible.children(node))
    return lines if not has_other_text or _ends_with_tooltips(block, lines) else []


def _is_a_whole_line(element: LexborNode) -> bool:
    if element.tag == "td" and "code" in attribute(element, "class"):
        return element.css_first("pre, div") is None
    return element.tag in ("div", "pre", "td") and is_a_line(element)


def _ends_with_tooltips(block: LexborNode, lines: list[LexborNode]) -> bool:
    """Other text after the lines is part of the page if the block is only a wrapper."""
    return block.tag == "div" and all(line.parent is not None and line.parent.mem_id == block.mem_id for line in lines)


def is_column_of_line_numbers(element: LexborNode) -> bool:
    """True for the cell or the box that stands beside the code."""
    numbers = element.text(separator=" ").split()
    if not numbers or not all(number.isdecimal() and len(number) < 10 for number in numbers):
        return False
    first = int(numbers[0])
    counts_up = numbers == [str(number) for number in range(first, first + len(numbers))]
    return counts_up and (is_named_as_line_numbers(element) or (len(numbers) > 1 and element.tag == "td"))


def is_named_as_line_numbers(element: LexborNode) -> bool:
    names = _NAME_OF_A_NUMBER_TOKEN.sub("", names_of(element))
    is_unselectable = Mark.UNSELECTABLE in marks_of(element) or "select:none" in attribute(element, "style")
    return is_unselectable or _NAME_OF_A_LINE_NUMBER.search(names) is not None
