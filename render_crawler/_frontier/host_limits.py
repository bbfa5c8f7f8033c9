"""How fast each host may be asked. Time is an argument."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from render_crawler._frontier.good_pages import GoodPages
from render_crawler._model.limits import LONGEST_WAIT_SECONDS
from render_crawler._model.options import Options
from render_crawler._model.settings import FolderServer
from render_crawler._urls.addresses import is_loopback
from render_crawler._urls.parts import host_of, origin_of

DEFAULT_PER_HOST = 4
# Each time that a host asks us to back off, the gap between its requests doubles, within these bounds.
_SHORTEST_EXTRA_GAP = 0.1
_LONGEST_EXTRA_GAP = 10.0
# An answer is slow when it takes over a second and several times the host's best.
_SLOW_SECONDS = 1.0
_SLOW_FACTOR = 4


def host_key(url: str) -> str:
    """Host and port: http and https on their usual ports are one host."""
    return origin_of(url).partition("://")[2]


@dataclass
class Host:
    """The limits of one host, and how it has been answering."""

    # --per-host and --delay.
    limit: float
    delay: float
    # How many requests may be in flight just now: halved by trouble, regained by good answers.
    window: float
    in_flight: int = 0
    crawl_delay: float = 0.0
    extra_gap: float = 0.0
    last_start: float = -math.inf
    paused_until: float = 0.0
    best_latency: float = math.inf
    # How many requests that go before any page, such as for robots.txt, are waiting or under way.
    urgent_requests: int = 0
    # The URLs that have met trouble since the last good answer.
    failing: set[str] = field(default_factory=set)
    # The URLs that met an outage, and so may have caused it. Each is tried alone, and is `on_trial` meanwhile.
    suspects: set[str] = field(default_factory=set)
    on_trial: str | None = None
    # By URL: for how many seconds nothing else must have been asked before that URL's next attempt.
    quiet_before: dict[str, float] = field(default_factory=dict)
    good_pages: GoodPages = field(default_factory=GoodPages)
    # When the latest request began that it answered without trouble.
    up_at: float = -math.inf
    # True while page after page is refused though the host answers, so that slowing down cannot help.
    refuses_only_some: bool = False
    # Why the host is left for the next run.
    given_up: str | None = None

    @property
    def gap(self) -> float:
        """The least time between the starts of two requests."""
        return max(self.delay, self.crawl_delay, self.extra_gap)

    @property
    def free_at(self) -> float:
        return max(self.paused_until, self.last_start + self.gap)

    def has_room(self, now: float) -> bool:
        return self.in_flight + 1 <= self.window and self.free_at <= now

    def is_too_busy_for(self, url: str) -> bool:
        if self.urgent_requests or self.on_trial:
            return True
        return self.in_flight + 1 > (1 if url in self.suspects else self.window)

    @contextmanager
    def pages_held_back(self) -> Iterator[None]:
        self.urgent_requests += 1
        try:
            yield
        finally:
            self.urgent_requests -= 1

    def note_answer(self, latency: float) -> None:
        self.failing.clear()
        self.refuses_only_some = False
        self.best_latency = min(self.best_latency, latency)
        if latency > max(_SLOW_SECONDS, _SLOW_FACTOR * self.best_latency):
            self._narrow_window(0.75)
            # A host that is slow for good must not be punished for one quick answer.
            self.best_latency = max(self.best_latency * 1.25, 0.05)
        else:
            self.window = min(self.limit, self.window + 1 / math.sqrt(self.window))
            self.extra_gap = self.extra_gap * 0.8 if self.extra_gap > 0.02 else 0.0

    def note_trouble(self) -> None:
        self._narrow_window(0.5)

    def note_that_only_some_are_refused(self) -> None:
        self.refuses_only_some = True
        self.extra_gap = 0.0

    def back_off(self, now: float, wait: float) -> None:
        """The host has asked us to wait."""
        if wait > LONGEST_WAIT_SECONDS:
            self.given_up = f"it asks for a wait of {wait / 60:.0f} minutes (Retry-After)"
            return
        # Answers to requests that were already on their way say nothing new.
        if now >= self.paused_until and not self.refuses_only_some:
            doubled = max(_SHORTEST_EXTRA_GAP, 2 * self.extra_gap)
            self.extra_gap = min(doubled, _LONGEST_EXTRA_GAP)
        self.paused_until = max(self.paused_until, now + wait)

    def _narrow_window(self, factor: float) -> None:
        in_use = min(self.window, self.in_flight + 1)
        self.window = max(1.0, in_use * factor)


class HostLimits:
    """Every host that has been asked, by `host_key`."""

    def __init__(self, options: Options, folder_server: FolderServer | None = None) -> None:
        self._options = options
        self._folder_origin = folder_server.public_origin if folder_server else None
        self.by_key: dict[str, Host] = {}
        self.in_flight = 0

    def of(self, url: str) -> Host:
        key = host_key(url)
        if key not in self.by_key:
            limit = self._limit_for(url)
            self.by_key[key] = Host(limit=limit, delay=self._options.delay, window=limit)
        return self.by_key[key]

    def next_turn(self, url: str) -> float | None:
        """From when its host can take a queued URL. Infinite if not in this run, and None while the host is busy."""
        host = self.by_key.get(host_key(url))
        if host is None:
            return -math.inf
        if host.given_up:
            return math.inf
        if host.is_too_busy_for(url):
            return None
        return max(host.free_at, host.last_start + host.quiet_before.get(url, 0))

    def is_given_up(self, key: str) -> bool:
        return key in self.by_key and self.by_key[key].given_up is not None

    def begin_request(self, host: Host, now: float | None) -> None:
        """`now` is None for robots.txt, which is no page request and starts no delay."""
        self.in_flight += 1
        host.in_flight += 1
        if now is None:
            return
        host.last_start = now
        if host.crawl_delay > max(LONGEST_WAIT_SECONDS, host.delay):
            host.given_up = f"its robots.txt asks for {host.crawl_delay:g} s between pages (Crawl-delay)"

    def end_request(self, host: Host) -> None:
        self.in_flight -= 1
        host.in_flight -= 1

    def _limit_for(self, url: str) -> float:
        if self._options.per_host:
            return self._options.per_host
        is_local = is_loopback(host_of(url)) or origin_of(url) == self._folder_origin
        return math.inf if is_local else DEFAULT_PER_HOST
