"""The order in which waiting URLs are taken."""

import heapq
import itertools
from collections.abc import Callable, Iterator

from render_crawler._frontier.entry import Entry
from render_crawler._frontier.host_limits import host_key

START, OWN, SITEMAP_ONLY, OUTSIDE = range(4)
# Among more hosts than this, the order is only roughly kept, so that choosing stays quick.
_HOSTS_COMPARED = 64

_Place = tuple[int, int, int, Entry]


class Queue:
    """One heap per host, so that a host that must wait holds up no other."""

    def __init__(self, order: str) -> None:
        self._depth_first = order == "dfs"
        self._tiers: list[dict[str, list[_Place]]] = [{} for _ in range(OUTSIDE + 1)]
        self._later: list[tuple[float, int, _Place]] = []
        self._tickets = itertools.count(1)
        self._parent: Entry | None = None
        self._siblings_ticket = 0

    def add(self, entry: Entry, tier: int, not_before: float = 0.0) -> None:
        """Gives up any place that the entry already has."""
        entry.ticket = next(self._tickets)
        if entry.parent is not self._parent:
            self._parent, self._siblings_ticket = entry.parent, entry.ticket
        # Depth-first takes the newest page's links first, but keeps their order.
        place = (tier, -self._siblings_ticket if self._depth_first else entry.depth, entry.ticket, entry)
        if not_before:
            heapq.heappush(self._later, (not_before, entry.ticket, place))
        else:
            self._push(place)

    def best(self, now: float, ready: Callable[[str], bool]) -> tuple[int, Entry] | None:
        """The first entry, with its tier, among the hosts that are ready. It stays until its ticket is void."""
        while self._later and self._later[0][0] <= now:
            self._push(heapq.heappop(self._later)[2])
        for tier in range(OUTSIDE + 1):
            heads = itertools.islice((place for host, place in self._heads(tier) if ready(host)), _HOSTS_COMPARED)
            if place := min(heads, default=None):
                return tier, place[3]
        return None

    def hosts(self, below_tier: int = OUTSIDE + 1) -> set[str]:
        """The hosts that have something waiting, now or after a backoff."""
        later = {host_key(place[3].url) for _, _, place in self._later if _holds(place) and place[0] < below_tier}
        return later | {host for tier in range(below_tier) for host, _ in self._heads(tier)}

    def next_retry(self) -> float | None:
        return self._later[0][0] if self._later else None

    def _push(self, place: _Place) -> None:
        heapq.heappush(self._tiers[place[0]].setdefault(host_key(place[3].url), []), place)

    def _heads(self, tier: int) -> Iterator[tuple[str, _Place]]:
        for host, heap in list(self._tiers[tier].items()):
            while heap and not _holds(heap[0]):
                heapq.heappop(heap)
            if heap:
                yield host, heap[0]
            else:
                del self._tiers[tier][host]


def _holds(place: _Place) -> bool:
    return place[3].ticket == place[2]
