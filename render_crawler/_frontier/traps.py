"""Recognises parts of a site that never end. docs/limits.md gives each rule in words.

A URL's look alone proves little, so most rules also need pages of its kind to have stopped bringing anything new.
A page is "stale" if it shows nothing new, which means that an earlier page had the same gist hash.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from render_crawler._extract.volatile_text import lasting_url, url_stem
from render_crawler._frontier.url_families import FamilyKey, FamilyKind, Filter, family_key, filters_of
from render_crawler._model.enums import Outcome
from render_crawler._model.limits import REDIRECT_HOPS, URL_LENGTH
from render_crawler._model.records import Page
from render_crawler._urls.parts import folder_of, path_of

# Stale pages in a row along one chain of links.
_STALE_CHAIN_LIMIT = 100
# Pages of one family in a row that were stale, or that led to nothing new.
_FAMILY_RUN_LIMIT = 150
_SESSION_SAMPLES = 5
_DEEPER_COPIES_LIMIT = 2
_MOST_REPEATS = 4
_MOST_PATH_SEGMENTS = 40
# A percent sign that has been percent-encoded three times, as in an address inside an address inside an address.
_NESTED_ESCAPE = "%252525"
# Three fixed parameters may be book, chapter and verse. Filters come and go, or are many.
_MANY_FILTERS = 4
_MANY_CHANGING_FILTERS = 3
# With this many different lists of parameter names, a family's parameters are said to come and go.
_CHANGING_NAME_LISTS = 8


@dataclass(frozen=True, slots=True)
class Trail:
    """What the pages on the way to a URL had in common."""

    # Redirects in a row.
    redirects: int = 0
    # Pages in a row that showed nothing new.
    stale: int = 0
    # Pages in a row that were the previous one again, a folder deeper.
    deeper_copies: int = 0
    # Stands for the text and the relative links of the last page.
    content_key: int = 0
    # The address that the last page gave itself.
    renamed_to: str | None = None
    # Pages in a row that were at the address which the one before gave itself.
    renamings: int = 0


@dataclass
class _Family:
    """What is known about the URLs that share a `FamilyKey`."""

    pages_loaded: int = 0
    pages_with_news: int = 0
    stale_in_a_row: int = 0
    # The rest is for facets.
    without_discovery_in_a_row: int = 0
    known_filters: set[Filter] = field(default_factory=set)
    # The URLs that were the first to have one of those filters.
    urls_with_a_new_filter: set[str] = field(default_factory=set)
    name_lists: set[tuple[str, ...]] = field(default_factory=set)

    def count_page(self, url: str, *, stale: bool, made_discovery: bool) -> None:
        self.pages_loaded += 1
        if stale:
            self.stale_in_a_row += 1
        else:
            self.pages_with_news += 1
            self.stale_in_a_row = 0
        if made_discovery:
            self.without_discovery_in_a_row = 0
        else:
            self.without_discovery_in_a_row += 1
        if len(self.name_lists) < _CHANGING_NAME_LISTS:
            self.name_lists.add(tuple(name for name, _value in filters_of(url)))

    def is_one_page(self) -> bool:
        return self.pages_loaded >= _SESSION_SAMPLES and self.pages_with_news <= 1

    def has_gone_stale(self) -> bool:
        return self.stale_in_a_row >= _FAMILY_RUN_LIMIT

    def is_useless_combination(self, url: str) -> bool:
        """True if the URL only recombines known filters, and such URLs have long led to nothing new."""
        filters = filters_of(url)
        names_change = len(self.name_lists) >= _CHANGING_NAME_LISTS
        return (
            len(filters) >= (_MANY_CHANGING_FILTERS if names_change else _MANY_FILTERS)
            and self.without_discovery_in_a_row >= _FAMILY_RUN_LIMIT
            and self.known_filters.issuperset(filters)
            and url not in self.urls_with_a_new_filter
        )


class Traps:
    """Learns from each link and page of a crawl, and judges further links by that."""

    def __init__(self) -> None:
        self._gist_hashes: set[str] = set()
        self._families: dict[FamilyKey, _Family] = defaultdict(_Family)
        # Facet pages that link to a new URL outside their family, or to a new filter. A page's links come before it.
        self._pages_with_a_discovery: set[str] = set()

    def note_link(self, url: str, parent: str) -> None:
        """Notes a URL that is new to the crawl."""
        key = family_key(parent)
        if key is None or key.kind is not FamilyKind.FACETS:
            return
        family = self._families[key]
        if family_key(url) != key:
            self._pages_with_a_discovery.add(parent)
            return
        filters = filters_of(url)
        if not family.known_filters.issuperset(filters):
            family.known_filters.update(filters)
            family.urls_with_a_new_filter.add(url)
            self._pages_with_a_discovery.add(parent)

    def note_page(self, page: Page, before: Trail) -> Trail:
        """Notes a loaded page, and returns the trail that its links continue."""
        made_discovery = page.url in self._pages_with_a_discovery
        self._pages_with_a_discovery.discard(page.url)
        if page.outcome == Outcome.REDIRECT:
            return Trail(
                redirects=before.redirects + 1,
                stale=before.stale,
                deeper_copies=before.deeper_copies,
                content_key=before.content_key,
            )
        if page.gist_hash is None:
            return Trail()

        stale = page.gist_hash in self._gist_hashes
        self._gist_hashes.add(page.gist_hash)
        if key := family_key(page.url):
            self._families[key].count_page(page.url, stale=stale, made_discovery=made_discovery)

        content_key = _text_and_links_key(page)
        is_deeper_copy = content_key == before.content_key and _goes_deeper(page.url, page.parent or page.url)
        return Trail(
            stale=before.stale + 1 if stale else 0,
            deeper_copies=before.deeper_copies + 1 if is_deeper_copy else 0,
            content_key=content_key,
            renamed_to=page.final_url,
            renamings=before.renamings + 1 if page.url == before.renamed_to else 0,
        )

    def reason_to_skip(self, url: str, parent: str, trail: Trail) -> str | None:
        """Why the link from `parent` looks endless, or None."""
        if _repeats_itself(url):
            return "growing path: a part of the address keeps repeating"
        return _trail_verdict(url, parent, trail) or self._family_verdict(url, parent)

    def _family_verdict(self, url: str, parent: str) -> str | None:
        key = family_key(url)
        if key is None or key not in self._families:
            return None
        family = self._families[key]
        parent_is_in_family = family_key(parent) == key

        if key.kind is FamilyKind.SESSION:
            # Items with random ids can look alike too, but are not what leads to ever more of them.
            passes_token_on = parent_is_in_family or (_has_token_or_date(url) and _has_token_or_date(parent))
            if passes_token_on and family.is_one_page():
                return "session ids: the same page under ever new ids (see --drop-param)"
            return None

        # What other pages list is finite. Only a family that links to more of itself can go on for ever.
        if not parent_is_in_family and path_of(parent) != path_of(url):
            return None
        if key.kind is FamilyKind.CALENDAR and family.has_gone_stale():
            return f"calendar: {_FAMILY_RUN_LIMIT} dates in a row showed nothing new"
        if key.kind is FamilyKind.FACETS and (family.has_gone_stale() or family.is_useless_combination(url)):
            return f"facet combinations: {_FAMILY_RUN_LIMIT} in a row led to nothing new"
        return None


def exceeded_limit(url: str, trail: Trail) -> str | None:
    """The limit that the URL is over, or None. Limits hold even with --no-traps."""
    if len(url) > URL_LENGTH:
        return f"URL length: over the limit of {URL_LENGTH:,} characters"
    if trail.redirects > REDIRECT_HOPS:
        return f"redirect chain: over the limit of {REDIRECT_HOPS} hops"
    return None


def _trail_verdict(url: str, parent: str, trail: Trail) -> str | None:
    if trail.renamings > 0 and url == trail.renamed_to:
        return "a page that gives itself a new address each time"
    if trail.deeper_copies >= _DEEPER_COPIES_LIMIT and _goes_deeper(url, parent):
        return "growing path: the same page, ever deeper"
    if trail.stale >= _STALE_CHAIN_LIMIT and (url_stem(url) == url_stem(parent) or _goes_deeper(url, parent)):
        return f"endless series, such as a calendar: {_STALE_CHAIN_LIMIT} pages in a row showed nothing new"
    return None


def _has_token_or_date(url: str) -> bool:
    return lasting_url(url) != url


def _repeats_itself(url: str) -> bool:
    # Most URLs are too short to repeat anything, and are spared the counting.
    path_slashes = url.count("/") - len("//")
    if path_slashes < _MOST_REPEATS and "?" not in url:
        return False
    if _NESTED_ESCAPE in url or url.count("?") > _MOST_REPEATS:
        return True
    segments = path_of(url).split("/")
    if len(segments) > _MOST_PATH_SEGMENTS:
        return True
    # Numbers and single letters repeat in ordinary addresses: map tiles, hashed folders.
    names = Counter(segment for segment in segments if len(segment) > 1 and not segment.isdigit())
    return max(names.values(), default=0) > _MOST_REPEATS


def _goes_deeper(url: str, parent: str) -> bool:
    parent_folder = folder_of(parent)
    return url.startswith(parent_folder) and len(folder_of(url)) > len(parent_folder)


def _text_and_links_key(page: Page) -> int:
    """The same for one page that is served in several folders."""
    facts = page.live or page.served
    text_hash = facts.text_hash if facts else None
    folder = folder_of(page.url)
    relative_links = [link.url.removeprefix(folder) for link in page.links]
    return hash((text_hash, *relative_links))
