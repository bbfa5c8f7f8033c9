"""Where a Refresh header or meta tag sends the browser."""

import re
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from render_crawler._extract.dom import SHADOW_ROOT_TAG, attribute, is_inside
from render_crawler._extract.parsed_page import ParsedPage, Side
from render_crawler._extract.scripts import is_sandboxed
from render_crawler._urls.resolving import resolve

# A refresh that waits longer leaves a person time to read the page.
_REDIRECTING_SECONDS = 5
# Python refuses to convert a number of thousands of digits.
_MOST_DIGITS = 9
# The HTML standard's "shared declarative refresh steps".
_REFRESH = re.compile(
    r"""
    \s* (?P<seconds> \d++ | (?=\.\d) ) [\d.]*+    # browsers ignore a fraction
    (?= [\s;,] | \Z )
    \s* [;,]? \s* (?: url \s* = \s* )?
    (?: ' (?P<single_quoted> [^']* ) | " (?P<double_quoted> [^"]* ) | (?P<unquoted> .* ) )
    """,
    re.ASCII | re.IGNORECASE | re.DOTALL | re.VERBOSE,
)


class Refresh(Struct, frozen=True):
    seconds: int
    # Absolute. It is the page's own address if the refresh names none.
    url: str
    # True if only `<noscript>` asks for it, so that an ordinary browser stays on the page.
    only_without_scripts: bool = False

    @property
    def is_quick(self) -> bool:
        """True if it comes soon enough to count as a redirect."""
        return self.seconds <= _REDIRECTING_SECONDS


def read_refresh(page: ParsedPage) -> Refresh | None:
    """None if the page has no refresh that a browser would follow to an http(s) address, with scripts or without."""
    refresh = _soonest(_instructions(page), page)
    if refresh is None or is_sandboxed(page):
        return None
    if page.side is Side.LIVE or not page.elements("noscript"):
        return refresh

    with_scripts = _soonest(_instructions(page, tags_of=page.without_noscript()), page)
    if with_scripts and (with_scripts.is_quick or with_scripts.url != page.url):
        return with_scripts
    return replace(refresh, only_without_scripts=refresh != with_scripts)


def _instructions(page: ParsedPage, tags_of: ParsedPage | None = None) -> list[str]:
    # A page that is live was not sent away by its header.
    instructions = [page.header("Refresh")] if page.side is Side.SERVED else []
    for meta in (tags_of or page).elements("meta"):
        if attribute(meta, "http-equiv").lower() == "refresh" and not is_inside(meta, SHADOW_ROOT_TAG):
            instructions.append(attribute(meta, "content"))
    return instructions


def _soonest(instructions: Iterable[str], page: ParsedPage) -> Refresh | None:
    """In Chromium, a refresh replaces an earlier one unless it would come later."""
    soonest = None
    for instruction in instructions:
        refresh = _parse(instruction, page)
        if refresh and (soonest is None or refresh.seconds <= soonest.seconds):
            soonest = refresh
    return soonest


def _parse(instruction: str, page: ParsedPage) -> Refresh | None:
    parts = _REFRESH.match(instruction)
    if parts is None:
        return None
    seconds = int(parts["seconds"].lstrip("0")[:_MOST_DIGITS] or 0)
    address = (parts["single_quoted"] or parts["double_quoted"] or parts["unquoted"] or "").strip()
    url = resolve(address, page.base_url, page.codec) if address else page.url
    return Refresh(seconds, url) if url else None
