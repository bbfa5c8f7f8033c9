"""The links in a page's HTML, as a client without JavaScript reads them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute, collapse_whitespace, is_inside
from render_crawler._extract.link_marks import is_marked_unsafe
from render_crawler._extract.nofollow import is_nofollow
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._extract.running_text import running_text
from render_crawler._extract.written_hrefs import href_fields
from render_crawler._model.enums import ServedOnly, Via
from render_crawler._model.limits import LINK_TEXT_LENGTH
from render_crawler._model.records import Link
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import ROUTE_PREFIXES, anchor_of, folder_of, origin_of, without_route
from render_crawler._urls.resolving import resolve

# Records hold plain text.
_ANCHOR = Via.ANCHOR.value
_FRAME = Via.FRAME.value
_NOSCRIPT = ServedOnly.NOSCRIPT.value
# The same in js/dom/links.js.
FRAGMENTS_PER_LINK = 20
_NEEDS_NO_ESCAPING = re.compile(r"[\w.-]+", re.ASCII)
# An address that begins like this resolves the same from every page of a folder, so those pages share cache entries.
_HAS_OWN_PATH = re.compile(
    r"""
      https?:// [^/?\#\s]   # absolute
    | [\w./] [^:]* $        # a path without a scheme
    """,
    re.VERBOSE,
)
_DEEPEST_SRCDOC = 3
_EMBEDDING_ATTRIBUTES = {"embed": "src", "object": "data"}
# These two are the same in js/dom/link-targets.js.
_PAGE_TYPE = re.compile(r"\s*(text/html|application/xhtml\+xml)", re.IGNORECASE)
_MEDIA_FILE = re.compile(
    r"[^?#]*\.(svgz?|pdf|swf|png|jpe?g|gif|webp|avif|mp[34g]|mov|avi|wm[av]|wav|midi?|og[agv]|webm)([?#]|$)",
    re.IGNORECASE,
)

# The URL, its anchor, the address as it is written, the element, and the value for `via`.
_Target = tuple[str, str, str, LexborNode, str]


def read_links(page: ParsedPage, identity: Identity, rendered: bool | None) -> dict[str, Link]:
    """By target, in document order. `rendered` is the value for that field of each link."""
    links: dict[str, Link] = {}
    fragments: dict[str, dict[str, None]] = defaultdict(dict)
    origin = origin_of(page.url)
    has_noscript = bool(page.elements("noscript"))
    for url, fragment, written, element, via in _targets(page, identity, _DEEPEST_SRCDOC):
        known = links.get(url)
        if known is None:
            href, absolute = href_fields(written, url, origin, identity)
            links[url] = Link(
                url,
                link_text(element),
                static=True,
                rendered=rendered,
                via=via,
                rel=element.attrs.get("rel"),
                unsafe=is_marked_unsafe(element),
                href=href,
                absolute=absolute,
                served_only=_NOSCRIPT if has_noscript and is_inside(element, "noscript") else None,
            )
        else:
            if known.rel or known.served_only:
                links[url] = _as_open_as_later_link(known, element)
            if known.unsafe or not known.text:
                links[url] = _with_later_link(links[url], element)
        if fragment and len(fragments[url]) < FRAGMENTS_PER_LINK:
            fragments[url][fragment] = None
    # The page's links to itself are judged in its tab.
    fragments.pop(without_route(page.url), None)
    for url, its_fragments in fragments.items():
        links[url] = replace(links[url], fragments=tuple(filter(None, map(_spelled_as_in_a_url, its_fragments))))
    return links


def _as_open_as_later_link(first: Link, later: LexborNode) -> Link:
    """A target is `nofollow`, or inside `<noscript>`, only if every link to it is."""
    link = first
    if is_nofollow(first.rel) and not is_nofollow(later.attrs.get("rel")):
        link = replace(link, rel=later.attrs.get("rel"))
    if first.served_only and not is_inside(later, "noscript"):
        link = replace(link, served_only=None)
    return link


def _with_later_link(first: Link, later: LexborNode) -> Link:
    """The first link to a URL stands for all. But one with words and no mark shows that a GET is harmless.

    So it is with the "Show" beside a "Destroy" that has the same address and another method.
    """
    if is_marked_unsafe(later):
        return replace(first, unsafe=True)
    if first.unsafe and (text := link_text(later)):
        return replace(first, unsafe=False, text=text)
    return first


def _spelled_as_in_a_url(fragment: str) -> str:
    if _NEEDS_NO_ESCAPING.fullmatch(fragment):
        return fragment
    return anchor_of(resolve(f"#{fragment}", "https://example.com/") or "")


@lru_cache(maxsize=4096)
def link_target(href: str, base: str, codec: str, identity: Identity) -> str | None:
    """The URL under which the crawl knows the page that `href` leads to, or None if that is no http(s) page."""
    url = resolve(href, base, codec)
    return identity.of(url) if url else None


def _targets(page: ParsedPage, identity: Identity, srcdoc_levels: int) -> Iterator[_Target]:
    """This runs for every link, so it is kept lean."""
    base_folder = folder_of(page.base_url)
    base_is_the_page = without_route(page.base_url) == without_route(page.url)
    targets: dict[str, str | None] = {}
    for element in page.link_elements():
        href = element.attrs.get("href")
        via = _ANCHOR
        if href is None:
            if element.tag in ("a", "area"):
                # selectolax also gives None for an attribute that has no value.
                href = "" if "href" in element.attrs else element.attrs.get("xlink:href")
            elif element.tag in _EMBEDDING_ATTRIBUTES:
                href = _embedded_page(element)
                via = _FRAME
            elif "srcdoc" not in element.attrs:
                href = element.attrs.get("src") or None
                via = _FRAME
            elif srcdoc_levels > 0:
                inline_page = ParsedPage(attribute(element, "srcdoc"), page.base_url, {}, page.side)
                yield from _targets(inline_page, identity, srcdoc_levels - 1)
            if href is None:
                continue

        written = href
        # Manuals link to thousands of headings in a few pages, so the fragment goes before any parsing.
        address, hash_mark, fragment = href.partition("#")
        if hash_mark and not fragment.startswith(ROUTE_PREFIXES):
            if not address and base_is_the_page:
                continue
            href = address + hash_mark
        else:
            fragment = ""
        if href not in targets:
            base = base_folder if _HAS_OWN_PATH.match(href) else page.base_url
            targets[href] = link_target(href, base, page.codec, identity)
        if url := targets[href]:
            yield url, fragment, written, element, via


def _embedded_page(element: LexborNode) -> str | None:
    """The address of an `<embed>` or `<object>`, unless its type or its file name says that it is no page."""
    address = attribute(element, _EMBEDDING_ATTRIBUTES[element.tag or ""])
    media_type = attribute(element, "type")
    may_be_page = _PAGE_TYPE.match(media_type) if media_type else not _MEDIA_FILE.match(address)
    return address if address and may_be_page else None


def link_text(element: LexborNode) -> str:
    # The text inside a frame element is only a fallback, which browsers do not show.
    text = "" if element.tag in ("iframe", "object") else running_text(element)
    if not text:
        image_or_area = element.css_first("img[alt]") or element
        label = attribute(element, "aria-label") or attribute(image_or_area, "alt") or attribute(element, "title")
        text = collapse_whitespace(label)
    return text[:LINK_TEXT_LENGTH]
