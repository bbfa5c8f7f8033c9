"""Queues what the start sites' sitemaps list."""

import asyncio
import math
import time
from collections.abc import Callable

from render_crawler._engine.recorder import Recorder
from render_crawler._engine.tasks import Tasks
from render_crawler._frontier.admission import Admission
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.frontier import Frontier
from render_crawler._frontier.host_limits import HostLimits
from render_crawler._http.sitemap_reader import ListedPage, SitemapReader
from render_crawler._model.enums import UrlState
from render_crawler._model.loading import Secrets
from render_crawler._model.options import Options
from render_crawler._urls.identity import Identity

# Linked pages wait this long for the sitemaps, so that they get their `lastmod` before they are loaded.
_HOLD_SECONDS = 10.0
# Other tasks get a turn after this many URLs.
_BATCH = 2_000


class Sitemaps:
    def __init__(
        self,
        options: Options,
        reader: SitemapReader,
        frontier: Frontier,
        hosts: HostLimits,
        admission: Admission,
        secrets: Callable[[], Secrets],
        recorder: Recorder,
        tasks: Tasks,
    ) -> None:
        self._identity = Identity(options.drop_param, options.keep_param)
        self._reader = reader
        self._frontier = frontier
        self._hosts = hosts
        self._admission = admission
        self._secrets = secrets
        self._recorder = recorder
        self._tasks = tasks
        self._still_to_start = options.sitemaps
        self._hold_until = math.inf if options.sitemaps else 0.0

    def holds_back(self, entry: Entry, now: float) -> bool:
        return now < self._hold_until and entry.url not in self._frontier.scope.starts

    def start_when_due(self) -> None:
        """That is once the start URLs are loaded, and so have taken the scope wherever they redirect."""
        if self._still_to_start and not any(map(self._is_waiting, self._frontier.scope.starts)):
            self._still_to_start = False
            self._hold_until = time.monotonic() + _HOLD_SECONDS
            self._tasks.spawn(self._queue_all())

    def _is_waiting(self, url: str) -> bool:
        entry = self._frontier.entries.get(url)
        return entry is not None and entry.state is UrlState.QUEUED and not self._hosts.of(url).given_up

    async def _queue_all(self) -> None:
        start_folders = list(self._frontier.scope.start_folders.values())
        async for pages in self._reader.pages_of_sites(start_folders, self._secrets()):
            await self._queue(pages)
        self._hold_until = 0.0

    async def _queue(self, pages: list[ListedPage]) -> None:
        lastmod_by_url = {self._identity.of(url): lastmod for url, lastmod in pages}
        listed = list(lastmod_by_url.items())
        for start in range(0, len(listed), _BATCH):
            batch = listed[start : start + _BATCH]
            self._recorder.record(list(self._admission.sitemap_verdicts(batch)))
            await asyncio.sleep(0)
