"""Reads one sitemap: XML, an index, a feed or plain text, gzipped or not, and as sloppy as sites publish them."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from frostwork.encoding import declared_encoding
from w3lib.encoding import resolve_encoding

from render_crawler._extract.saved_text import decode_saved
from render_crawler._extract.sitemap_markup import ListedEntry, SitemapMarkup
from render_crawler._model.limits import SITEMAP_BYTES, SITEMAP_URLS, URL_LENGTH
from render_crawler._urls.parts import host_of
from render_crawler._urls.resolving import resolve

_GZIP_SIGNATURE = b"\x1f\x8b"
# Some servers compress a .gz file again without saying so.
_MOST_GZIP_LAYERS = 2
_BYTES_PER_MB = 1024 * 1024

_ROOT_TAG = re.compile(
    r"""
    < (?: \w++ : )?
    (?P<name> (?: urlset | sitemapindex | rss | feed ) (?= [\s/>] )
            | rdf (?= \s [^<>]* purl\.org/rss/ )
            | (?: url | sitemap ) (?= > \s*+ <loc> )     # entries without a root
    )
    """,
    re.IGNORECASE | re.ASCII | re.VERBOSE,
)
# How much may come before the root, such as a server's warnings.
_ROOT_WITHIN = 16_384
_XML_DECLARATION = re.compile(rb"<\?xml\s[^<>]*>")
# All that well-formed XML has before its root.
_PROLOG = re.compile(r"(?:[\s\ufeff]++|<\?[^<>]*+>|<!--(?>.*?-->)|<!DOCTYPE\s(?!html)[^<>]*+>)*+", re.DOTALL)
_PAGE_TAG = re.compile(r"<(?:!doctype html|html|head|body|title|script|textarea|pre)\b", re.IGNORECASE)
_LINE = re.compile(r"[^\s\ufeff][^\r\n]*")
_ABSOLUTE_URL = re.compile(r"https?://[^<>]+", re.IGNORECASE)
_ONE_URL = re.compile(r"https?://[^\s<>]+\s*", re.IGNORECASE)
# The tags or lines that are read between two pauses, in a few milliseconds.
_STEP = 2_000
_SHOWN_ADDRESS_LENGTH = 60


@dataclass
class Sitemap:
    # Each URL with its lastmod.
    pages: list[tuple[str, str | None]] = field(default_factory=list)
    # The further sitemaps that it lists.
    children: list[str] = field(default_factory=list)
    # True if the one child is where this file redirects.
    moved: bool = False
    # Completes "The sitemap ...". What could be read is kept all the same.
    problem: str | None = None
    has_hreflang: bool = False


class Unzipped(NamedTuple):
    content: bytes
    # False if it is damaged, cut short or over the limit.
    is_whole: bool


def begins_like_sitemap(first_bytes: bytes) -> bool:
    """True only if it can be nothing else: XML with the root of a sitemap or a feed, or one URL on each line."""
    text = _beginning_as_text(first_bytes)
    if _begins_with_root(text):
        return True
    lines = (line[0] for line in _LINE.finditer(text) if not line[0].startswith("#"))
    if not _ONE_URL.fullmatch(next(lines, "")):
        return False
    # The last line may be cut off anywhere.
    return all(map(_ABSOLUTE_URL.fullmatch, list(lines)[:-1]))


def begins_like_xml_sitemap(first_bytes: bytes) -> bool:
    return _begins_with_root(_beginning_as_text(first_bytes))


def unzip(body: bytes, most_bytes: int = SITEMAP_BYTES) -> Unzipped:
    """Gives what can be read. A body that is not gzipped stays as it is."""
    is_whole = True
    for _ in range(_MOST_GZIP_LAYERS):
        if body.startswith(_GZIP_SIGNATURE):
            body, layer_is_whole = _unzip_layer(body, most_bytes)
            is_whole = is_whole and layer_is_whole
    return Unzipped(body, is_whole)


class SitemapParser:
    """Works in short steps, so that the caller can do other things while a large file is read."""

    def __init__(self, body: bytes, url: str, *, truncated: bool = False, most_urls: float = SITEMAP_URLS) -> None:
        """`url` is empty for a file on disk."""
        self.sitemap = Sitemap()
        self._url = url
        self._most_urls = most_urls
        self._unusable_count = 0
        self._first_unusable = ""

        content, is_whole = unzip(body)
        self._is_damaged_gzip = not content and not is_whole
        self._truncated = truncated or not is_whole
        # A script that was saved with a byte order mark prints it, whatever the encoding of its output.
        self._text = decode_saved(content.removeprefix(codecs.BOM_UTF8), _declared_codec(content)).text
        self.sitemap.has_hreflang = "hreflang=" in self._text
        root = _ROOT_TAG.search(self._text, 0, _ROOT_WITHIN)
        self._markup = SitemapMarkup(self._text[root.start() :], root["name"].lower()) if root else None

    def steps(self) -> Iterator[None]:
        """`sitemap` is complete after the last."""
        sitemap = self.sitemap
        entries = self._markup.entries() if self._markup else self._text_entries()
        for count, entry in enumerate(entries):
            if count % _STEP == 0:
                yield
            if entry is None:
                continue
            if len(sitemap.pages) + len(sitemap.children) >= self._most_urls:
                sitemap.problem = f"is read up to the limit of {self._most_urls:,} URLs"
                return
            self._add(entry)
        sitemap.problem = self._problem()

    def _text_entries(self) -> Iterator[ListedEntry | None]:
        text = self._text
        if text.lstrip().startswith("<"):
            return
        if self._truncated:
            text, _, _unfinished_line = text.rpartition("\n")
        for line in _LINE.finditer(text):
            address = line[0].strip()
            if address.startswith("#"):
                yield None
            elif address.lower().startswith(("http://", "https://")):
                yield ListedEntry(address)
            else:
                self._note_unusable(address)
                yield None

    def _add(self, entry: ListedEntry) -> None:
        url = self._absolute(entry.address)
        if url is None:
            self._note_unusable(entry.address)
        elif entry.is_sitemap:
            self.sitemap.children.append(url)
        else:
            self.sitemap.pages.append((url, entry.lastmod))

    def _absolute(self, address: str) -> str | None:
        if not address or len(address) > URL_LENGTH:
            return None
        if not self._url:
            return resolve(address)
        if not address.startswith("http"):
            host, _, _path = address.partition("/")
            host_name, _, _port = host.partition(":")
            if host_name.removeprefix("www.") == host_of(self._url).removeprefix("www."):
                # It lacks only its scheme, and would pass for a relative path.
                address = f"//{address}"
        return resolve(address, self._url)

    def _note_unusable(self, address: str) -> None:
        self._unusable_count += 1
        self._first_unusable = self._first_unusable or address[:_SHOWN_ADDRESS_LENGTH]

    def _problem(self) -> str | None:
        if self._is_damaged_gzip:
            return "is damaged gzip"
        if self._truncated:
            return f"is cut short, or over the limit of {SITEMAP_BYTES // _BYTES_PER_MB} MB"
        if self._markup is None and not self.sitemap.pages:
            return "is not a sitemap"
        problems = []
        if self._markup and self._markup.is_within_root:
            problems.append("stops before its end tag, so it may be cut short")
        if count := self._unusable_count:
            entries = "1 entry" if count == 1 else f"{count:,} entries"
            example = f", such as {self._first_unusable!r}" if self._first_unusable else ""
            problems.append(f"has {entries} without a usable address{example}")
        return ", and ".join(problems) or None


def _unzip_layer(body: bytes, most_bytes: int) -> Unzipped:
    content = bytearray()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(body)) as file:
            while len(content) <= most_bytes and (chunk := file.read1()):
                content += chunk
    except gzip.BadGzipFile:
        # All has been read by then: this is about the checksum, or about what a script printed after the archive.
        return Unzipped(bytes(content), is_whole=bool(content))
    except (EOFError, zlib.error):
        return Unzipped(bytes(content), is_whole=False)
    return Unzipped(bytes(content[:most_bytes]), is_whole=len(content) <= most_bytes)


def _declared_codec(content: bytes) -> str | None:
    declaration = _XML_DECLARATION.search(content, 0, _ROOT_WITHIN)
    label = declared_encoding(declaration[0]) if declaration else None
    return resolve_encoding(label) if label else None


def _beginning_as_text(first_bytes: bytes) -> str:
    """Only its ASCII characters are to be relied on."""
    content = unzip(first_bytes[:_ROOT_WITHIN], _ROOT_WITHIN).content
    return content.decode(json.detect_encoding(content), errors="replace")


def _begins_with_root(text: str) -> bool:
    # A server's warnings may come before the declaration, but nothing that only a page has.
    declaration_start = max(0, text.find("<?xml "))
    if _PAGE_TAG.search(text, 0, declaration_start):
        return False
    prolog = _PROLOG.match(text, declaration_start)
    return prolog is not None and _ROOT_TAG.match(text, prolog.end()) is not None
