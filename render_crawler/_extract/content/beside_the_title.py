"""Finds the menus and the side columns that nothing marks or names, by where they stand in relation to the title."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.measures import has_links_as_titles, is_mostly_links
from render_crawler._extract.content.title import title_without_h1
from render_crawler._extract.dom import TextReader, ancestors_of, child_elements
from render_crawler._extract.parsed_page import ParsedPage

_BOX_TAGS = ("div", "section", "ul", "ol", "table", "tr", "td", "form", "center", "span", "a", "aside", "header")
# An element holds the text if it has this share of it, or is a long article by itself. Lengths are in characters.
_SHARE_OF_THE_TEXT = 0.7
_LONG_ARTICLE = 2_000
_SHORTEST_ARTICLE = 1_000
_LONGEST_BANNER = 200


def boxes_beside_the_title(
    root: LexborNode, reader: TextReader, page: ParsedPage, *, is_marked: bool
) -> Iterator[LexborNode]:
    """Goes down from the root towards the title, as far as most of the text does, and judges what it passes."""
    path = _path_to_the_title(root, reader, page)
    if not path or (is_marked and all(element.tag != "article" for element in path)):
        return
    whole_length = len(reader.text_of(root, ""))
    for parent, holder in zip([root, *path], path, strict=False):
        length = len(reader.text_of(holder, ""))
        holds_the_text = length >= min(_SHARE_OF_THE_TEXT * whole_length, _LONG_ARTICLE)
        is_before = True
        for box in child_elements(parent):
            is_before = is_before and box.mem_id != holder.mem_id
            if box.tag not in _BOX_TAGS or box.mem_id == holder.mem_id:
                continue
            box_length = len(reader.text_of(box, ""))
            is_a_banner = box_length < _LONGEST_BANNER and (
                holds_the_text or (parent is root and _has_logo_or_search(box))
            )
            heads_the_site = is_before and not is_marked and (is_a_banner or is_mostly_links(box))
            is_much_shorter = holds_the_text and length >= max(_SHORTEST_ARTICLE, 2 * box_length)
            if box_length and (heads_the_site or (is_much_shorter and has_links_as_titles(box))):
                yield box
        if not holds_the_text or holder.tag == "article":
            return


def _has_logo_or_search(box: LexborNode) -> bool:
    return box.css_first("[id*=logo], [class*=logo], [id*=search], [class*=search]") is not None


def _path_to_the_title(root: LexborNode, reader: TextReader, page: ParsedPage) -> list[LexborNode]:
    """The elements between the two, from the top."""
    for title in filter(None, [title_without_h1(page), *page.elements("h1")]):
        ancestors = ancestors_of(title)
        ids = [ancestor.mem_id for ancestor in ancestors]
        if root.mem_id in ids and not reader.leaves_out(title):
            return ancestors[: ids.index(root.mem_id)][::-1]
    return []
