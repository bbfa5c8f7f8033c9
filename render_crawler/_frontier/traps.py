"""Recognises parts of a site that never end. docs/limits.md gives each rule in words.

A URL's look alone proves little, so most rules also need pages of its kind to have stopped bringing anything new.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

from render_crawler._extract.volatile_urls import _DATE, _NUMBER, _SESSION, _stem, _undated
from render_crawler._model.limits import REDIRECT_HOPS, URL_LENGTH
from render_crawler._model.records import Page
from render_crawler._urls.parts import folder_of, origin_of, path_of, target_of

STALE_CHAIN = 100
DRY_PAGES = 150
SESSION_SAMPLES = 5
ECHOES = 2
SEGMENT_REPEATS = 4
PATH_SEGMENTS = 40
FACET_LAYOUTS = 8

_LIST_SEPARATOR = re.compile(r",|\||%2C|%7C", re.I)


@dataclass(frozen=True, slots=True)
class Trail:
    """What the pages on the way to a URL had in common."""

    redirects: int = 0
    # Pages in a row that showed nothing new.
    stale: int = 0
    # Pages in a row that were the previous one again, a folder deeper.
    echoes: int = 0
    echo_key: int = 0
    # The address that the last page gave itself, and how many pages in a row were such an address of the one before.
    renamed_to: str | None = None
    renamings: int = 0


@dataclass
class _Family:
    """The pages at one path or stem."""

    loaded: int = 0
    fresh: int = 0
    stale_run: int = 0
    barren_run: int = 0
    pairs: set[str] = field(default_factory=set)
    # The URLs that were the first to have one of those pairs.
    novel: set[str] = field(default_factory=set)
    layouts: set[str] = field(default_factory=set)


class Traps:
    def __init__(self) -> None:
        self._gists: set[str] = set()
        self._families: dict[tuple[str, str], _Family] = {}
        self._fruitful: set[str] = set()

    def see_link(self, url: str, parent: str) -> None:
        """Note a URL that is new to the crawl."""
        key = _family_key(parent)
        if key is None or key[0] != "facets":
            return
        known, pairs = self._family(key).pairs, _pairs(url)
        if _family_key(url) != key:
            self._fruitful.add(parent)
        elif not known.issuperset(pairs):
            known.update(pairs)
            self._family(key).novel.add(url)
            self._fruitful.add(parent)

    def see_page(self, page: Page, before: Trail) -> Trail:
        """Note a loaded page, and return the trail that its links continue."""
        fruitful = page.url in self._fruitful
        self._fruitful.discard(page.url)
        if page.outcome == "redirect":
            return Trail(before.redirects + 1, before.stale, before.echoes, before.echo_key)
        if page.gist_hash is None:
            return Trail()
        stale = page.gist_hash in self._gists
        self._gists.add(page.gist_hash)
        if key := _family_key(page.url):
            family = self._family(key)
            family.loaded += 1
            family.fresh += not stale
            family.stale_run = family.stale_run + 1 if stale else 0
            family.barren_run = 0 if fruitful else family.barren_run + 1
            if len(family.layouts) < FACET_LAYOUTS:
                family.layouts.add("&".join(pair.partition("=")[0] for pair in _pairs(page.url)))
        echo_key = _echo_key(page)
        echoed = echo_key == before.echo_key and _goes_deeper(page.url, page.parent or page.url)
        renamings = before.renamings + 1 if page.url == before.renamed_to else 0
        echoes = before.echoes + 1 if echoed else 0
        return Trail(0, before.stale + 1 if stale else 0, echoes, echo_key, page.final_url, renamings)

    def verdict(self, url: str, parent: str, trail: Trail) -> str | None:
        """Why the link from `parent` looks endless, or None."""
        if _repeats(url):
            return "growing path: a part of the address keeps repeating"
        if trail.renamings and url == trail.renamed_to:
            return "a page that gives itself a new address each time"
        if trail.echoes >= ECHOES and _goes_deeper(url, parent):
            return "growing path: the same page, ever deeper"
        if trail.stale >= STALE_CHAIN and (_stem(url) == _stem(parent) or _goes_deeper(url, parent)):
            return f"endless series, such as a calendar: {STALE_CHAIN} pages in a row showed nothing new"
        key = _family_key(url)
        if key is None or (family := self._families.get(key)) is None:
            return None
        if key[0] == "session":
            # Items with random ids can look alike too, but are not what leads to ever more of them.
            carried_on = _family_key(parent) == key or (_undated(url) != url and _undated(parent) != parent)
            same_page = carried_on and family.loaded >= SESSION_SAMPLES and family.fresh <= 1
            return "session ids: the same page under ever new ids (see --drop-param)" if same_page else None
        # What other pages list is finite; only a family that feeds itself can go on for ever.
        if _family_key(parent) != key and path_of(parent) != path_of(url):
            return None
        if key[0] == "calendar" and family.stale_run >= DRY_PAGES:
            return f"calendar: {DRY_PAGES} dates in a row showed nothing new"
        if key[0] == "facets" and _facets_are_spent(family, url):
            return f"facet combinations: {DRY_PAGES} in a row led to nothing new"
        return None

    def _family(self, key: tuple[str, str]) -> _Family:
        return self._families.get(key) or self._families.setdefault(key, _Family())


def past_a_limit(url: str, trail: Trail) -> str | None:
    """Limits hold even with --no-traps."""
    if len(url) > URL_LENGTH:
        return f"URL length: over the limit of {URL_LENGTH:,} characters"
    if trail.redirects > REDIRECT_HOPS:
        return f"redirect chain: over the limit of {REDIRECT_HOPS} hops"
    return None


@lru_cache(maxsize=4096)
def _family_key(url: str) -> tuple[str, str] | None:
    target = target_of(url)
    if _SESSION.search(target):
        return "session", origin_of(url) + _SESSION.sub("", target)
    if _DATE.search(target):
        return "calendar", origin_of(url) + "/" + _NUMBER.sub("0", path_of(url).split("/")[1])
    return ("facets", url.partition("?")[0]) if len(_pairs(url)) > 1 else None


def _pairs(url: str) -> list[str]:
    """A query's parameters, with `color=red,blue` as two."""
    split = (pair.partition("=") for pair in url.partition("?")[2].split("&") if pair)
    return [f"{name}={one}" for name, _, value in split for one in _LIST_SEPARATOR.split(value)]


