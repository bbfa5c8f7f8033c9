"""Remembers pages of a host that have worked, to ask for again when it is in trouble."""

from dataclasses import dataclass


@dataclass
class GoodPages:
    """The very last is of no use: it may be the page that brought the host down."""

    first: str | None = None
    # The latest that the host has outlived. It is less likely than the first to come from a cache.
    _harmless: str | None = None
    _next: str | None = None
    _next_answered_at: float = 0.0

    @property
    def best(self) -> str | None:
        return self._harmless or self.first

    def note(self, url: str, began: float, answered: float) -> None:
        self.first = self.first or url
        if began >= self._next_answered_at:
            self._harmless = self._next
            self._next = url
            self._next_answered_at = answered

    def distrust_best(self) -> None:
        self._harmless = None
