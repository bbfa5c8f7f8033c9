"""Finds the entries in the markup of a sitemap or a feed.

Sites write these with templates, and many are no well-formed XML. An XML parser that recovers from a fault drops text
or all later entries without a word, so this reads tag by tag, and relies on no tag being closed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from html.entities import html5
from typing import NamedTuple

from render_crawler._model.limits import URL_LENGTH

# A comment, a CDATA section, a tag, or a `<` that begins none of them.
_TOKEN = re.compile(
    r"""
    < (?: !-- (?: [^-]++ | -(?!->) )*+ (?: --> )?
        | !\[CDATA\[ (?P<cdata> (?: [^\]<]++ | \](?!\]>) | <(?!/(?:loc|link|url|item)>) )*+ ) (?: \]\]> )?
        | (?P<end> / )? (?: (?P<prefix> [\w.-]++ ) : )? (?P<name> [\w.-]++ ) (?P<attributes> [^<>]*+ ) >
        | (?P<stray>)
      )
    """,
    re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""\s(?P<name>[\w:-]++)\s*+=\s*+(?P<value>"[^"]*+"|'[^']*+'|[^\s"']++)""")
# Only with its semicolon: `&copy=1` is part of a query.
_ENTITY = re.compile(r"&(?:(?P<name>[A-Za-z][A-Za-z0-9]{0,31};)|#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};)")
_ABSOLUTE_URL = re.compile(r"(?<!\S)https?://\S+", re.IGNORECASE)
_URL_OR_PATH = re.compile(r"(?:https?:/)?/[^\n]*", re.IGNORECASE)

_SITEMAP_ROOTS = ("urlset", "sitemapindex")
_FEED_ROOTS = ("rss", "feed", "rdf")
_SITEMAP_ENTRIES = ("url", "sitemap")
_FEED_ENTRIES = ("item", "entry")
_LASTMOD_TAGS = ("lastmod", "updated")
# Elements and prefixes whose addresses are those of something that only belongs with the entry.
_EXTENSIONS = frozenset(
    {"image", "video", "news", "pagemap", "media", "author", "source", "content", "summary", "description", "comments"}
)
_LASTMOD_LENGTH = 40
# Longer text is no address, even if it is full of entities.
_LONGEST_TEXT = 5 * URL_LENGTH


class ListedEntry(NamedTuple):
    # As written. Empty if the entry has none.
    address: str
    lastmod: str | None = None
    is_sitemap: bool = False


@dataclass
class _OpenEntry:
    is_sitemap: bool
    loc: str = ""
    link: str = ""
    # An address that stands in the entry by itself, or in an element of another name.
    other_address: str = ""
    lastmod: str = ""

    def closed(self) -> ListedEntry:
        address = self.loc or self.link or self.other_address
        return ListedEntry(address, self.lastmod[:_LASTMOD_LENGTH] or None, self.is_sitemap)


class SitemapMarkup:
    def __init__(self, xml: str, root_name: str) -> None:
        """`xml` begins with the root's start tag."""
        self._xml = xml
        self._is_feed = root_name in _FEED_ROOTS
        self._is_index = root_name in ("sitemapindex", "sitemap")
        self._entry_tags = _FEED_ENTRIES if self._is_feed else _SITEMAP_ENTRIES
        self._entry: _OpenEntry | None = None
        # The start tag that the next text follows. Empty after an end tag.
        self._element = ""
        self._open_extension = ""
        # True from the root's start tag to its end tag. If it is at the end, the file was cut short.
        self.is_within_root = False

    def entries(self) -> Iterator[ListedEntry | None]:
        """None stands for a tag that ends no entry, so that the caller can pause anywhere."""
        text = ""
        position = 0
        for token in _TOKEN.finditer(self._xml):
            if len(text) <= _LONGEST_TEXT:
                text += _unescaped(self._xml[position : token.start()].strip())
                text += "<" if token["stray"] is not None else token["cdata"] or ""
            position = token.end()
            if token["name"] is None:
                yield None
                continue
            if text and not self._open_extension:
                yield from self._take_text(text.strip())
            text = ""
            yield self._take_tag(token)
        if self._entry is not None and self._entry.closed().address:
            yield self._close_entry()

    def _take_text(self, text: str) -> Iterator[ListedEntry]:
        entry = self._entry
        if entry is None:
            if self.is_within_root and not self._is_feed:
                for address in _ABSOLUTE_URL.finditer(text):
                    yield ListedEntry(address[0], is_sitemap=self._is_index)
        elif self._element == "loc":
            entry.loc = text
        elif self._element == "link":
            entry.link = entry.link or text
        elif self._element in _LASTMOD_TAGS:
            entry.lastmod = entry.lastmod or text
        elif not entry.other_address and _URL_OR_PATH.fullmatch(text):
            entry.other_address = text

    def _take_tag(self, tag: re.Match[str]) -> ListedEntry | None:
        """Returns the entry that the tag ends."""
        name = tag["name"].lower()
        is_extension = name in _EXTENSIONS or tag["prefix"] in _EXTENSIONS
        self._element = ""
        if name in _SITEMAP_ROOTS or (self._is_feed and name in _FEED_ROOTS):
            self.is_within_root = not tag["end"] and not _closes_itself(tag)
            self._open_extension = ""
            return self._close_entry()
        if tag["end"]:
            return self._take_end_tag(name, is_extension)
        if self._open_extension:
            return None
        if is_extension:
            self._open_extension = "" if _closes_itself(tag) else name
            return None
        return self._take_start_tag(name, tag)

    def _take_end_tag(self, name: str, is_extension: bool) -> ListedEntry | None:
        if name in self._entry_tags and not is_extension:
            self._open_extension = ""
            return self._close_entry()
        if name == self._open_extension:
            self._open_extension = ""
        return None

    def _take_start_tag(self, name: str, tag: re.Match[str]) -> ListedEntry | None:
        ended = None
        if name in self._entry_tags:
            ended = self._close_entry()
            self._entry = _OpenEntry(is_sitemap=name == "sitemap", other_address=_attributes(tag).get("loc", ""))
        elif name == "loc" and not self._is_feed and (self._entry is None or self._entry.loc):
            # Each `loc` counts, though it has no entry to itself.
            ended = self._close_entry()
            self._entry = _OpenEntry(is_sitemap=self._is_index)
        elif name == "link" and self._entry is not None and not (self._entry.loc or self._entry.link):
            attributes = _attributes(tag)
            is_translation = "hreflang" in attributes and not self._is_feed
            if attributes.get("rel", "alternate") == "alternate" and not is_translation:
                self._entry.link = attributes.get("href", "")
        if not _closes_itself(tag):
            self._element = name
        return ended

    def _close_entry(self) -> ListedEntry | None:
        entry = self._entry
        self._entry = None
        return entry.closed() if entry else None


def _closes_itself(tag: re.Match[str]) -> bool:
    return tag["attributes"].endswith("/")


def _attributes(tag: re.Match[str]) -> dict[str, str]:
    pairs = _ATTRIBUTE.findall(tag["attributes"], 0, _LONGEST_TEXT)
    return {name.lower(): _unescaped(value.strip("\"'")).strip() for name, value in pairs}


def _unescaped(text: str) -> str:
    if "&" not in text or len(text) > _LONGEST_TEXT:
        return text
    return _ENTITY.sub(_character, text)


def _character(entity: re.Match[str]) -> str:
    return html5.get(entity["name"], entity[0]) if entity["name"] else unescape(entity[0])
