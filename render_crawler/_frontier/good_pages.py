"""Remembers pages of a host that have worked, to ask for again when it is in trouble."""

from dataclasses import dataclass


@dataclass
class GoodPages:
    """The very last is of no use: it may be the page that brought the host down."""

    first: str | None = None
    # The latest after which the host still answered. It is less likely than the first to come from a cache.
    _harmless: str | None = None
    # It counts as harmless once a request that began after its answer has worked too.
    _candidate: str | None = None
    _candidate_answered_at: float = 0.0

    @property
    def best(self) -> str | None:
        return self._harmless or self.first

    def note(self, url: str, began: float, answered: float) -> None:
        self.first = self.first or url
        if began >= self._candidate_answered_at:
            self._harmless = self._candidate
            self._candidate = url
            self._candidate_answered_at = answered

    def fall_back_to_first(self) -> None:
        self._harmless = None
