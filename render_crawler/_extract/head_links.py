"""A page's canonical and hreflang links, from where Google reads them: the head, and the Link header."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute, is_inside
from render_crawler._extract.parsed_page import ParsedPage, Side, once_per_page
from render_crawler._model.limits import HREFLANG_PER_PAGE, REPORTED_PER_PAGE, TEXT_FIELD_LENGTH, URL_LENGTH
from render_crawler._urls.parts import split_login, without_route
from render_crawler._urls.resolving import resolve

_HEADER_LINK = re.compile(r'<(?P<address>[^<>]*)>(?P<parameters>(?:[^<"]|"[^"]*")*+)')
_HEADER_PARAMETER = re.compile(r';\s*+(?P<name>[\w*-]++)\s*+=\s*+(?:"(?P<quoted>[^"]*)"|(?P<bare>[^;,\s]*))')
# With one of these, a link names another version of the page, and Google takes it for no canonical.
_NAMES_A_VERSION = ("hreflang", "lang", "media", "type")
_LONGEST_LANGUAGE_CODE = 50


class _HeadLink(NamedTuple):
    relations: list[str]
    # As it is written if it is no http(s) address.
    url: str
    language: str | None
    names_a_version: bool


def canonicals(page: ParsedPage) -> list[str]:
    """Each once, those of the head first."""
    urls = [link.url for link in _head_links(page) if "canonical" in link.relations and not link.names_a_version]
    by_document: dict[str, str] = {}
    for url in urls:
        by_document.setdefault(without_route(url), url)
    return list(by_document.values())[:REPORTED_PER_PAGE]


def hreflang(page: ParsedPage) -> list[tuple[str, str]]:
    pairs = [
        (link.language.strip()[:_LONGEST_LANGUAGE_CODE], link.url)
        for link in _head_links(page)
        if "alternate" in link.relations and link.language
    ]
    return list(dict.fromkeys(pairs))[:HREFLANG_PER_PAGE]


@once_per_page
def _head_links(page: ParsedPage) -> list[_HeadLink]:
    return [*_in_markup(page), *_in_header(page)]


def _in_markup(page: ParsedPage) -> Iterator[_HeadLink]:
    elements = _search_links(page)
    if page.side is Side.SERVED and page.elements("noscript") and not all(is_inside(e, "head") for e in elements):
        # A counting pixel in a `<noscript>` ends the head early, but only for a parser that runs no scripts.
        elements = [link for link in _search_links(page.without_noscript()) if is_inside(link, "head")]
    elif page.side is Side.SERVED:
        elements = [link for link in elements if is_inside(link, "head")]
    else:
        elements = [link for link in elements if is_inside(link, "head") or _was_in_live_head(link, page)]
    for link in elements:
        attributes = {name: value or "" for name, value in link.attributes.items()}
        yield _head_link(attributes["href"], attributes, page.base_url)


def _search_links(page: ParsedPage) -> list[LexborNode]:
    links = []
    for link in page.elements("link"):
        is_for_search = "canonical" in attribute(link, "rel").lower() or "hreflang" in link.attrs
        if is_for_search and attribute(link, "href").strip():
            links.append(link)
    return links[: 2 * HREFLANG_PER_PAGE]


def _was_in_live_head(link: LexborNode, page: ParsedPage) -> bool:
    """A script can put a `<div>` into the head. Parsed again from its HTML, the head then ends there."""
    return page.html.find(link.html or "", 0, max(page.html.find("</head>"), 0)) >= 0


def _in_header(page: ParsedPage) -> Iterator[_HeadLink]:
    for link in _HEADER_LINK.finditer(page.header("Link")):
        parameters: dict[str, str] = {}
        for parameter in _HEADER_PARAMETER.finditer(link["parameters"]):
            parameters.setdefault(parameter["name"].lower(), parameter["quoted"] or parameter["bare"] or "")
        yield _head_link(link["address"], parameters, page.url)


def _head_link(address: str, attributes: dict[str, str], base: str) -> _HeadLink:
    url = resolve(address, base)
    return _HeadLink(
        relations=attributes.get("rel", "").lower().split(),
        url=split_login(url)[0][:URL_LENGTH] if url else address.strip()[:TEXT_FIELD_LENGTH],
        language=attributes.get("hreflang"),
        # WordPress themes and others write `type="text/html"`, which names no other version.
        names_a_version=any(attributes.get(name, "") not in ("", "text/html") for name in _NAMES_A_VERSION),
    )
