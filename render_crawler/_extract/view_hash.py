"""The view hash, by which a page is recognised as the site's "not found" page."""

import re
from urllib.parse import unquote

from render_crawler._extract.hashing import digest
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._extract.volatile_text import stable_text
from render_crawler._urls.parts import anchor_of, path_of, target_of


def read_view_hash(page: ParsedPage) -> str:
    """The same for pages whose main text differs only in repeating the page's address, as "not found" pages do."""
    if page.long_text_hash:
        return page.long_text_hash
    return digest(stable_text(_without_own_address(page.main_text(), page.url)))


def _without_own_address(text: str, url: str) -> str:
    for spelling in _spellings(url):
        if len(spelling) > 1 and spelling in text:
            not_inside_a_word = rf"(?<!\w){re.escape(spelling)}(?!\w)"
            return re.sub(not_inside_a_word, "", text)
    return text


def _spellings(url: str) -> list[str]:
    """The ways in which a page may quote its address, longest first."""
    path = path_of(url)
    _folder, _, last_segment = path.rstrip("/").rpartition("/")
    spellings = []
    for part in (url, target_of(url), path, path.strip("/"), anchor_of(url) or last_segment):
        spellings += [part, unquote(part)]
    return spellings
