"""Where a Refresh header or meta tag sends the browser."""

import re

from msgspec import Struct

from render_crawler._extract.dom import attribute, is_inside
from render_crawler._extract.parsed_page import ParsedPage, Side
from render_crawler._urls.resolving import resolve

# A refresh that waits longer leaves a person time to read the page.
_REDIRECTING_SECONDS = 5
# Python refuses to convert a number of thousands of digits.
_MOST_DIGITS = 9
_REFRESH = re.compile(
    r"""
    \s* (?P<seconds> \d+ | (?=\.) ) [\d.]*      # browsers ignore a fraction
    \s* [;,]? \s* (?: url \s* = \s* )?
    (?: ' (?P<single_quoted> [^']* ) | " (?P<double_quoted> [^"]* ) | (?P<unquoted> .* ) )
    """,
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)


class Refresh(Struct, frozen=True):
    seconds: int
    # Absolute. It is the page's own address if the refresh names none.
    url: str
    # True if only `<noscript>` asks for a refresh, so that a browser which runs scripts stays on the page.
    only_without_scripts: bool = False

    @property
    def is_quick(self) -> bool:
        """True if it comes soon enough to count as a redirect."""
        return self.seconds <= _REDIRECTING_SECONDS


def read_refresh(page: ParsedPage) -> Refresh | None:
    """None if the page has no refresh, or one that leads to no http(s) address."""
    # A page that is live was not sent away by its header.
    if page.side is Side.SERVED and (in_header := _REFRESH.match(page.header("Refresh"))):
        return _refresh_of(in_header, page, only_without_scripts=False)

    tags = [meta for meta in page.elements("meta") if attribute(meta, "http-equiv").lower() == "refresh"]
    if not tags:
        return None
    in_first_tag = _REFRESH.match(attribute(tags[0], "content"))
    if in_first_tag is None:
        return None
    outside_noscript = [meta for meta in tags if not is_inside(meta, "noscript")]
    with_scripts_too = outside_noscript and _REFRESH.match(attribute(outside_noscript[0], "content"))
    return _refresh_of(in_first_tag, page, only_without_scripts=not with_scripts_too)


def _refresh_of(parts: re.Match[str], page: ParsedPage, *, only_without_scripts: bool) -> Refresh | None:
    seconds = int(parts["seconds"][:_MOST_DIGITS] or 0)
    address = (parts["single_quoted"] or parts["double_quoted"] or parts["unquoted"] or "").strip()
    url = resolve(address, page.base_url, page.codec) if address else page.url
    if url is None:
        return None
    return Refresh(seconds, url, only_without_scripts)
