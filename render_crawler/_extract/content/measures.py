"""Small questions about an element, which several rules ask."""

import re

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute, collapse_whitespace
from render_crawler._extract.words import word_count

MAIN = "main, [role=main]"
HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
HEADINGS = ", ".join(HEADING_TAGS)
_PRICE = re.compile(r"[$€£¥₹]\s?\d|\d\s?[€£¥₹]")
_LONGEST_NAMES = 300


def names_of(element: LexborNode) -> str:
    """Its id and its classes."""
    return f"{attribute(element, 'id')} {attribute(element, 'class')}"[:_LONGEST_NAMES]


def words_in(element: LexborNode) -> int:
    return word_count(collapse_whitespace(element.text(separator=" ")))


def share_of_links(element: LexborNode) -> float:
    """Of its text. An element without text counts as all links."""
    length = len(element.text(strip=True))
    in_links = sum(len(link.text(strip=True)) for link in element.css("a[href]"))
    return in_links / length if length else 1.0


def is_mostly_links(element: LexborNode) -> bool:
    return share_of_links(element) >= 0.5


def has_links_as_titles(box: LexborNode) -> bool:
    teasers = box.css(f"a :is({HEADINGS}, img), :is({HEADINGS}) a:not([href^='#'])")
    return len(teasers) > 1 or is_mostly_links(box)


def shows_a_price(element: LexborNode) -> bool:
    return element.css_first("[class*=price], [itemprop=price]") is not None or bool(_PRICE.search(element.text()))
