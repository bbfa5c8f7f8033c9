"""A set of bounded size, which forgets what has not been added for a long time."""

from collections.abc import Iterable


class RecentSet:
    """Holds between one and two times `size` hashes."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._recent: set[int] = set()
        self._older: set[int] = set()

    def __contains__(self, item: int) -> bool:
        return item in self._recent or item in self._older

    def missing(self, items: set[int]) -> set[int]:
        return items - self._recent - self._older

    def update(self, items: Iterable[int]) -> None:
        if len(self._recent) >= self._size:
            self._older = self._recent
            self._recent = set()
        self._recent.update(items)

    def not_recent(self, items: set[int]) -> set[int]:
        """Those that are missing, or will be forgotten next."""
        return items - self._recent
