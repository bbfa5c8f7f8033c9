"""The files that a document or a style sheet names, at the very addresses that a replay will ask for."""

from collections.abc import Iterator
from typing import NamedTuple

from render_crawler._extract.assets import read_assets, style_sheet_assets
from render_crawler._extract.charset import decode_body
from render_crawler._extract.dom import attribute
from render_crawler._extract.parsed_page import ParsedPage, Side
from render_crawler._extract.srcset import srcset_candidates
from render_crawler._model.exchanges import ExchangeKind, HttpExchange
from render_crawler._model.limits import URL_LENGTH
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import split_login, without_route
from render_crawler._urls.placeholders import is_placeholder
from render_crawler._urls.resolving import resolve

_CSS_TYPE = "text/css"
_DOCUMENT_TYPES = ("text/html", "application/xhtml+xml", "")
# Lazy loaders keep an image's addresses in these until it comes into view.
_LAZY_ATTRIBUTES = ("data-src", "data-srcset", "data-lazy-src", "data-lazy-srcset")
_LAZY_IMAGES = ", ".join(f":is(img, source)[{name}]" for name in _LAZY_ATTRIBUTES)


class NamedFile(NamedTuple):
    url: str
    kind: ExchangeKind = ExchangeKind.FILE


class _ExactAddress(Identity):
    """Keeps the parameters that the crawl drops from pages."""

    def of(self, url: str) -> str:
        address, _login = split_login(without_route(url))
        return address


_EXACT = _ExactAddress()


def may_name_files(exchange: HttpExchange) -> bool:
    if not exchange.body:
        return False
    if exchange.kind is ExchangeKind.PAGE:
        return True
    if exchange.kind is ExchangeKind.FRAME:
        return exchange.media_type in _DOCUMENT_TYPES
    return exchange.media_type == _CSS_TYPE


def files_named_in_body(exchange: HttpExchange) -> tuple[NamedFile, ...]:
    decoded = decode_body(exchange.body or b"", exchange.header("content-type"))
    if exchange.media_type == _CSS_TYPE:
        return tuple(NamedFile(asset.url) for asset in style_sheet_assets(decoded.text, exchange.url, _EXACT))
    return _files_of(ParsedPage(decoded.text, exchange.url, {}, Side.SERVED, decoded.codec))


def files_named_in_live_page(html: str, url: str) -> tuple[NamedFile, ...]:
    return _files_of(ParsedPage(html, url, {}, Side.LIVE))


def target_of_redirect(exchange: HttpExchange) -> tuple[NamedFile, ...]:
    """Empty if that is no http(s) address."""
    target = resolve(exchange.header("location"), exchange.url)
    return (NamedFile(_EXACT.of(target), exchange.kind),) if target else ()


def _files_of(page: ParsedPage) -> tuple[NamedFile, ...]:
    files = [NamedFile(asset.url) for asset in read_assets(page, _EXACT, scripted=True)]
    for address, kind in _other_addresses(page):
        is_usable = address and len(address) <= URL_LENGTH and not is_placeholder(address)
        if is_usable and (url := resolve(address, page.base_url, page.codec)):
            files.append(NamedFile(_EXACT.of(url), kind))
    return tuple(dict.fromkeys(files))


def _other_addresses(page: ParsedPage) -> Iterator[tuple[str, ExchangeKind]]:
    for frame in page.select("iframe[src], frame[src]"):
        yield attribute(frame, "src").strip(), ExchangeKind.FRAME
    for image in page.select(_LAZY_IMAGES):
        for name in _LAZY_ATTRIBUTES:
            for address in _addresses_in(name, attribute(image, name)):
                yield address, ExchangeKind.FILE


def _addresses_in(attribute_name: str, value: str) -> list[str]:
    if not attribute_name.endswith("srcset"):
        return [value.strip()]
    return [candidate.address for candidate in srcset_candidates(value)]
