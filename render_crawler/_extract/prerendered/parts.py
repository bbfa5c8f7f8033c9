"""Cuts a finished page into what the shell had, the shell's scripts, and what those scripts changed."""

import html
import re
from collections import deque
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from enum import Enum, auto
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute, parse_html
from render_crawler._extract.prerendered.cleaning import SCRIPTS, clean_copy, clean_shell, script_name
from render_crawler._extract.prerendered.shell_scripts import Script, read_script

_DOCTYPE = re.compile(r"<!doctype[^>]{0,500}>", re.IGNORECASE)
CHARSET_TAG = '<meta charset="utf-8">'
_ALWAYS_THERE = ("head", "body")
# All of these come from the shell, whatever the app has done with them.
_FROM_THE_SHELL = f"{SCRIPTS}, noscript"


class ChangeKind(Enum):
    # An element of the body that the app has filled, such as its mount point.
    FILLED = auto()
    STYLE = auto()
    # Any other, such as a tag in the head, a dialog at the end of the body, or a spinner that is gone.
    OTHER = auto()


class Change(NamedTuple):
    """Either side may be empty."""

    kind: ChangeKind
    html: str
    shell_html: str
    is_in_body: bool


# Text is markup that needs no further care.
Part = str | Script | Change


def parts_of(shell_html: str, copy_html: str, *, keeps_own_address: bool) -> list[Part]:
    """In document order. `clean_copy` explains the last argument."""
    found = _DOCTYPE.search(shell_html)
    # A parser reads some markup otherwise without one.
    doctype = found[0] if found else ""
    shell = parse_html(shell_html, scripting=True)
    copy = parse_html(doctype + copy_html, scripting=True)
    clean_copy(copy, shell, keeps_own_address=keeps_own_address)
    clean_shell(shell)
    assert shell.root and copy.root
    return [doctype, *_parts_of_element(shell.root, copy.root, is_in_body=False)]


def _parts_of_element(shell: LexborNode, copy: LexborNode, *, is_in_body: bool) -> Iterator[Part]:
    """For an element that both sides have, and that holds scripts."""
    is_in_body = is_in_body or copy.tag == "body"
    attributes = "".join(f' {name}="{html.escape(value or "")}"' for name, value in copy.attributes.items())
    yield f"<{copy.tag}{attributes}>"
    if copy.tag == "head":
        yield CHARSET_TAG
    shell_nodes = _children(shell)
    copy_nodes = _children(copy)
    matcher = SequenceMatcher(None, list(map(_key, shell_nodes)), list(map(_key, copy_nodes)), autojunk=False)
    for operation, shell_start, shell_end, copy_start, copy_end in matcher.get_opcodes():
        shell_run = shell_nodes[shell_start:shell_end]
        copy_run = copy_nodes[copy_start:copy_end]
        if operation == "equal":
            for shell_node, copy_node in zip(shell_run, copy_run, strict=True):
                yield from _parts_of_match(shell_node, copy_node, is_in_body=is_in_body)
        else:
            yield from _parts_of_difference(shell_run, copy_run, is_in_body=is_in_body)
    yield f"</{copy.tag}>"


def _children(parent: LexborNode) -> list[LexborNode]:
    return [node for node in parent.iter(include_text=True) if not _is_whitespace(node)]


def _is_whitespace(node: LexborNode) -> bool:
    return node.is_text_node and not node.text().strip(" \t\r\n")


def _whitespace_before(node: LexborNode) -> str:
    """It is the space between two inline elements."""
    before = node.prev
    return before.text() if before is not None and _is_whitespace(before) else ""


def _key(node: LexborNode) -> tuple[str | None, str | None]:
    """Nodes with the same key are the same node. One that holds scripts is known by the first of them."""
    if node.tag in _ALWAYS_THERE:
        return node.tag, None
    if script := _first_script(node):
        return node.tag, script_name(script)
    return None, node.html


def _first_script(node: LexborNode) -> LexborNode | None:
    return node.css_first(SCRIPTS) if node.is_element_node else None


def _parts_of_match(shell: LexborNode, copy: LexborNode, *, is_in_body: bool) -> Iterator[Part]:
    yield _whitespace_before(copy)
    if shell.tag == "script" and _first_script(shell):
        yield read_script(shell)
    elif shell.tag in _ALWAYS_THERE or _first_script(shell):
        yield from _parts_of_element(shell, copy, is_in_body=is_in_body)
    else:
        yield copy.html or ""


def _parts_of_difference(
    shell_nodes: Sequence[LexborNode], copy_nodes: Sequence[LexborNode], *, is_in_body: bool
) -> Iterator[Part]:
    """Keeps the order of both sides, since an app that hydrates its shell needs that back exactly."""
    unpaired = deque(shell_nodes)
    for node in copy_nodes:
        original = next((other for other in unpaired if _is_same_element(node, other)), None)
        while original is not None and (skipped := unpaired.popleft()) is not original:
            yield from _parts_of_change(skipped, None, is_in_body=is_in_body)
        yield _whitespace_before(node)
        yield from _parts_of_change(original, node, is_in_body=is_in_body)
    for node in unpaired:
        yield from _parts_of_change(node, None, is_in_body=is_in_body)


def _parts_of_change(shell: LexborNode | None, copy: LexborNode | None, *, is_in_body: bool) -> list[Part]:
    """Scripts that the app has moved or removed come right after the part that held them."""
    if shell is not None and copy is not None and _is_sheet_switched_on(shell, copy):
        return [copy.html or ""]
    from_the_shell = shell.css(_FROM_THE_SHELL) if shell is not None and shell.is_element_node else []
    last_parts = [read_script(each) if each.tag == "script" else each.html or "" for each in from_the_shell]
    node = shell if copy is None else copy
    assert node is not None
    kind = _kind_of(node, is_filled=is_in_body and shell is not None and copy is not None)
    return [Change(kind, _without_scripts(copy), _without_scripts(shell), is_in_body), *last_parts]


def _is_sheet_switched_on(shell: LexborNode, copy: LexborNode) -> bool:
    """Build tools mark a style sheet as for print, so that it does not hold up the page, until a script undoes that."""
    return shell.tag == "link" and attribute(shell, "media") == "print" and attribute(copy, "media") != "print"


def _is_same_element(one: LexborNode, other: LexborNode) -> bool:
    return one.tag == other.tag and all(attribute(one, name) == attribute(other, name) for name in ("id", "href"))


def _kind_of(node: LexborNode, *, is_filled: bool) -> ChangeKind:
    if node.tag == "style" or (node.tag == "link" and "stylesheet" in attribute(node, "rel").lower()):
        return ChangeKind.STYLE
    return ChangeKind.FILLED if is_filled else ChangeKind.OTHER


def _without_scripts(node: LexborNode | None) -> str:
    """Takes them out of the node."""
    if node is None:
        return ""
    scripts = node.css(_FROM_THE_SHELL) if node.is_element_node else []
    if scripts and scripts[0].mem_id == node.mem_id:
        return ""
    for script in scripts:
        script.decompose()
    return node.html or ""
