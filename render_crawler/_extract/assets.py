"""The images, styles, scripts, fonts and media files that a page or a style sheet names."""

import re
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._extract.srcset import srcset_candidates
from render_crawler._model.audit import Reference
from render_crawler._model.limits import LINK_TEXT_LENGTH, LINKS_PER_PAGE, TEXT_FIELD_LENGTH, URL_LENGTH
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import without_route
from render_crawler._urls.placeholders import is_placeholder
from render_crawler._urls.resolving import resolve

_ATTRIBUTES_BY_TAG = {
    "img": ("src",),
    "source": ("src",),
    "script": ("src",),
    "audio": ("src",),
    "video": ("src", "poster"),
    "track": ("src",),
    "embed": ("src",),
    "object": ("data",),
    "input": ("src",),
    "image": ("href", "xlink:href"),
    "use": ("href", "xlink:href"),
}
_ELEMENTS = f"{', '.join(_ATTRIBUTES_BY_TAG)}, link, meta, style, [style*='url(' i]"
_ASSET_RELATIONS = {"stylesheet", "icon", "apple-touch-icon", "mask-icon", "manifest", "preload", "modulepreload"}
_PREVIEW_IMAGES = ("og:image", "twitter:image")
_PAGE_TYPES = ("text/html", "application/xhtml+xml")
_CSS_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
# Comments, namespaces and other strings are matched too, so that what they hold is passed over.
_CSS_ADDRESS = re.compile(
    rf"""
      /\* .*? (?:\*/|\Z)
    | @namespace [^;]*+
    | url\( \s*+ (?P<address> {_CSS_STRING} | [^\s"'()]*+ )
    | @import \s*+ (?P<imported> {_CSS_STRING} )
    | {_CSS_STRING}
    | \\.
    """,
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_CSS_ESCAPE = re.compile(r"\\(\W)")


def read_assets(page: ParsedPage, identity: Identity, *, scripted: bool) -> tuple[Reference, ...]:
    """`scripted` is true for served HTML whose placeholders scripts may yet fill."""
    named = (
        (address, attribute(element, "alt"))
        for element in page.select(_ELEMENTS)
        for address in _addresses(element)
        if not (scripted and is_placeholder(address))
    )
    return _references(named, page.base_url, page.codec, identity)


def style_sheet_assets(css: str, url: str, identity: Identity) -> tuple[Reference, ...]:
    return _references(((address, "") for address in _css_addresses(css)), url, "utf-8", identity)


def _references(named: Iterable[tuple[str, str]], base: str, codec: str, identity: Identity) -> tuple[Reference, ...]:
    """`named` holds each address as it is written, with its description."""
    by_url: dict[str, Reference] = {}
    for written, description in named:
        address = written.strip()
        if not address or address.startswith("#") or len(address) > URL_LENGTH:
            continue
        if resolved := resolve(address, base, codec):
            url = identity.of(without_route(resolved))
            href = "" if address == url else identity.as_written(address)[:TEXT_FIELD_LENGTH]
            by_url.setdefault(url, Reference(url, href, description[:LINK_TEXT_LENGTH]))
        if len(by_url) == LINKS_PER_PAGE:
            break
    return tuple(by_url.values())


def _addresses(element: LexborNode) -> Iterator[str]:
    tag = element.tag or ""
    if tag not in ("embed", "object") or _embeds_a_file(element):
        for name in _ATTRIBUTES_BY_TAG.get(tag, ()):
            yield attribute(element, name)
    if tag in ("img", "source"):
        for candidate in srcset_candidates(attribute(element, "srcset")):
            yield candidate.address
    elif tag == "link" and _is_asset_link(element):
        yield attribute(element, "href")
    elif tag == "meta" and (attribute(element, "property") or attribute(element, "name")) in _PREVIEW_IMAGES:
        yield attribute(element, "content")
    elif tag == "style":
        yield from _css_addresses(element.text())
    yield from _css_addresses(attribute(element, "style"))


def _embeds_a_file(element: LexborNode) -> bool:
    """Without a type it may well be a page, and is crawled as one."""
    media_type = attribute(element, "type").lower()
    return bool(media_type) and not media_type.startswith(_PAGE_TYPES)


def _is_asset_link(link: LexborNode) -> bool:
    is_data = attribute(link, "as") in ("fetch", "document")
    return not is_data and not _ASSET_RELATIONS.isdisjoint(attribute(link, "rel").lower().split())


def _css_addresses(css: str) -> Iterator[str]:
    for found in _CSS_ADDRESS.finditer(css):
        if address := found["address"] or found["imported"]:
            yield _CSS_ESCAPE.sub(r"\1", address.strip("\"'"))
