"""The places in a page that a fragment can jump to, and the page's links that name such a place."""

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute
from render_crawler._extract.links import link_text
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._model.audit import Reference
from render_crawler._model.limits import LINKS_PER_PAGE, TEXT_FIELD_LENGTH
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import anchor_of
from render_crawler._urls.placeholders import is_placeholder
from render_crawler._urls.resolving import resolve

_CONTROL_ROLES = ("button", "tab")
_CONTROL_ATTRIBUTES = ("onclick", "aria-controls", "aria-expanded", "aria-haspopup")


def read_anchors(page: ParsedPage) -> tuple[str, ...]:
    names = [attribute(element, "id") for element in page.select("[id]")]
    names += [attribute(element, "name") for element in page.elements("a")]
    return tuple(dict.fromkeys(name[:TEXT_FIELD_LENGTH] for name in names if name))


def read_anchor_links(page: ParsedPage, identity: Identity) -> tuple[Reference, ...]:
    """Each URL is a page's, with the fragment."""
    by_url: dict[str, Reference] = {}
    for element in page.link_elements():
        href = attribute(element, "href").strip()
        if "#" not in href or len(href) > TEXT_FIELD_LENGTH or is_placeholder(href) or _is_a_control(element):
            continue
        address = resolve(href, page.base_url, page.codec) or ""
        if fragment := anchor_of(address):
            url = f"{identity.of(address)}#{fragment}"
            if url not in by_url and len(by_url) < LINKS_PER_PAGE:
                by_url[url] = Reference(url, identity.as_written(href), link_text(element))
    return tuple(by_url.values())


def _is_a_control(link: LexborNode) -> bool:
    """Its `href` only makes it focusable. A script handles the click."""
    if not attribute(link, "href").lstrip().startswith("#"):
        return False
    return attribute(link, "role") in _CONTROL_ROLES or any(name in link.attrs for name in _CONTROL_ATTRIBUTES)