def _facets_are_spent(family: _Family, url: str) -> bool:
    if family.stale_run >= DRY_PAGES:
        return True
    # Three fixed parameters may be book, chapter and verse. Filters come and go, or are many.
    pairs = _pairs(url)
    filters = len(pairs) >= (3 if len(family.layouts) >= FACET_LAYOUTS else 4)
    return filters and family.barren_run >= DRY_PAGES and family.pairs.issuperset(pairs) and url not in family.novel


def _repeats(url: str) -> bool:
    if url.count("/") < SEGMENT_REPEATS + 2 and "?" not in url:
        return False
    segments = path_of(url).split("/")
    # Numbers and single letters repeat in honest addresses: map tiles, hashed folders.
    names = Counter(segment for segment in segments if len(segment) > 1 and not segment.isdigit())
    nested = "%252525" in url or url.count("?") > SEGMENT_REPEATS
    return nested or len(segments) > PATH_SEGMENTS or max(names.values(), default=0) > SEGMENT_REPEATS


def _goes_deeper(url: str, parent: str) -> bool:
    return url.startswith(folder_of(parent)) and len(folder_of(url)) > len(folder_of(parent))


def _echo_key(page: Page) -> int:
    folder, facts = folder_of(page.url), page.live or page.served
    return hash((facts and facts.text_hash, *(link.url.removeprefix(folder) for link in page.links)))
