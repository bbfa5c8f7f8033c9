"""Says where in a page each link is, as a short CSS selector that a developer can search for."""

import re

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute
from render_crawler._extract.links import link_target
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._urls.identity import Identity

_LANDMARKS = frozenset({"header", "nav", "main", "aside", "footer", "article", "form", "dialog"})
# Numbers and other signs are the mark of a name that a build tool or a framework has made up.
_WRITTEN_NAME = re.compile(r"(?!css-|sc-)[A-Za-z][A-Za-z_-]{1,39}")
_PLAIN_LABEL = re.compile(r"[\w ]{1,40}")
_MOST_ANCESTORS = 3


def read_link_places(page: ParsedPage, identity: Identity) -> dict[str, str]:
    """By target: the place of the first link to it."""
    places: dict[str, str] = {}
    for element in page.link_elements():
        address = attribute(element, "href") or attribute(element, "src")
        target = link_target(address, page.base_url, page.codec, identity) if address else None
        if target and target not in places:
            places[target] = _place_of(element)
    return places


def _place_of(element: LexborNode) -> str:
    """Its nearest landmark, and the nearest of its other ancestors that have a name."""
    named: list[str] = []
    ancestor = element.parent
    while ancestor is not None and ancestor.tag not in ("body", "html"):
        selector = _selector_of(ancestor)
        is_landmark = ancestor.tag in _LANDMARKS
        if is_landmark or (selector != ancestor.tag and len(named) < _MOST_ANCESTORS - 1):
            named.append(selector)
        if is_landmark:
            break
        ancestor = ancestor.parent
    return " ".join([*reversed(named or ["body"]), element.tag or ""])


def _selector_of(element: LexborNode) -> str:
    tag = element.tag or ""
    if _WRITTEN_NAME.fullmatch(element_id := attribute(element, "id")):
        return f"{tag}#{element_id}"
    if _PLAIN_LABEL.fullmatch(label := attribute(element, "aria-label")):
        return f'{tag}[aria-label="{label}"]'
    # The classes of an item often differ from its neighbours', which are in the same place.
    classes = [] if tag == "li" else attribute(element, "class").split()
    name = next(filter(_WRITTEN_NAME.fullmatch, classes), None)
    return f"{tag}.{name}" if name else tag
