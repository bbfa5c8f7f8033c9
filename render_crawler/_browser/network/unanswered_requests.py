"""Remembers, across pages, what is never answered, so that later pages need not wait for it."""

from collections import Counter
from collections.abc import Iterable

# After so many waits in vain, a request is taken to be endless.
_WAITS_IN_VAIN = 2
_REMEMBERED = 2_000
# Marks the waits of js/waiting/optional-waits.js. One page that gains by such a wait is reason enough to keep it.
_OPTIONAL = "optional "


class UnansweredRequests:
    """Requests, sockets and workers that pages have waited for in vain, such as long polls.

    Each is known by a key: its address without the query, or what the page script calls it.
    """

    def __init__(self) -> None:
        self._waits_in_vain: Counter[str] = Counter()
        # Used as an ordered set.
        self._merely_slow: dict[str, None] = {}

    def note_answered(self, keys: Iterable[str]) -> None:
        for key in keys:
            if key in self._waits_in_vain or key.startswith(_OPTIONAL):
                self._waits_in_vain.pop(key, None)
                self._merely_slow[key] = None
        _forget_oldest(self._merely_slow)

    def note_unanswered(self, keys: Iterable[str]) -> None:
        self._waits_in_vain.update(key for key in keys if key not in self._merely_slow)
        _forget_oldest(self._waits_in_vain)

    def is_endless(self, key: str) -> bool:
        return self._waits_in_vain[key] >= _WAITS_IN_VAIN

    def endless_keys(self) -> list[str]:
        return [key for key in self._waits_in_vain if self.is_endless(key)]


def _forget_oldest(memory: dict[str, None] | Counter[str]) -> None:
    while len(memory) > _REMEMBERED:
        oldest = next(iter(memory))
        del memory[oldest]
