"""Blocks of code: their text and their language."""

import re

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.marks import Mark, marks_of
from render_crawler._extract.dom import ancestors_of, attribute
from render_crawler._extract.running_text import BLOCK_TAGS, running_text
from render_crawler._extract.simplify.code_lines import (
    is_a_line,
    is_column_of_line_numbers,
    is_named_as_line_numbers,
    line_elements,
)
from render_crawler._extract.simplify.escaping import as_code
from render_crawler._extract.simplify.visible import Visible

_LANGUAGE_IN_A_CLASS = re.compile(
    r"""
    (?: (?<!\S) (?:language|lang|highlight-source|highlight) - | brush: \s?
      | (?<!\S) (?:highlight|sourceCode|syntaxhighlighter) \s (?!\S*-)
    ) ([\w+#-]+)
    """,
    re.VERBOSE,
)
_LANGUAGE = re.compile(r"[\w+#-]{1,30}")
_NO_LANGUAGE = ("default", "none", "plain", "plaintext", "notranslate", "wrapper", "container", "block", "undefined")
_MOST_WRAPPERS = 8
_NAME_OF_CODE = re.compile(r"code|highlight|source|syntax|fragment|editor|diff-", re.IGNORECASE)


def is_code_block(element: LexborNode, visible: Visible) -> bool:
    if element.tag == "pre":
        return True
    if element.tag not in ("div", "code", "table"):
        return False
    marks = marks_of(element)
    is_block = Mark.BLOCK in marks if element.tag == "code" else Mark.INLINE not in marks
    if is_block and Mark.MONOSPACE in marks and Mark.KEEPS_LINES in marks and not element.css_first("pre, p, li"):
        return True
    if element.tag == "code":
        return element.css_first("br") is not None
    # A poem has lines too.
    return bool(_NAME_OF_CODE.search(attribute(element, "class"))) and bool(line_elements(element, visible))


def code_block(element: LexborNode, visible: Visible) -> str:
    """As HTML. Empty if it holds no code."""
    lines = line_elements(element, visible)
    code = "\n".join(_text_of(line, visible).strip("\n") for line in lines) if lines else _text_of(element, visible)
    code = re.sub(r"\A(?:[ \t]*\n)+", "", code.replace("\xa0", " ").rstrip())
    if not code:
        return ""
    # An empty line needs a space to have a height.
    code = re.sub(r"(?m)^ $", "", code) if lines else code
    return f'<pre><code class="language-{_language_of(element)}">{as_code(code)}\n</code></pre>'


def _text_of(element: LexborNode, visible: Visible) -> str:
    pieces: list[str] = []
    # None stands for the edge of a block, and ends a line unless one has just ended.
    pending: list[LexborNode | None] = [*reversed(visible.children(element))]
    follows_a_block = False
    while pending:
        node = pending.pop()
        if node is None:
            if pieces and not pieces[-1].endswith("\n"):
                pieces.append("\n")
                follows_a_block = True
        elif node.is_text_node or node.tag == "br":
            text = "\n" if node.tag == "br" else node.text_content or ""
            pieces += filter(None, [text.removeprefix("\n") if follows_a_block else text])
            follows_a_block = False
        elif not _is_no_code(node):
            edge: list[None] = [None] if _is_own_line(node) else []
            children = visible.children(node)
            if edge and not node.text() and is_a_line(node) and not node.css_first("br") and not _ends_line(node):
                pieces.append("\n")
            pending += [*edge, *reversed(children), *edge]
    return "".join(pieces)


def _ends_line(element: LexborNode) -> bool:
    return element.next is not None and (element.next.text_content or "").startswith("\n")


def _is_own_line(element: LexborNode) -> bool:
    """The tokens of a line can be blocks too, side by side."""
    if is_a_line(element):
        return True
    marks = marks_of(element)
    if Mark.INLINE in marks or Mark.SPACED in marks or element.tag == "td":
        return False
    return (element.tag in BLOCK_TAGS or Mark.BLOCK in marks) and not _is_inside_a_line(element)


def _is_inside_a_line(element: LexborNode) -> bool:
    return element.parent is not None and is_a_line(element.parent)


def _is_no_code(element: LexborNode) -> bool:
    if element.tag in ("button", "svg", "select", "aside") or attribute(element, "role") == "button":
        return True
    return not is_a_line(element) and is_named_as_line_numbers(element) and is_column_of_line_numbers(element)


def _language_of(element: LexborNode) -> str:
    """Generators name it on the `code`, on the `pre` or on a wrapper."""
    for holder in [*element.css("code")[:1], element, *ancestors_of(element)[:_MOST_WRAPPERS]]:
        if holder.tag in ("body", "main", "article", "section"):
            break
        named = _LANGUAGE_IN_A_CLASS.findall(attribute(holder, "class"))
        for language in [attribute(holder, "data-language"), attribute(holder, "data-lang"), *named]:
            if _LANGUAGE.fullmatch(language) and language not in _NO_LANGUAGE:
                return language
    return "mermaid" if "mermaid" in attribute(element, "class") else ""


def only_serves_a_block(element: LexborNode) -> bool:
    """True for what stands beside a block of code to number its lines, to name its language or to copy it."""
    names = attribute(element, "class")
    if "line" in names and element.parent is not None and is_column_of_line_numbers(element):
        return element.parent.css_first("pre") is not None
    is_button = "copy" in names.lower() or Mark.CLICKABLE in marks_of(element)
    if element.parent is None or not (is_button or "lang" in names) or element.css_first("pre"):
        return False
    block = element.parent.css_first("pre")
    if block is None:
        return False
    text = element.text(strip=True).lower()
    names_the_language = text != "" and text == _language_of(block).lower()
    return names_the_language or (is_button and element.tag == "span" and " " not in text)


def notes_in(block: LexborNode) -> list[str]:
    """What a click on a number in the code would show."""
    return list(filter(None, map(running_text, block.css("aside"))))


def is_signature(label: LexborNode) -> bool:
    """True for the term that declares a function or an option. Its stars and underscores must not be escaped."""
    is_named_so = not {"sig", "signature"}.isdisjoint(attribute(label, "class").split())
    is_code = is_named_so or Mark.MONOSPACE in marks_of(label)
    return label.tag == "dt" and is_code and label.css_first("div, p, pre") is None
