"""Reads one sitemap: XML, an index, a feed or plain text, gzipped or not, and as sloppy as sites publish them."""

import codecs
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from lxml import etree

from render_crawler._model.limits import SITEMAP_BYTES, SITEMAP_URLS
from render_crawler._urls.resolving import resolve

_ROOT = re.compile(rb"<(\w+:)?(urlset|sitemapindex|rss|feed)[\s>]", re.I)
_ROOT_WITHIN = 16_384
_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*encoding=[\"']([\w-]+)")
_CDATA_OR_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[[^<]*?\]\]>)|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")
_ENTRIES = {"url": False, "item": False, "entry": False, "sitemap": True}


@dataclass
class Sitemap:
    # Each URL with its lastmod.
    pages: list[tuple[str, str | None]] = field(default_factory=list)
    children: list[str] = field(default_factory=list)
    # True if the one child is where this file redirects.
    moved: bool = False
    # Completes "The sitemap ...". What could be read is kept all the same.
    problem: str | None = None


def parse_sitemap(body: bytes, url: str, *, cut: bool = False) -> Sitemap:
    sitemap = Sitemap()
    # Twice, for servers that compress a .gz file again without saying so.
    for _ in range(2):
        if body.startswith(b"\x1f\x8b"):
            unzipper = zlib.decompressobj(wbits=31)
            try:
                body = unzipper.decompress(body, SITEMAP_BYTES)
            except zlib.error:
                return Sitemap(problem="is damaged gzip")
            cut = cut or not unzipper.eof
    body = _as_utf8(body)
    root = _ROOT.search(body, 0, _ROOT_WITHIN)
    entries = _xml_entries(body[root.start() :]) if root else _text_entries(body.rpartition(b"\n")[0] if cut else body)
    for address, lastmod, is_sitemap in entries:
        if len(sitemap.pages) + len(sitemap.children) >= SITEMAP_URLS:
            sitemap.problem = f"is read up to the limit of {SITEMAP_URLS:,} URLs"
            break
        if (target := resolve(address, url)) and is_sitemap:
            sitemap.children.append(target)
        elif target:
            sitemap.pages.append((target, lastmod))
    if cut:
        sitemap.problem = f"is cut short, or over the limit of {SITEMAP_BYTES >> 20} MB"
    elif not root and not sitemap.pages:
        sitemap.problem = "is not a sitemap"
    return sitemap


def _as_utf8(body: bytes) -> bytes:
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return body.decode("utf-16", "replace").encode()
    try:
        body.decode()
    except UnicodeDecodeError:
        declared = _DECLARED_ENCODING.search(body, 0, _ROOT_WITHIN)
        with suppress(LookupError, UnicodeError):
            return body.decode(declared[1].decode() if declared else "cp1252").encode()
        return body.decode("cp1252", "replace").encode()
    return body.removeprefix(codecs.BOM_UTF8)


def _text_entries(body: bytes) -> Iterator[tuple[str, None, bool]]:
    if not body.lstrip().startswith(b"<"):
        lines = (line.strip() for line in body.decode().splitlines())
        yield from ((line, None, False) for line in lines if line.lower().startswith(("http://", "https://")))


def _xml_entries(body: bytes) -> Iterator[tuple[str, str | None, bool]]:
    # A recovering parser would drop a bare "&" and the name after it from the URL.
    mended = _CDATA_OR_BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", body)
    events = etree.iterparse(io.BytesIO(mended), recover=True, resolve_entities=False, no_network=True)
    with suppress(etree.XMLSyntaxError):
        for _, element in events:
            if (name := _name(element)) in _ENTRIES and len(element):
                # The first of each name: image:loc and the like come later, and in elements of their own.
                fields = {_name(child): child for child in reversed(element) if _is_main(child)}
                place = fields.get("loc", fields.get("link"))
                if place is not None and (address := (place.text or place.get("href") or "").strip()):
                    modified = fields.get("lastmod", fields.get("updated"))
                    lastmod = (modified.text or "").strip()[:40] if modified is not None else ""
                    yield address, lastmod or None, _ENTRIES[name]
                element.clear()


def _name(element: etree._Element) -> str:
    return re.split("[}:]", element.tag)[-1].lower() if isinstance(element.tag, str) else ""


def _is_main(element: etree._Element) -> bool:
    return element.get("hreflang") is None and element.get("rel", "alternate") == "alternate"
