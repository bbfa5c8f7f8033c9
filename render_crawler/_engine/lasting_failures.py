"""Learns which requests of pages fail for good, so that one broken endpoint does not have every page loaded again."""

from collections import Counter

from render_crawler._frontier.host_limits import host_key
from render_crawler._model.enums import LoadError
from render_crawler._model.loading import Failure, Snapshot

# After this many pages in a row, a host's requests are taken to fail for good even if each has an address of its own.
_MOST_PAGES_IN_A_ROW = 3


class LastingFailures:
    def __init__(self) -> None:
        self._request_urls: set[str] = set()
        # By `host_key`.
        self._pages_in_a_row: Counter[str] = Counter()

    def failure_that_may_pass(self, url: str, snapshot: Snapshot) -> Failure | None:
        """One of the page's failed requests, as if the page itself had failed. None if another attempt is no use."""
        if self._pages_in_a_row[host_key(url)] >= _MOST_PAGES_IN_A_ROW:
            return None
        for request_url, trouble in snapshot.passing_failures.items():
            if request_url not in self._request_urls:
                return Failure(LoadError.CONNECTION, trouble)
        return None

    def note_last_attempt(self, url: str, snapshot: Snapshot) -> None:
        if not snapshot.passing_failures.keys() <= self._request_urls:
            self._request_urls.update(snapshot.passing_failures)
            self._pages_in_a_row[host_key(url)] += 1
        elif snapshot.live:
            del self._pages_in_a_row[host_key(url)]
