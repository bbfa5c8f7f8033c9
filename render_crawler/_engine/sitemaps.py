"""Queues what sitemaps list: those that are start URLs, and with --sitemaps those of the start sites."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import aclosing

from render_crawler._engine.page_writer import PageWriter
from render_crawler._engine.recorder import Recorder
from render_crawler._engine.tasks import Tasks
from render_crawler._engine.unread_sitemaps import UnreadSitemaps
from render_crawler._frontier.admission import Admission
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.host_limits import HostLimits
from render_crawler._frontier.state import CrawlState
from render_crawler._http.sitemap_reader import ListedPage, SitemapReader
from render_crawler._model.enums import UrlState
from render_crawler._model.loading import Secrets
from render_crawler._model.options import Options
from render_crawler._model.records import Listed
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import folder_that_holds, origin_of

# Linked pages wait this long for the sitemaps, so that they get their `lastmod` before they are loaded.
_HOLD_SECONDS = 10.0
# Other tasks get a turn after this many URLs.
_BATCH = 2_000

# Each URL, as the crawl spells it, with its `lastmod`.
_Listed = dict[str, str | None]


class Sitemaps:
    def __init__(
        self,
        *,
        options: Options,
        reader: SitemapReader,
        state: CrawlState,
        hosts: HostLimits,
        admission: Admission,
        secrets: Callable[[], Secrets],
        recorder: Recorder,
        writer: PageWriter,
        tasks: Tasks,
    ) -> None:
        self._identity = Identity(options.drop_param, options.keep_param)
        self._max_pages = options.max_pages or math.inf
        self._reader = reader
        self._frontier = state.frontier
        self._start_sitemaps = state.start_sitemaps.urls
        self._hosts = hosts
        self._admission = admission
        self._secrets = secrets
        self._recorder = recorder
        self._writer = writer
        self._tasks = tasks
        self.unread = UnreadSitemaps(self._identity, reader, state.frontier, admission, recorder)
        self._sites_are_due = options.sitemaps
        self._is_reading = False
        self._has_recorded_hreflang = False
        self._hold_until = math.inf if options.sitemaps else 0.0
        self._start_sitemaps_taken = 0
        # For each start URL that was read as a sitemap: the first page that it lists, if any.
        self.first_pages: dict[str, str | None] = {}

    def holds_back(self, entry: Entry, now: float) -> bool:
        return now < self._hold_until and entry.url not in self._frontier.scope.starts

    def start_when_due(self) -> None:
        """The sites' own sitemaps wait for the start URLs, which take the scope wherever they lead."""
        if self._is_reading:
            return
        if self._start_sitemaps_taken < len(self._start_sitemaps):
            if not self._start_sitemaps_taken:
                self._hold_until = time.monotonic() + _HOLD_SECONDS
            self._is_reading = True
            self._tasks.spawn(self._read_start_sitemaps())
        elif self._sites_are_due and not any(map(self._is_waiting, self._frontier.scope.starts)):
            self._sites_are_due = False
            self._is_reading = True
            self._hold_until = time.monotonic() + _HOLD_SECONDS
            self._tasks.spawn(self._queue_from_sites())

    async def read_remaining(self) -> None:
        """The page limit can leave sitemaps unread, and the crawl is not finished if they list more pages."""
        await self._read_start_sitemaps()
        if self._sites_are_due and not self._frontier.counts[UrlState.QUEUED]:
            self._sites_are_due = False
            await self._queue_from_sites()

    async def _read_start_sitemaps(self) -> None:
        """Those that this run has not read yet."""
        while self._start_sitemaps_taken < len(self._start_sitemaps) and not self._has_stopped_at_page_limit():
            self._start_sitemaps_taken += 1
            await self._queue_from_start_sitemap(self._start_sitemaps[self._start_sitemaps_taken - 1])
        self._end_reading()

    def _is_waiting(self, url: str) -> bool:
        entry = self._frontier.entries.get(url)
        return entry is not None and entry.state is UrlState.QUEUED and not self._hosts.of(url).given_up

    async def _queue_from_sites(self) -> None:
        start_folders = list(self._frontier.scope.start_folders.values())
        async for pages in self._reader.pages_of_sites(start_folders, self._secrets(), self.unread.report):
            await self._queue(await self._as_listed(pages))
        self._end_reading()

    async def _queue_from_start_sitemap(self, url: str) -> None:
        self.first_pages.setdefault(url, None)
        async with aclosing(self._reader.pages_of(url, self._secrets(), self.unread.try_as_page)) as files:
            async for pages in files:
                listed = await self._as_listed(pages)
                self.first_pages[url] = self.first_pages[url] or next(iter(listed))
                self._take_scope_along(url, listed)
                self._retry_if_all_failed(listed)
                await self._queue(listed)
                if self._has_stopped_at_page_limit():
                    return

    def _end_reading(self) -> None:
        self._is_reading = False
        self._hold_until = math.inf if self._sites_are_due else 0.0

    def _has_stopped_at_page_limit(self) -> bool:
        """With URLs left in the queue, the next run continues this one, and reads the sitemaps again."""
        counts = self._frontier.counts
        return counts[UrlState.OK] >= self._max_pages and counts[UrlState.QUEUED] > 0

    def _take_scope_along(self, sitemap_url: str, listed: _Listed) -> None:
        """As a redirect does: to each origin in the sitemap's domain whose pages would all be out of scope."""
        scope = self._frontier.scope
        by_origin: defaultdict[str, list[str]] = defaultdict(list)
        for url in listed:
            by_origin[origin_of(url)].append(url)
        for urls in by_origin.values():
            common_folder = folder_that_holds(urls)
            if not any(map(scope.holds, urls)) and scope.would_follow(sitemap_url, common_folder):
                self._writer.move_start(sitemap_url, common_folder)

    def _retry_if_all_failed(self, listed: _Listed) -> None:
        """A run that has no page to show tries its start URLs again, and these stand in for them."""
        if self._frontier.counts[UrlState.OK]:
            return
        known = filter(None, map(self._frontier.entries.get, listed))
        failed = [entry for entry in known if entry.state in (UrlState.FAILED, UrlState.HTTP_ERROR)]
        self._recorder.record([self._admission.verdict(entry) for entry in failed])

    async def _as_listed(self, pages: list[ListedPage]) -> _Listed:
        listed = {}
        for start in range(0, len(pages), _BATCH):
            for url, lastmod in pages[start : start + _BATCH]:
                listed[self._identity.of(url)] = lastmod
            await asyncio.sleep(0)
        return listed

    async def _queue(self, listed: _Listed) -> None:
        if self._reader.has_seen_hreflang and not self._has_recorded_hreflang:
            self._has_recorded_hreflang = True
            self._recorder.record([Listed(pages={}, has_hreflang=True)])
        pages = list(listed.items())
        for start in range(0, len(pages), _BATCH):
            batch = pages[start : start + _BATCH]
            self._recorder.record(list(self._admission.sitemap_verdicts(batch)))
            entries = self._frontier.entries
            if found_otherwise := {url: lastmod for url, lastmod in batch if not entries[url].is_listed}:
                self._recorder.record([Listed(pages=found_otherwise)])
            await asyncio.sleep(0)
