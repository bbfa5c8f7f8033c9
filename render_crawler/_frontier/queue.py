"""The order in which waiting URLs are taken."""

import heapq
import itertools
import math
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import NamedTuple

from render_crawler._frontier.entry import Entry
from render_crawler._frontier.host_limits import host_key
from render_crawler._model.enums import CrawlOrder

_FIRST_RANK = -sys.maxsize

# Given a URL: from when its host can take it. Infinite if not in this run, and None if that is not a matter of time.
NextTurn = Callable[[str], float | None]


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


@dataclass(eq=False, slots=True)
class _HostQueue:
    """The places of one host in one tier."""

    host: str
    tier: Tier
    places: list[Place] = field(default_factory=list)
    # The place under which it is in the heap of ready hosts. None while it waits for its turn.
    listed_as: Place | None = None

    def first(self) -> Place | None:
        while self.places and not self.places[0].is_current:
            heapq.heappop(self.places)
        return self.places[0] if self.places else None


class _Paused(NamedTuple):
    until: float
    # Keeps two that end at the same moment apart.
    ticket: int
    host_queue: _HostQueue


class Queue:
    """One heap per host, so that a host that must wait holds up no other, and one heap of the hosts that are ready.

    A heap cannot give up an item from its middle. So a place that an entry has left stays, and is dropped when it
    comes to the top.
    """

    def __init__(self, order: CrawlOrder) -> None:
        self._order = order
        self._by_host: dict[Tier, dict[str, _HostQueue]] = {tier: {} for tier in Tier}
        # Each of those is in one of these three, so that choosing need not ask thousands of hosts.
        self._ready: list[tuple[Place, _HostQueue]] = []
        self._paused: list[_Paused] = []
        self._busy: list[_HostQueue] = []
        # The hosts that get no more turns move here from `_by_host`.
        self._given_up: dict[Tier, dict[str, _HostQueue]] = {tier: {} for tier in Tier}
        self._delayed: dict[Tier, list[_Delayed]] = {tier: [] for tier in Tier}
        self._tickets = itertools.count(1)
        # The page whose links were added last, and the ticket of the first of them.
        self._last_parent: Entry | None = None
        self._first_sibling_ticket = 0

    def add(self, entry: Entry, tier: Tier, not_before: float = 0.0) -> None:
        """Gives up any place that the entry already has."""
        entry.ticket = next(self._tickets)
        place = Place(tier, self._rank(entry), entry.ticket, entry)
        if not_before:
            heapq.heappush(self._delayed[tier], _Delayed(not_before, place))
        else:
            self._push(place)

    def add_first(self, entry: Entry, tier: Tier) -> None:
        entry.ticket = next(self._tickets)
        self._push(Place(tier, _FIRST_RANK, entry.ticket, entry))

    def remove(self, entry: Entry) -> None:
        entry.ticket = 0

    def __contains__(self, entry: Entry) -> bool:
        return entry.ticket != 0

    def first(self, now: float, next_turn: NextTurn) -> Place | None:
        """The first place among the hosts that are ready. It stays in the queue."""
        self._end_waits(now)
        busy, self._busy = self._busy, []
        for host_queue in busy:
            self._sort_in(host_queue, now, next_turn)
        while self._ready:
            place, host_queue = self._ready[0]
            is_listed = host_queue.listed_as is place
            if is_listed and place.is_current:
                turn = next_turn(place.entry.url)
                if turn is not None and turn <= now:
                    return place
            heapq.heappop(self._ready)
            if is_listed:
                self._sort_in(host_queue, now, next_turn)
        return None

    def hosts(self) -> set[str]:
        """The hosts that have something waiting, now or after a backoff."""
        given_up = (queue for queues in self._given_up.values() for queue in queues.values())
        return {*self.hosts_in(Tier), *(queue.host for queue in given_up if queue.first())}

    def hosts_in(self, tiers: Iterable[Tier]) -> Iterator[str]:
        """Like `hosts`, but with repeats, and without those that `first` has found to get no more turns."""
        for tier in tiers:
            # The newest are the likeliest to have something left.
            yield from (queue.host for queue in reversed(self._by_host[tier].values()) if queue.first())
            yield from (host_key(place.entry.url) for _, place in self._delayed[tier] if place.is_current)

    def next_wait_ends(self) -> float:
        """The next moment at which a backoff or a host's pause ends. Infinite if none does."""
        moments = [delayed[0].not_before for delayed in self._delayed.values() if delayed]
        if self._paused:
            moments.append(self._paused[0].until)
        return min(moments, default=math.inf)

    def _rank(self, entry: Entry) -> int:
        if self._order is CrawlOrder.BREADTH_FIRST:
            return entry.depth
        # Depth-first takes the newest page's links first, but keeps their order.
        if entry.parent is not self._last_parent:
            self._last_parent = entry.parent
            self._first_sibling_ticket = entry.ticket
        return -self._first_sibling_ticket

    def _push(self, place: Place) -> None:
        host = host_key(place.entry.url)
        host_queue = self._by_host[place.tier].get(host) or self._given_up[place.tier].get(host)
        if host_queue is None:
            host_queue = self._by_host[place.tier][host] = _HostQueue(host, place.tier)
            self._list(host_queue, place)
        elif host_queue.listed_as and place < host_queue.listed_as:
            self._list(host_queue, place)
        heapq.heappush(host_queue.places, place)

    def _list(self, host_queue: _HostQueue, place: Place) -> None:
        host_queue.listed_as = place
        heapq.heappush(self._ready, (place, host_queue))

    def _end_waits(self, now: float) -> None:
        for delayed in self._delayed.values():
            while delayed and delayed[0].not_before <= now:
                self._push(heapq.heappop(delayed).place)
        while self._paused and self._paused[0].until <= now:
            self._busy.append(heapq.heappop(self._paused).host_queue)

    def _sort_in(self, host_queue: _HostQueue, now: float, next_turn: NextTurn) -> None:
        """Puts a host where it belongs, by when it can take its first place."""
        host_queue.listed_as = None
        place = host_queue.first()
        if place is None:
            del self._by_host[host_queue.tier][host_queue.host]
            return
        turn = next_turn(place.entry.url)
        if turn is None:
            self._busy.append(host_queue)
        elif turn <= now:
            self._list(host_queue, place)
        elif turn < math.inf:
            heapq.heappush(self._paused, _Paused(turn, place.ticket, host_queue))
        else:
            self._given_up[place.tier][host_queue.host] = self._by_host[place.tier].pop(host_queue.host)
