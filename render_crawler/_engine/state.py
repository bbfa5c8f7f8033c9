"""What every step of a run shares, and the one way in which any of them changes it."""

import asyncio
import base64
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from render_crawler._frontier.frontier import Frontier
from render_crawler._frontier.host_limits import Host
from render_crawler._frontier.shortcuts import Shortcuts
from render_crawler._http.fetcher import Fetcher
from render_crawler._log.writer import Log
from render_crawler._model.listener import CrawlListener
from render_crawler._model.loading import Job, Loader
from render_crawler._model.records import Record
from render_crawler._model.settings import Settings
from render_crawler._urls.parts import origin_of
from render_crawler._urls.scope import same_site

_TURN_POLL_SECONDS = 0.02


def timestamp() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class Run:
    def __init__(self, settings: Settings, log: Log, client: Fetcher, loader: Loader, observer: CrawlListener) -> None:
        self.settings, self.options = settings, settings.options
        self.log, self.client, self.loader, self.observer = log, client, loader, observer
        self.frontier = Frontier(settings)
        self.shortcuts = Shortcuts(settings.options)
        self.pace = client.hosts
        self.tasks: set[asyncio.Task[None]] = set()
        # How long waiting pages were held up by their `host`'s limits, and by the `loader`'s.
        self.seconds_held_by = {"host": 0.0, "loader": 0.0}
        self._changed = asyncio.Event()
        self._error: BaseException | None = None
        self._secrets: tuple[int, dict[str, dict[str, str]]] = 0, {}

    def record(self, records: Sequence[Record]) -> None:
        # Log first, so that we never act on something a resumed crawl would not know.
        for record, offset in zip(records, self.log.append(records), strict=True):
            self.frontier.apply(record, offset)
        self.observer.recorded(records)

    def spawn(self, step: Coroutine[Any, Any, None], then: Callable[[], None] | None = None) -> asyncio.Task[None]:
        """The run lasts while any such task does, and ends with the first error in one."""

        def done(task: asyncio.Task[None]) -> None:
            self.tasks.discard(task)
            if not task.cancelled():
                self._error = task.exception() or self._error
            if then:
                then()
            self.wake()

        task = asyncio.create_task(step)
        self.tasks.add(task)
        task.add_done_callback(done)
        return task

    def wake(self) -> None:
        self._changed.set()

    async def until_woken(self, seconds: float) -> None:
        timer = asyncio.get_running_loop().call_later(seconds, self.wake)
        try:
            await self._changed.wait()
        finally:
            timer.cancel()
        self._changed.clear()
        if self._error:
            raise self._error

    async def cancel_tasks(self) -> None:
        for task in self.tasks:
            task.cancel()
        await asyncio.gather(*self.tasks, return_exceptions=True)

    @asynccontextmanager
    async def turn(self, host: Host) -> AsyncIterator[None]:
        """A place for a request that is not a queued page, under the same limits and ahead of those pages."""
        host.urgent_requests += 1
        try:
            while not host.has_room(time.monotonic()):
                await asyncio.sleep(_TURN_POLL_SECONDS)
        finally:
            host.urgent_requests -= 1
        self.pace.begin_request(host, time.monotonic())
        self.wake()
        try:
            yield
        finally:
            self.pace.end_request(host)

    def job(self, url: str, robots: str, **more: Any) -> Job:
        return Job(
            url=url,
            robots_rules=robots,
            scope_folders=self.frontier.scope.folders_of(url),
            secrets=self.secrets(),
            **more,
        )

    def secrets(self) -> dict[str, dict[str, str]]:
        """The headers for each start origin. They move with it to https or www, and nowhere else."""
        origins = self.frontier.scope.origins
        if self.settings.signed_in and self._secrets[0] != len(origins):
            given = {origin_of(seed) for seed in self.settings.seeds}
            sources = {o: o if o in given else next((g for g in given if _may_move(g, o)), None) for o in origins}
            self._secrets = len(origins), {o: self._headers(source) for o, source in sources.items() if source}
        return self._secrets[1]

    def _headers(self, origin: str) -> dict[str, str]:
        pairs = (line.partition(":") for line in self.options.header)
        headers = {name.strip().title(): value.strip() for name, _, value in pairs}
        with suppress(KeyError):
            user, _, password = self.settings.logins[origin].partition(":")
            headers.setdefault("Authorization", "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode())
        return headers


def _may_move(given: str, origin: str) -> bool:
    return same_site(given, origin) and (origin.startswith("https:") or given.startswith("http:"))
