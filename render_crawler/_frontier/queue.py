"""The order in which waiting URLs are taken."""

import heapq
import itertools
import sys
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from render_crawler._frontier.entry import Entry
from render_crawler._frontier.host_limits import host_key
from render_crawler._model.enums import CrawlOrder

# Among more hosts than this, the order is only roughly kept, so that choosing stays quick.
_HOSTS_COMPARED = 64
_FIRST_RANK = -sys.maxsize


class Tier(IntEnum):
    """A URL in an earlier tier goes first, whatever its depth."""

    # Good pages that must be loaded again. They hold their places under --max-pages, so nothing may crowd them out.
    RELOAD = auto()
    # Used with --sitemaps, which are read once the start URLs have shown where the site is.
    START = auto()
    START_ORIGINS = auto()
    # These go late, so that those which are linked too keep their true depth and parent.
    SITEMAP_ONLY = auto()
    OTHER_ORIGINS = auto()


class Place(NamedTuple):
    """An entry's place in the queue. Places are ordered by their fields, and no two have the same ticket."""

    tier: Tier
    rank: int
    ticket: int
    entry: Entry

    @property
    def is_current(self) -> bool:
        return self.entry.ticket == self.ticket


class _Delayed(NamedTuple):
    not_before: float
    place: Place


class Queue:
    """One heap per host, so that a host that must wait holds up no other.

    A heap cannot give up an item from its middle. So a place that an entry has left stays, and is dropped when it
    comes to the top.
    """

    def __init__(self, order: CrawlOrder) -> None:
        self._order = order
        self._heaps: dict[Tier, dict[str, list[Place]]] = {tier: {} for tier in Tier}
        self._delayed: list[_Delayed] = []
        self._tickets = itertools.count(1)
        # The page whose links were added last, and the ticket of the first of them.
        self._last_parent: Entry | None = None
        self._first_sibling_ticket = 0

    def add(self, entry: Entry, tier: Tier, not_before: float = 0.0) -> None:
        """Gives up any place that the entry already has."""
        entry.ticket = next(self._tickets)
        place = Place(tier, self._rank(entry), entry.ticket, entry)
        if not_before:
            heapq.heappush(self._delayed, _Delayed(not_before, place))
        else:
            self._push(place)

    def add_first(self, entry: Entry, tier: Tier) -> None:
        entry.ticket = next(self._tickets)
        self._push(Place(tier, _FIRST_RANK, entry.ticket, entry))

    def remove(self, entry: Entry) -> None:
        entry.ticket = 0

    def __contains__(self, entry: Entry) -> bool:
        return entry.ticket != 0

    def first(self, now: float, host_is_ready: Callable[[str], bool]) -> Place | None:
        """The first place among the hosts that are ready. It stays in the queue."""
        while self._delayed and self._delayed[0].not_before <= now:
            self._push(heapq.heappop(self._delayed).place)
        for tier in self._heaps:
            ready = (place for host, place in self._first_of_each_host(tier) if host_is_ready(host))
            if place := min(itertools.islice(ready, _HOSTS_COMPARED), default=None):
                return place
        return None

    def hosts(self, tiers: Iterable[Tier] = tuple(Tier)) -> set[str]:
        """The hosts that have something waiting in these tiers, now or after a backoff."""
        hosts = set()
        for tier in tiers:
            for host, _ in self._first_of_each_host(tier):
                hosts.add(host)
            for _, place in self._delayed:
                if place.tier is tier and place.is_current:
                    hosts.add(host_key(place.entry.url))
        return hosts

    def next_retry(self) -> float | None:
        return self._delayed[0].not_before if self._delayed else None

    def _rank(self, entry: Entry) -> int:
        if self._order is CrawlOrder.BREADTH_FIRST:
            return entry.depth
        # Depth-first takes the newest page's links first, but keeps their order.
        if entry.parent is not self._last_parent:
            self._last_parent = entry.parent
            self._first_sibling_ticket = entry.ticket
        return -self._first_sibling_ticket

    def _push(self, place: Place) -> None:
        heap = self._heaps[place.tier].setdefault(host_key(place.entry.url), [])
        heapq.heappush(heap, place)

    def _first_of_each_host(self, tier: Tier) -> Iterator[tuple[str, Place]]:
        heaps = self._heaps[tier]
        for host, heap in list(heaps.items()):
            while heap and not heap[0].is_current:
                heapq.heappop(heap)
            if heap:
                yield host, heap[0]
            else:
                del heaps[host]
