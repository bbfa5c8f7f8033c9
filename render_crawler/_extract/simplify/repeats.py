"""Text that only repeats or explains what shows, known by the names that the common frameworks give it."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.area import ContentArea
from render_crawler._extract.content.measures import MAIN
from render_crawler._extract.dom import TextReader, attribute
from render_crawler._extract.parsed_page import ParsedPage

_FOR_SCREEN_READERS = ":is(.sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text):not(h1, caption, th)"
_NAME_OF_A_COPY = re.compile(r"mobile|clone|duplicate|(sm|md|lg):hidden|d-(sm|md|lg)-none")
_SHORTEST_COPY = 16
_MOST_COPIES = 200


def hints_for_screen_readers(page: ParsedPage) -> Iterator[LexborNode]:
    """Not those that stand for an icon, or for a price that is set in pieces."""
    if page.has_marks:
        return
    for hint in page.select(_FOR_SCREEN_READERS):
        parent = hint.parent
        if parent is not None and parent.text(strip=True) != hint.text(strip=True) and not hint.css_first(MAIN):
            yield hint


def further_copies(area: ContentArea) -> Iterator[LexborNode]:
    """A part that is there again for narrow screens, or for a carousel that goes round."""
    reader = TextReader(area.left_out)
    boxes = [box for root in area.roots for box in root.css("div, section, ul, li")]
    named = [box for box in boxes if _NAME_OF_A_COPY.search(attribute(box, "class")) and not reader.leaves_out(box)]
    rest = " ".join(reader.text_of(root, " ") for root in area.roots) if named else ""
    found: list[LexborNode] = []
    for box in named[:_MOST_COPIES]:
        text = reader.text_of(box, " ")
        if len(text) >= _SHORTEST_COPY and rest.count(text) > 1 and not TextReader(found).leaves_out(box):
            rest = rest.replace(text, "", 1)
            found.append(box)
            yield box
