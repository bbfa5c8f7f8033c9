"""How fast each host may be asked. Time is an argument."""

import math
from dataclasses import dataclass, field

from render_crawler._model.limits import LONGEST_WAIT_SECONDS
from render_crawler._model.options import Options
from render_crawler._urls.addresses import is_loopback
from render_crawler._urls.parts import host_of, origin_of

PER_HOST = 4
LONGEST_EXTRA_GAP = 10.0
# An answer is slow when it takes over a second and several times the host's best.
SLOW_SECONDS, SLOW_FACTOR = 1.0, 4


def host_key(url: str) -> str:
    """Host and port: http and https on their usual ports are one host."""
    return origin_of(url).partition("://")[2]


@dataclass
class Host:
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
    # Errands, such as reading robots.txt, that go before any page.
    errands: int = 0
    # The URLs that have met trouble since the last good answer.
    failing: set[str] = field(default_factory=set)
    last_good: str | None = None
    outages: int = 0
    # Why the host is left for the next run.
    given_up: str | None = None

    @property
    def free_at(self) -> float:
        return max(self.paused_until, self.last_start + max(self.delay, self.crawl_delay, self.extra_gap))

    def has_room(self, now: float) -> bool:
        return self.in_flight + 1 <= self.window and self.free_at <= now

    def answered(self, latency: float) -> None:
        self.failing.clear()
        self.best_latency = min(self.best_latency, latency)
        if latency > max(SLOW_SECONDS, SLOW_FACTOR * self.best_latency):
            self._narrow(0.75)
            # A host that is slow for good must not be punished for one quick answer.
            self.best_latency = max(self.best_latency * 1.25, 0.05)
        else:
            self.window = min(self.limit, self.window + 1 / self.window**0.5)
            self.extra_gap = self.extra_gap * 0.8 if self.extra_gap > 0.02 else 0.0

    def struggled(self) -> None:
        self._narrow(0.5)

    def refused(self, now: float, wait: float) -> None:
        """The host asked us to back off."""
        if wait > LONGEST_WAIT_SECONDS:
            self.given_up = f"it asks for a wait of {wait / 60:.0f} minutes (Retry-After)"
            return
        # Answers to requests that were already on their way say nothing new.
        if now >= self.paused_until:
            self.extra_gap = min(LONGEST_EXTRA_GAP, max(0.1, 2 * self.extra_gap))
        self.paused_until = max(self.paused_until, now + wait)

    def _narrow(self, factor: float) -> None:
        self.window = max(1.0, min(self.window, self.in_flight + 1) * factor)


class HostLimits:
    def __init__(self, options: Options, local_origin: str | None = None) -> None:
        self._options, self._local_origin = options, local_origin
        self.hosts: dict[str, Host] = {}
        self.in_flight = 0

    def of(self, url: str) -> Host:
        key = host_key(url)
        if key not in self.hosts:
            local = is_loopback(host_of(url)) or origin_of(url) == self._local_origin
            limit = self._options.per_host or (math.inf if local else PER_HOST)
            self.hosts[key] = Host(limit, self._options.delay, limit)
        return self.hosts[key]

    def takes_pages(self, key: str, now: float) -> bool:
        host = self.hosts.get(key)
        return host is None or (not host.errands and not host.given_up and host.has_room(now))

    def is_given_up(self, key: str) -> bool:
        return key in self.hosts and self.hosts[key].given_up is not None

    def begin(self, host: Host, now: float | None) -> None:
        """`now` is None for robots.txt, which is no page request and starts no delay."""
        self.in_flight += 1
        host.in_flight += 1
        if now is not None:
            host.last_start = now
            if host.crawl_delay > max(LONGEST_WAIT_SECONDS, host.delay):
                host.given_up = f"its robots.txt asks for {host.crawl_delay:g} s between pages (Crawl-delay)"

    def end(self, host: Host) -> None:
        self.in_flight -= 1
        host.in_flight -= 1

    def next_free(self, keys: set[str], now: float) -> float | None:
        times = (self.hosts[key].free_at for key in keys if key in self.hosts)
        return min((time for time in times if time > now), default=None)
