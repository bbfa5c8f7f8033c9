"""Parses HTML, and answers the questions about a tree that selectolax does not."""

import re
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode, SelectolaxError

from render_crawler._urls.resolving import resolve

# The element that takes the place of each `<template shadowrootmode>`.
SHADOW_ROOT_TAG = "shadow-root"
_DEEPEST_SHADOW_ROOT = 32
# A ">" inside a quoted attribute value does not end the tag.
_TEMPLATE_START_TAG = re.compile(r'^<template(?:[^>"]|"[^"]*")*>')


def parse_html(html: str, *, scripting: bool = False) -> LexborHTMLParser:
    """With `scripting`, as a browser that runs scripts parses: all that `<noscript>` holds is text, and stays in it."""
    try:
        return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS, scripting=scripting)
    except SelectolaxError as error:
        # Any text is valid input to an HTML parser, so it can only have run out of memory.
        raise MemoryError from error


def is_valid_selector(selector: str) -> bool:
    try:
        parse_html("").css(selector)
    except (SelectolaxError, ValueError):
        return False
    return True


def open_shadow_roots(tree: LexborHTMLParser) -> None:
    """Makes each declarative shadow root an ordinary element, so that selectors and text reach into it."""
    for _ in range(_DEEPEST_SHADOW_ROOT):
        templates = tree.css("template[shadowrootmode]")
        if not templates:
            return
        for template in templates:
            content = _TEMPLATE_START_TAG.sub("", template.html or "").removesuffix("</template>")
            shadow_root = tree.create_node(SHADOW_ROOT_TAG)
            template.insert_before(shadow_root, move=True)
            shadow_root.inner_html = content
            template.decompose()


def base_url(base_elements: Iterable[LexborNode], page_url: str, codec: str = "utf-8") -> str:
    """What relative links resolve against. Only the first `<base>` with an `href` counts."""
    for element in base_elements:
        if "href" in element.attrs:
            href = attribute(element, "href")
            if not href:
                return page_url
            return resolve(href, page_url, codec) or page_url
    return page_url


def attribute(element: LexborNode, name: str) -> str:
    """Empty if the element lacks it, and for a text node."""
    return element.attrs.sget(name, "") if element.is_element_node else ""


def child_elements(element: LexborNode) -> list[LexborNode]:
    return [child for child in element.iter() if child.is_element_node]


def previous_element(element: LexborNode) -> LexborNode | None:
    sibling = element.prev
    while sibling is not None and not sibling.is_element_node:
        sibling = sibling.prev
    return sibling


def next_element(element: LexborNode) -> LexborNode | None:
    sibling = element.next
    while sibling is not None and not sibling.is_element_node:
        sibling = sibling.next
    return sibling


def ancestors_of(element: LexborNode) -> list[LexborNode]:
    """The nearest first, up to the body."""
    ancestors = []
    ancestor = element.parent
    while ancestor is not None and ancestor.is_element_node and ancestor.tag != "html":
        ancestors.append(ancestor)
        ancestor = ancestor.parent
    return ancestors


def nearest_ancestor(node: LexborNode, *tags: str) -> LexborNode | None:
    """The first above the node that has one of the tags."""
    ancestor = node.parent
    while ancestor is not None and ancestor.tag not in tags:
        ancestor = ancestor.parent
    return ancestor


def is_inside(node: LexborNode, *tags: str) -> bool:
    """True if an ancestor has one of the tags."""
    return nearest_ancestor(node, *tags) is not None


def is_descendant(element: LexborNode, *, of: LexborNode) -> bool:
    return any(ancestor.mem_id == of.mem_id for ancestor in ancestors_of(element))


def collapse_whitespace(text: str) -> str:
    return " ".join(text.split())


class TextReader:
    """Reads text as if some elements were not there, without changing or copying the tree."""

    def __init__(self, left_out: Iterable[LexborNode]) -> None:
        # Nodes are held by `mem_id`, because selectolax compares two nodes by serialising them.
        self._left_out: set[int] = set()
        self._ancestors: set[int] = set()
        for element in left_out:
            self._left_out.add(element.mem_id)
            ancestor = element.parent
            while ancestor is not None and ancestor.mem_id not in self._ancestors:
                self._ancestors.add(ancestor.mem_id)
                ancestor = ancestor.parent

    def leaves_out(self, element: LexborNode) -> bool:
        """True for the elements that are left out, and for everything inside them."""
        node: LexborNode | None = element
        while node is not None and node.mem_id not in self._left_out:
            node = node.parent
        return node is not None

    def text_of(self, element: LexborNode, separator: str) -> str:
        """With its whitespace collapsed. `separator` goes between text nodes."""
        if element.mem_id not in self._ancestors and element.mem_id not in self._left_out:
            return collapse_whitespace(element.text(separator=separator))
        pieces = (node.text(separator=separator) for node in self._whole_nodes_in(element))
        return collapse_whitespace(separator.join(pieces))

    def trimmed_text_of(self, element: LexborNode, separator: str) -> str:
        """Like `text_of`, but no whitespace is left beside a separator."""
        nodes = self._whole_nodes_in(element)
        pieces = (node.text(separator=separator, strip=True, skip_empty=True) for node in nodes)
        return collapse_whitespace(separator.join(pieces))

    def _whole_nodes_in(self, element: LexborNode) -> Iterator[LexborNode]:
        """The largest that hold nothing that is left out. selectolax reads such a node at once, which is far faster."""
        pending = [element]
        while pending:
            node = pending.pop()
            if node.mem_id in self._left_out:
                continue
            if node.mem_id in self._ancestors:
                children = list(node.iter(include_text=True))
                pending.extend(reversed(children))
            elif not node.is_comment_node:
                yield node
