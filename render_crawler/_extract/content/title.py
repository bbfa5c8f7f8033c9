"""Finds a page's title where it stands outside the content, as in a header before `<main>`, or is no heading."""

from collections.abc import Sequence

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.measures import share_of_links, words_in
from render_crawler._extract.dom import TextReader, ancestors_of, collapse_whitespace, is_descendant, is_inside
from render_crawler._extract.parsed_page import ParsedPage, once_per_page

# With its byline or its lead.
_MOST_WORDS_OF_A_TITLE_BLOCK = 120
_MOST_LINKS_IN_A_TITLE_BLOCK = 0.3
_NAMED_AS_A_TITLE = "div:is([class*=title], [class*=heading], [id*=title])"


def title_before(root: LexborNode, left_out: Sequence[LexborNode], page: ParsedPage) -> LexborNode | None:
    """The heading, or the block that holds it. None if `root` has a title of its own."""
    left_out_ids = {element.mem_id for element in left_out}
    around_root = {root.mem_id, *(ancestor.mem_id for ancestor in ancestors_of(root))}
    reader = TextReader(left_out)
    title = None
    for heading in page.elements("h1"):
        if is_descendant(heading, of=root) and not reader.leaves_out(heading):
            return None
        ancestors = ancestors_of(heading)
        # A header may hold the title, but a menu, a dialog or a hidden part does not.
        holders = [each for each in (heading, *ancestors) if each.mem_id in left_out_ids]
        if all(map(is_a_header, holders)) and not _is_a_logo(heading, ancestors):
            title = _block_of(heading, ancestors, around_root)
    return title


@once_per_page
def title_without_h1(page: ParsedPage) -> LexborNode | None:
    """An element that is named as a title and has the words of `<title>`, unless an `h1` has them."""
    title = collapse_whitespace(page.elements("title")[0].text()) if page.elements("title") else ""
    if not title or any(_is_part_of(title, heading.text()) for heading in page.elements("h1")):
        return None
    for element in page.select(_NAMED_AS_A_TITLE):
        if _is_part_of(title, element.text(deep=False)) and not is_inside(element, "a", "nav", "header", "li"):
            return element
    return None


def _is_part_of(title: str, text: str) -> bool:
    """The rest of the title is the site's name."""
    words = collapse_whitespace(text).strip("¶# ")
    return 3 * len(words) > len(title) and (title.startswith(words) or title.endswith(words))


def is_a_header(element: LexborNode) -> bool:
    return element.tag == "header" or element.attrs.get("role") == "banner"


def _is_a_logo(heading: LexborNode, ancestors: list[LexborNode]) -> bool:
    """The site's name leads to its home page."""
    return share_of_links(heading) > 0.9 or any(ancestor.tag == "a" for ancestor in ancestors)


def _block_of(heading: LexborNode, ancestors: list[LexborNode], around_root: set[int]) -> LexborNode:
    block = heading
    for ancestor in ancestors:
        is_too_much = ancestor.mem_id in around_root or words_in(ancestor) > _MOST_WORDS_OF_A_TITLE_BLOCK
        if is_too_much or ancestor.css_first("nav") or share_of_links(ancestor) > _MOST_LINKS_IN_A_TITLE_BLOCK:
            break
        block = ancestor
        if is_a_header(block):
            break
    return block
