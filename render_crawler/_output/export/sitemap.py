"""The pages that a search engine should index, as sitemap files.

The XML is put together as text, because a file must be split by its size in bytes.
"""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import quote

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._model.errors import InputError
from render_crawler._model.limits import SITEMAP_BYTES, SITEMAP_URLS
from render_crawler._model.records import Page
from render_crawler._output.export.published_pages import PublishedPages
from render_crawler._urls.parts import folder_of, origin_of

_OPENING = '<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
# The opening and the closing tag together take less than two openings.
_BYTES_FOR_ENTRIES = SITEMAP_BYTES - 2 * len(_OPENING)
_MEGABYTE = 1024 * 1024
# The protocol's own limit.
_LONGEST_URL = 2047
# Browsers leave characters such as | and ^ in a URL, but the schema wants all but these escaped.
_URL_PUNCTUATION = "%/:?@!$&'()*+,;=[]"
_SCHEMA_DATE = re.compile(
    r"""
    (?P<day> \d{4}-\d\d-\d\d )
    (
        T\d\d:\d\d:\d\d (\.\d+)?   # the schema takes a time only with its seconds
        (Z | [+-]\d\d:\d\d)        # and its zone
    )?
    """,
    re.VERBOSE | re.ASCII,
)
_LARGEST_OFFSET = timedelta(hours=14)
# Programs write the start of their calendar, in this year or before, for a date that they do not have.
_YEAR_OF_NO_DATE = 1970


class Sitemap:
    def __init__(self, index: CrawlIndex, among: Mapping[int, Page] | None = None) -> None:
        """`PublishedPages` explains `among`."""
        self._index = index
        self._published = PublishedPages(index, "sitemap", among)
        entries = []
        for page in list(self._published.pages.values()):
            if reason := _reason_against_protocol(page, self._index):
                self._published.leave_out(page, reason)
            else:
                lastmod = self._index.sitemaps.lastmod.get(self._index.graph.nodes[page.url])
                entries.append(_entry("url", self._published.address_of(page), lastmod))
        self._parts = list(_split_at_limits(entries))

    @property
    def is_empty(self) -> bool:
        return not self._published.pages

    def files(self, output: Path | None) -> dict[Path | None, Iterator[str]]:
        """The text for each file; None is stdout. Past the protocol's limits, `output` lists parts beside it."""
        if len(self._parts) == 1:
            return {output: _document("urlset", self._parts[0])}
        if output is None:
            raise InputError(
                f"One sitemap holds {SITEMAP_URLS:,} URLs or {SITEMAP_BYTES // _MEGABYTE} MB, so this site needs "
                "several files and an index. Name the index with -o, such as -o sitemap.xml."
            )
        files: dict[Path | None, Iterator[str]] = {}
        part_entries = []
        for number, part in enumerate(self._parts, 1):
            path = output.with_stem(f"{output.stem}-{number}")
            files[path] = _document("urlset", part)
            part_entries.append(_entry("sitemap", self._site_root() + quote(path.name)))
        files[output] = _document("sitemapindex", part_entries)
        return files

    def notices(self) -> Iterator[str]:
        return self._published.notices()

    def _site_root(self) -> str:
        if self._index.options.get("base_url"):
            return folder_of(self._index.start_url)
        return f"{self._index.origin}/"


def _reason_against_protocol(page: Page, index: CrawlIndex) -> str | None:
    # The protocol allows one scheme, host and port in a file.
    if origin_of(page.url) != index.origin:
        return "on another site"
    if len(page.url) > _LONGEST_URL:
        return "too long"
    return None


def _entry(tag: str, url: str, lastmod: str | None = None) -> str:
    location = html.escape(quote(url, safe=_URL_PUNCTUATION))
    content = f"<loc>{location}</loc>"
    if date := _valid_date(lastmod or ""):
        content += f"<lastmod>{date}</lastmod>"
    return f"  <{tag}>{content}</{tag}>\n"


def _valid_date(lastmod: str) -> str | None:
    """As much of it as the schema takes, if there is such a moment."""
    written = _SCHEMA_DATE.match(lastmod)
    if written is None:
        return None
    for date in (written[0], written["day"]):
        with suppress(ValueError):
            moment = datetime.fromisoformat(date)
            if abs(moment.utcoffset() or timedelta()) <= _LARGEST_OFFSET and moment.year > _YEAR_OF_NO_DATE:
                return date
    return None


def _split_at_limits(entries: Iterable[str]) -> Iterator[list[str]]:
    """Yields at least one part, which may be empty."""
    part: list[str] = []
    size = 0
    for entry in entries:
        if len(part) == SITEMAP_URLS or size + len(entry) > _BYTES_FOR_ENTRIES:
            yield part
            part = []
            size = 0
        part.append(entry)
        size += len(entry)
    yield part


def _document(root: str, entries: list[str]) -> Iterator[str]:
    yield _OPENING.format(root=root)
    yield from entries
    yield f"</{root}>\n"
