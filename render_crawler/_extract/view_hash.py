"""The view hash, by which a page is recognised as the site's "not found" page."""

import re
from urllib.parse import unquote, unquote_plus

from render_crawler._extract.hashing import digest
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._extract.volatile_text import stable_text
from render_crawler._urls.parts import anchor_of, path_of, target_of

_MOST_PARAMETERS = 5


def read_view_hash(page: ParsedPage) -> str:
    """The same for pages whose main text differs only in repeating the page's address, as "not found" pages do."""
    if page.long_text_hash:
        return page.long_text_hash
    return digest(stable_text(_without_own_address(page.text_without_menus(), page.url)))


def _without_own_address(text: str, url: str) -> str:
    for spellings in (_spellings(url), *map(_spellings_of_value, _query_values(url))):
        quoted = next((spelling for spelling in spellings if len(spelling) > 1 and spelling in text), None)
        if quoted:
            text = re.sub(rf"(?<!\w){re.escape(quoted)}(?!\w)", "", text)
    return text


def _query_values(url: str) -> list[str]:
    """Numbers are left alone, since pages that differ in nothing else are still different pages."""
    _address, _, query = url.partition("?")
    values = [parameter.partition("=")[2] for parameter in query.split("&")[:_MOST_PARAMETERS]]
    return [value for value in values if value and not value.isdecimal()]


def _spellings_of_value(value: str) -> list[str]:
    return [value, unquote_plus(value)]


def _spellings(url: str) -> list[str]:
    """The ways in which a page may quote its address, longest first."""
    path = path_of(url)
    _folder, _, last_segment = path.rstrip("/").rpartition("/")
    spellings = []
    for part in (url, target_of(url), path, path.strip("/"), anchor_of(url) or last_segment):
        spellings += [part, unquote(part)]
    return spellings
