"""The requests that one page has sent, with the answers that it got."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.replay.request_keys import OTHER_SHAPE, RequestKey, differing_words
from render_crawler._policy.request_rules import PageRequest


@dataclass
class Answer:
    """A response, or else a network error."""

    # The parameters of `Fetch.fulfillRequest`.
    response: Json | None = None
    # As `Fetch.failRequest` names it.
    error: str = "Failed"
    media_type: str = ""
    # False if the body is missing, since it was too large or did not end.
    is_whole: bool = True


@dataclass(eq=False)
class Exchange:
    """One request, however often the page has sent it."""

    key: RequestKey
    request: PageRequest
    times_sent: int = 0
    answers: list[Answer] = field(default_factory=list)
    # The positions of the words that the page has been seen to choose anew on each load.
    varying_words: set[int] = field(default_factory=set)

    def may_be(self, key: RequestKey) -> bool:
        """True if the key differs only where this request is known to vary."""
        return key.endpoint == self.key.endpoint and differing_words(key, self.key) <= self.varying_words


class Recording:
    def __init__(self) -> None:
        self._by_key: dict[RequestKey, Exchange] = {}
        self._by_endpoint: dict[tuple[str, str], list[Exchange]] = defaultdict(list)
        # Scripts and styles that the page wanted only in a replay. Each is requested once for all replays.
        self.later_downloads: dict[RequestKey, asyncio.Task[Json | None]] = {}
        self.body_bytes = 0

    def get(self, key: RequestKey) -> Exchange | None:
        return self._by_key.get(key)

    def add(self, key: RequestKey, request: PageRequest) -> Exchange:
        exchange = Exchange(key, request)
        self._by_key[key] = exchange
        self._by_endpoint[key.endpoint].append(exchange)
        return exchange

    def at_endpoint_of(self, key: RequestKey) -> list[Exchange]:
        return self._by_endpoint[key.endpoint]

    def close(self) -> None:
        for download in self.later_downloads.values():
            download.cancel()


def most_alike(key: RequestKey, exchanges: Iterable[Exchange]) -> Exchange | None:
    def distance(exchange: Exchange) -> tuple[bool, int]:
        positions = differing_words(key, exchange.key)
        return OTHER_SHAPE in positions, len(positions)

    return min(exchanges, key=distance, default=None)
