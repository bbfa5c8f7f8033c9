"""The links of a page: read from its served HTML, and joined with those of the live page."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from render_crawler._extract.charset import codec_of
from render_crawler._extract.markup import Markup, squeezed
from render_crawler._model.limits import LINK_TEXT_LENGTH
from render_crawler._model.records import Link
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import folder_of, without_route
from render_crawler._urls.resolving import resolve

_ROUTE_MARKS = ("/", "!")
_HEADING_IN_ROUTE = re.compile(r"([^#]*#[^?]*)\?id=([^&]+)")
# An address that begins like this resolves the same from every page of a folder.
_HAS_PATH = re.compile(r"https?://[^/?#\s]|[\w./][^:]*$")
_SRCDOC_DEPTH = 3


def served_links(markup: Markup, identity: Identity, rendered: bool | None) -> dict[str, Link]:
    """By target, in document order, as a client without JavaScript reads them."""
    links: dict[str, Link] = {}
    for url, node, via in _targets(markup, identity, _SRCDOC_DEPTH):
        if url not in links:
            links[url] = Link(url, _label(node), True, rendered, via, node.attrs.get("rel"))
    return links


def _targets(markup: Markup, identity: Identity, depth: int) -> Iterator[tuple[str, LexborNode, str]]:
    base, codec, seen = markup.base, codec_of(markup.encoding), set()
    folder, base_is_the_page = folder_of(base), without_route(base) == without_route(markup.url)
    for node in markup.linking:
        attributes, via = node.attrs, "anchor"
        href = attributes.get("href")
        if href is None:
            if node.tag in ("a", "area"):
                href = "" if "href" in attributes else attributes.get("xlink:href")
            elif "srcdoc" not in attributes:
                href, via = attributes.get("src") or None, "frame"
            elif depth:
                yield from _targets(Markup(attributes.sget("srcdoc", ""), base), identity, depth - 1)
            if href is None:
                continue
        # Manuals link to thousands of headings in a few pages, so the fragment goes before any parsing.
        address, hash_mark, fragment = href.partition("#")
        if hash_mark and not fragment.startswith(_ROUTE_MARKS):
            if not address and base_is_the_page:
                continue
            href = f"{address}#"
        if href not in seen:
            seen.add(href)
            if url := _target(href, folder if _HAS_PATH.match(href) else base, codec, identity):
                yield url, node, via


@lru_cache(maxsize=8192)
def _target(href: str, base: str, codec: str, identity: Identity) -> str | None:
    url = resolve(href, base, codec)
    return url and identity.of(url)


def _label(node: LexborNode) -> str:
    text = squeezed(node.text(), LINK_TEXT_LENGTH)
    if text and node.tag != "iframe":
        return text
    image = node.css_first("img[alt]")
    named = node.attrs.get("aria-label") or (image or node).attrs.get("alt") or node.attrs.get("title")
    return squeezed(named or "", LINK_TEXT_LENGTH)


def live_links(found: Iterable[Link], identity: Identity, live: Markup) -> dict[str, Link]:
    """What a browser reported, by target. A link to a heading inside a hash route becomes that route."""
    links: dict[str, Link] = {}
    ids: set[str] | None = None
    for link in found:
        if url := _target(link.url, "about:blank", "utf-8", identity):
            if "#" in url and (heading := _HEADING_IN_ROUTE.fullmatch(url)):
                ids = live.ids() if ids is None else ids
                url = identity.of(heading[1]) if {heading[2], unquote(heading[2])} & ids else url
            if url not in links:
                links[url] = link if url == link.url else replace(link, url=url)
    return links


def join_sides(served: dict[str, Link], live: dict[str, Link]) -> list[Link]:
    """Each target once, in the live page's order. A served link that is gone follows the one that it followed."""
    gone: dict[str | None, list[Link]] = {}
    previous = None
    for url, link in served.items():
        if url in live:
            previous = url
        else:
            gone.setdefault(previous, []).append(replace(link, rendered=False))
    joined = gone.get(None, [])
    for url, link in live.items():
        joined.append(replace(link, static=True, via=served[url].via) if url in served else link)
        joined += gone.get(url, ())
    return joined
