"""Reads one sitemap: XML, an index, a feed or plain text, gzipped or not, and as sloppy as sites publish them."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from lxml import etree

from render_crawler._extract.charset import decode_body
from render_crawler._model.limits import SITEMAP_BYTES, SITEMAP_URLS
from render_crawler._urls.resolving import resolve

_GZIP_SIGNATURE = b"\x1f\x8b"
# Makes zlib expect a gzip header.
_GZIP_WINDOW_BITS = 16 + zlib.MAX_WBITS
# Some servers compress a .gz file again without saying so.
_MOST_GZIP_LAYERS = 2
_BYTES_PER_MB = 1024 * 1024

_ROOT_TAG = re.compile(r"<(?:\w+:)?(?:urlset|sitemapindex|rss|feed)[\s>]", re.IGNORECASE | re.ASCII)
# How much may come before the root, such as a server's warnings.
_ROOT_WITHIN = 16_384
_CDATA_OR_BARE_AMPERSAND = re.compile(
    rb"""
      (?P<cdata> <!\[CDATA\[ [^<]*? \]\]> )
    | & (?! (?: amp | lt | gt | quot | apos | \#\d+ | \#x[0-9a-fA-F]+ ) ; )
    """,
    re.VERBOSE,
)
# Of a sitemap, a sitemap index, RSS and Atom.
_ENTRY_TAGS = ("url", "sitemap", "item", "entry")
_LASTMOD_LENGTH = 40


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


class _Entry(NamedTuple):
    address: str
    lastmod: str | None = None
    is_sitemap: bool = False


def parse_sitemap(body: bytes, url: str, *, truncated: bool = False) -> Sitemap:
    """`truncated` says that `body` is only the beginning of the file."""
    for _ in range(_MOST_GZIP_LAYERS):
        if body.startswith(_GZIP_SIGNATURE):
            decompressor = zlib.decompressobj(wbits=_GZIP_WINDOW_BITS)
            try:
                body = decompressor.decompress(body, SITEMAP_BYTES)
            except zlib.error:
                return Sitemap(problem="is damaged gzip")
            truncated = truncated or not decompressor.eof

    text = decode_body(body).text
    root = _ROOT_TAG.search(text, 0, _ROOT_WITHIN)
    entries = _xml_entries(text[root.start() :]) if root else _text_entries(text, truncated)
    sitemap = _collect(entries, url)
    if truncated:
        sitemap.problem = f"is cut short, or over the limit of {SITEMAP_BYTES // _BYTES_PER_MB} MB"
    elif not root and not sitemap.pages:
        sitemap.problem = "is not a sitemap"
    return sitemap


def _collect(entries: Iterator[_Entry], sitemap_url: str) -> Sitemap:
    sitemap = Sitemap()
    for entry in entries:
        if len(sitemap.pages) + len(sitemap.children) >= SITEMAP_URLS:
            sitemap.problem = f"is read up to the limit of {SITEMAP_URLS:,} URLs"
            break
        url = resolve(entry.address, sitemap_url)
        if url is None:
            continue
        if entry.is_sitemap:
            sitemap.children.append(url)
        else:
            sitemap.pages.append((url, entry.lastmod))
    return sitemap


def _text_entries(text: str, truncated: bool) -> Iterator[_Entry]:
    if text.lstrip().startswith("<"):
        return
    if truncated:
        text, _, _unfinished_line = text.rpartition("\n")
    for line in text.splitlines():
        address = line.strip()
        if address.lower().startswith(("http://", "https://")):
            yield _Entry(address)


def _xml_entries(xml: str) -> Iterator[_Entry]:
    # A recovering parser would drop a bare "&", and the name after it, from the URL.
    mended = _CDATA_OR_BARE_AMPERSAND.sub(lambda found: found["cdata"] or b"&amp;", xml.encode())
    events = etree.iterparse(io.BytesIO(mended), recover=True, resolve_entities=False, no_network=True)
    with suppress(etree.XMLSyntaxError):
        for _event, element in events:
            has_children = len(element) > 0
            if has_children and _local_name(element) in _ENTRY_TAGS:
                if entry := _entry_of(element):
                    yield entry
                # This keeps a large file from filling the memory.
                element.clear()


def _entry_of(element: etree._Element) -> _Entry | None:
    # The first child of each name counts: image:loc and the like come later, and in elements of their own.
    children = {_local_name(child): child for child in reversed(element) if _is_about_the_entry_itself(child)}
    location = children.get("loc", children.get("link"))
    if location is None:
        return None
    address = (location.text or location.get("href") or "").strip()
    if not address:
        return None

    lastmod = None
    modified = children.get("lastmod", children.get("updated"))
    if modified is not None and modified.text:
        lastmod = modified.text.strip()[:_LASTMOD_LENGTH] or None
    return _Entry(address, lastmod, is_sitemap=_local_name(element) == "sitemap")


def _local_name(element: etree._Element) -> str:
    """In lower case, and without a namespace or an undeclared prefix. Empty for a comment."""
    if not isinstance(element.tag, str):
        return ""
    return re.split("[}:]", element.tag)[-1].lower()


def _is_about_the_entry_itself(child: etree._Element) -> bool:
    """False for a link to a translation, or to something that belongs with the entry, such as its comments."""
    return child.get("hreflang") is None and child.get("rel", "alternate") == "alternate"
