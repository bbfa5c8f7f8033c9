"""Finds the banners that ask about cookies, whatever they are called."""

import re
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.measures import MAIN
from render_crawler._extract.dom import is_inside
from render_crawler._extract.parsed_page import ParsedPage

_GIVES_CONSENT = re.compile(
    r"(i )?(accept|agree|allow|got it|ok\b|alle akzept|akzept|zustimm|tout accept|acept|accett)"
)
_DEEPEST_CONSENT_BUTTON = 4
_LONGEST_CONSENT_BANNER = 3_000
_MOST_CONSENT_BUTTONS = 10


def consent_banners(page: ParsedPage) -> Iterator[LexborNode]:
    return boxes_asking_for_consent(page.elements("button"))


def boxes_asking_for_consent(all_buttons: Iterable[LexborNode]) -> Iterator[LexborNode]:
    """The nearest box around a button such as "Accept all" that speaks of cookies."""
    buttons = [button for button in all_buttons if _GIVES_CONSENT.match(button.text().strip().lower())]
    for button in buttons[:_MOST_CONSENT_BUTTONS]:
        box = button.parent
        for _ in range(_DEEPEST_CONSENT_BUTTON):
            if box is None or box.tag == "body" or box.css_first(f"{MAIN}, article, h1"):
                break
            if is_inside(box, "main", "article") and box.css_first("h2, table"):
                # The site's policy.
                break
            text = box.text()
            if "cookie" in text.lower().replace(button.text().lower(), "") and len(text) <= _LONGEST_CONSENT_BANNER:
                yield box
                break
            box = box.parent
