"""Takes URLs from the queue and starts their visits, as far as every limit allows."""

import logging
import math
import time
from collections.abc import Callable

from render_crawler._engine.recorder import Recorder
from render_crawler._engine.sitemaps import Sitemaps
from render_crawler._engine.tasks import Tasks
from render_crawler._engine.visit import Visitor
from render_crawler._frontier.admission import Admission
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.frontier import Frontier
from render_crawler._frontier.queue import Tier
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.enums import SkipReason, UrlState
from render_crawler._model.loading import Secrets
from render_crawler._urls.parts import origin_of

logger = logging.getLogger(__name__)

_ALL_TIERS = tuple(Tier)
_START_ORIGIN_TIERS = (Tier.START, Tier.START_ORIGINS, Tier.SITEMAP_ONLY)


class Dispatcher:
    def __init__(
        self,
        *,
        max_pages: int | None,
        frontier: Frontier,
        admission: Admission,
        fetcher: Fetcher,
        secrets: Callable[[], Secrets],
        sitemaps: Sitemaps,
        visitor: Visitor,
        recorder: Recorder,
        tasks: Tasks,
    ) -> None:
        self._max_pages = max_pages or math.inf
        self._frontier = frontier
        self._admission = admission
        self._hosts = fetcher.hosts
        self._robots = fetcher.robots
        self._secrets = secrets
        self._sitemaps = sitemaps
        self._visitor = visitor
        self._recorder = recorder
        self._tasks = tasks
        # The visits under way, each of which may yet add a page.
        self._visiting: set[Entry] = set()

    @property
    def is_at_page_limit(self) -> bool:
        """True if no new page may be requested, and no good page waits to be loaded again."""
        return not self._has_room_for_new_page and self._frontier.reloads <= self._visiting

    @property
    def _has_room_for_new_page(self) -> bool:
        """Counts the visits under way and the pages that are queued again, so that none is requested past the limit."""
        reloads = self._frontier.reloads
        new_pages_under_way = len(self._visiting) - len(self._visiting & reloads)
        return self._frontier.counts[UrlState.OK] + len(reloads) + new_pages_under_way < self._max_pages

    @property
    def has_waiting_urls(self) -> bool:
        """True if some queued URL is not being visited, though the page limit would allow it."""
        return not self.is_at_page_limit and self._frontier.counts[UrlState.QUEUED] > len(self._visiting)

    @property
    def can_start_more(self) -> bool:
        """True if some queued URL can still be visited in this run: its host has not been given up."""
        return self._some_host_has_urls_in(_ALL_TIERS if self._has_room_for_new_page else (Tier.RELOAD,))

    def dispatch(self, has_capacity: Callable[[], bool]) -> None:
        while self._robots.readable_again:
            self._judge_skipped_urls_again(self._robots.readable_again.pop())
        now = time.monotonic()
        while has_capacity() and not self.is_at_page_limit and (entry := self._next_entry(now)):
            self._dispatch(entry, now)
        if self._has_room_for_new_page:
            self._sitemaps.start_when_due()

    def next_chance(self, now: float) -> float:
        """The next moment at which a backoff or a host's delay ends. Infinite if none does."""
        moment = self._frontier.queue.next_wait_ends()
        return moment if moment > now else math.inf

    def _next_entry(self, now: float) -> Entry | None:
        place = self._frontier.queue.first(now, self._hosts.next_turn)
        if place is None:
            return None
        if place.tier is Tier.RELOAD:
            return place.entry
        if not self._has_room_for_new_page:
            return None
        if place.tier is Tier.OTHER_ORIGINS and self._start_origins_have_work():
            return None
        if self._sitemaps.holds_back(place.entry, now):
            return None
        return place.entry

    def _start_origins_have_work(self) -> bool:
        if any(self._frontier.scope.is_start_origin(entry.url) for entry in self._visiting):
            return True
        return self._some_host_has_urls_in(_START_ORIGIN_TIERS)

    def _some_host_has_urls_in(self, tiers: tuple[Tier, ...]) -> bool:
        return any(not self._hosts.is_given_up(host) for host in self._frontier.queue.hosts_in(tiers))

    def _dispatch(self, entry: Entry, now: float) -> None:
        # Judged again, because robots.txt may be newly read and a trap newly seen.
        refusal = self._admission.refusal(entry)
        needs_robots_txt = self._robots.must_read(entry.url)
        if refusal and not (refusal.reason is SkipReason.ROBOTS and needs_robots_txt):
            self._recorder.record([entry.as_skipped(refusal)])
        elif needs_robots_txt:
            self._start_reading_robots_txt(entry.url)
        else:
            self._start_visit(entry, now)

    def _start_reading_robots_txt(self, url: str) -> None:
        """The URL stays in the queue, and its host takes no page meanwhile."""
        logger.debug("%s: waiting for robots.txt", url)
        host = self._hosts.of(url)
        host.urgent_requests += 1
        self._hosts.begin_request(host, None)

        async def read() -> None:
            try:
                await self._read_robots_txt(url)
            finally:
                host.urgent_requests -= 1
                self._hosts.end_request(host)

        self._tasks.spawn(read())

    async def _read_robots_txt(self, url: str) -> None:
        if failure := await self._robots.read(url, self._secrets()):
            self._hosts.of(url).given_up = failure.detail

    def _judge_skipped_urls_again(self, origin: str) -> None:
        entries = self._frontier.entries.values()
        skipped = (entry for entry in entries if entry.skip_reason == SkipReason.ROBOTS_UNREACHABLE)
        of_origin = (entry for entry in skipped if origin_of(entry.url) == origin)
        self._recorder.record(list(self._admission.changed_verdicts(of_origin)))

    def _start_visit(self, entry: Entry, now: float) -> None:
        host = self._hosts.of(entry.url)
        if host.gap:
            logger.debug("%s: its host gets one request every %.2g s", entry.url, host.gap)
        self._hosts.begin_request(host, now)
        if entry.url in host.suspects:
            host.on_trial = entry.url
        self._frontier.begin_attempt(entry)
        self._visiting.add(entry)
        self._tasks.spawn(self._visit(entry))

    async def _visit(self, entry: Entry) -> None:
        not_before = 0.0
        try:
            if again := await self._visitor.visit(entry):
                logger.debug("%s: %s; trying again in %.1f s", entry.url, again.reason, again.after_seconds)
                if again.after_seconds:
                    not_before = time.monotonic() + again.after_seconds
        finally:
            self._visiting.remove(entry)
            self._frontier.end_attempt(entry, not_before)
