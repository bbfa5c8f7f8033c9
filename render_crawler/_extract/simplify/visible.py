"""The content's nodes in the order in which they show."""

from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.area import ContentArea
from render_crawler._extract.content.marks import Mark, marks_of
from render_crawler._extract.dom import SHADOW_ROOT_TAG, attribute, nearest_ancestor


class Visible:
    def __init__(self, area: ContentArea, also_shown: Iterable[int]) -> None:
        """`also_shown` are the `mem_id`s of elements that have no running text, but a form in Markdown."""
        self._left_out = {element.mem_id for element in area.left_out}.difference(also_shown)

    def children(self, element: LexborNode) -> list[LexborNode]:
        """A shadow root shows in place of its host's children, and those in place of its slots."""
        if element.tag == "iframe":
            return []
        children = list(element.iter(include_text=True))
        if Mark.BLANK in marks_of(element):
            children = [child for child in children if not child.is_text_node or child.is_empty_text_node]
        if element.tag == "slot":
            children = _assigned_to(element) or children
        elif shadow_roots := [child for child in children if child.tag == SHADOW_ROOT_TAG]:
            children = shadow_roots
        return [child for child in children if not child.is_comment_node and child.mem_id not in self._left_out]

    def descendants(self, element: LexborNode) -> Iterator[LexborNode]:
        pending = self.children(element)[::-1]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(self.children(node))

    def text(self, element: LexborNode, without: Iterable[LexborNode] = ()) -> str:
        skipped = {node.mem_id for part in without for node in self.descendants(part)}
        return "".join(node.text_content or "" for node in self.descendants(element) if node.mem_id not in skipped)


def _assigned_to(slot: LexborNode) -> list[LexborNode]:
    shadow_root = nearest_ancestor(slot, SHADOW_ROOT_TAG)
    if shadow_root is None or shadow_root.parent is None:
        return []
    name = attribute(slot, "name")
    # Of several slots with one name, the first counts.
    first = next(each for each in shadow_root.css("slot") if attribute(each, "name") == name)
    children = [child for child in shadow_root.parent.iter(include_text=True) if child.tag != SHADOW_ROOT_TAG]
    assigned = [child for child in children if attribute(child, "slot") == name]
    is_filled = first.mem_id == slot.mem_id and not all(child.is_empty_text_node for child in assigned)
    return assigned if is_filled else []
