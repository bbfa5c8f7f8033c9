"""The elements that surround a page's content, known by their tags and roles."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.measures import MAIN, names_of, share_of_links, shows_a_price
from render_crawler._extract.dom import attribute, is_inside
from render_crawler._extract.parsed_page import ParsedPage

# Ruling out the commonest elements first spares them a comparison with the rest.
_MARKED = """
    :not(span, a, p, li, td, code):is(
        nav, aside, header, footer, dialog, noscript,
        [role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=search], [role=menu],
        [role=menubar], [role=dialog], [role=alertdialog], [role=tooltip], [aria-modal=true]
    )
"""
# An article's own header holds its title, and the footer of a quotation its source.
_CONTENT_INSIDE = {"header": ("main", "article", "section"), "footer": ("article", "blockquote", "figure")}
_MOST_LINKS_IN_A_NOTE = 0.3
_COPYRIGHT = re.compile(r"©|copyright|rights reserved", re.IGNORECASE)


def marked_surroundings(page: ParsedPage) -> Iterator[LexborNode]:
    for element in page.select(_MARKED):
        containers = _CONTENT_INSIDE.get(element.tag or "")
        if containers and is_inside(element, *containers):
            continue
        if (element.tag == "aside" and _is_a_note(element)) or (element.tag == "footer" and _ends_a_part(element)):
            continue
        # One that was left unclosed holds the content.
        if element.css_first(MAIN) is None:
            yield element


def _is_a_note(aside: LexborNode) -> bool:
    """Manuals put their warnings and footnotes in an aside."""
    if _is_named_as_a_note(aside):
        return True
    if is_inside(aside, "article", "section"):
        return share_of_links(aside) < _MOST_LINKS_IN_A_NOTE
    beside_paragraphs = aside.parent is not None and any(sibling.tag == "p" for sibling in aside.parent.iter())
    is_about_the_product = is_inside(aside, "main") and shows_a_price(aside)
    return (beside_paragraphs or is_about_the_product) and share_of_links(aside) < _MOST_LINKS_IN_A_NOTE


def _ends_a_part(footer: LexborNode) -> bool:
    """Such as a card's price, or the footnotes. Some sites have their own footer inside `<main>` too."""
    if _is_named_as_a_note(footer):
        return True
    is_the_sites = share_of_links(footer) >= _MOST_LINKS_IN_A_NOTE or _COPYRIGHT.search(footer.text()) is not None
    return is_inside(footer, "main") and not is_the_sites


def _is_named_as_a_note(element: LexborNode) -> bool:
    return "note" in attribute(element, "role") or "note" in names_of(element)
