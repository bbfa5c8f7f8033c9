"""Runs a crawl for a Python caller, and hands over its good pages one at a time."""

from __future__ import annotations

import asyncio
import concurrent.futures
import os
from collections import deque
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from typing import TYPE_CHECKING

import msgspec

from render_crawler._inputs.request import CrawlRequest
from render_crawler._model.enums import Outcome
from render_crawler._model.errors import CrawlError
from render_crawler._model.records import Page, Record

if TYPE_CHECKING:
    from render_crawler._engine.crawl import Crawl

# The crawl pauses when this many pages wait for a slow caller.
_PAGES_AHEAD = 4
# An earlier crawl whose event loop no longer runs never closes.
_TAKEOVER_SECONDS = 20

# The crawls of this process that have a log, by its real path.
_streams_by_log: dict[str, PageStream] = {}


class PageStream:
    """The crawl's listener. A good page is recorded only while the caller waits for one, so a resume loses none."""

    def __init__(self, request: CrawlRequest) -> None:
        self._request = request
        # Its key in `_streams_by_log`.
        self._log: str | None = None
        self._running: asyncio.Task[None] | None = None
        self._crawl: Crawl | None = None
        # At most one: the page that has been recorded, and that the caller has yet to take.
        self._untaken: deque[Page] = deque()
        self._changed = asyncio.Event()
        self._caller_is_waiting = False
        self._is_stopping = False
        # Other threads can wait for this.
        self._closed: concurrent.futures.Future[None] = concurrent.futures.Future()

    async def has_next(self) -> bool:
        """Waits for a page that `take` then gives, or for the end. Raises the error that the crawl ended with."""
        if self._is_stopping:
            raise CrawlError(f"A later crawl has taken over {self._request.options.output}. Use that one's pages.")
        if self._running is None:
            self._running = asyncio.create_task(self._run())
            self._running.add_done_callback(self._on_closed)
        elif self._crawl:
            self._crawl.demand.resume()
        self._caller_is_waiting = True
        try:
            while not self._untaken and not self._running.done():
                self._changed.clear()
                await self._changed.wait()
        finally:
            self._caller_is_waiting = False
        if not self._untaken:
            self._running.result()
        return bool(self._untaken)

    def take(self) -> Page:
        """May be called from any thread."""
        return self._untaken.popleft()

    async def aclose(self) -> None:
        self._stop()
        if self._running:
            # Unlike `await`, this lets the crawl close its browser and log even if we are cancelled meanwhile.
            await asyncio.wait([self._running])

    @property
    def wants_more(self) -> bool:
        return self._crawl is not None and self._crawl.demand.pages_waiting < _PAGES_AHEAD

    def recorded(self, records: Sequence[Record]) -> None:
        for record in records:
            if self._crawl and isinstance(record, Page) and record.outcome == Outcome.OK:
                self._crawl.demand.pause()
                self._untaken.append(_as_read_from_the_log(record))
                self._changed.set()

    def notice(self, text: str) -> None:
        """The library prints nothing."""

    async def _run(self) -> None:
        # Imported late, so that reading a log does not load the HTTP client.
        from render_crawler._engine.setup import open_crawl

        log_path = self._request.options.output
        if log_path:
            await self._take_over(os.path.realpath(log_path))
        async with open_crawl(self._request, log_path, self) as crawl:
            self._crawl = crawl
            try:
                await crawl.run()
            finally:
                self._crawl = None

    async def _take_over(self, log: str) -> None:
        """Stops an earlier crawl into this log that its caller has left. Python closes a generator late, or never."""
        earlier = _streams_by_log.get(log)
        if earlier and earlier._running and not earlier._caller_is_waiting:
            # Its event loop may have been closed.
            with suppress(RuntimeError):
                earlier._running.get_loop().call_soon_threadsafe(earlier._stop)
                await asyncio.wait([asyncio.wrap_future(earlier._closed)], timeout=_TAKEOVER_SECONDS)
        # If that one still runs, the log's lock refuses this one.
        if _streams_by_log.setdefault(log, self) is self:
            self._log = log

    def _stop(self) -> None:
        if self._is_stopping or self._running is None or self._running.done():
            return
        self._is_stopping = True
        try:
            if self._crawl:
                self._crawl.demand.pause()
                if self._untaken:
                    self._crawl.queue_again(self.take().url)
        finally:
            self._running.cancel()

    def _on_closed(self, running: asyncio.Task[None]) -> None:
        if not running.cancelled():
            # Keeps asyncio from logging an error that a caller who has left never asks for.
            running.exception()
        if self._log:
            del _streams_by_log[self._log]
        self._closed.set_result(None)
        self._changed.set()


async def stream_pages(request: CrawlRequest) -> AsyncGenerator[Page, None]:
    async with aclosing(PageStream(request)) as stream:
        while await stream.has_next():
            yield stream.take()


def _as_read_from_the_log(page: Page) -> Page:
    """With plain text in place of our enums, which are not public."""
    return msgspec.json.decode(msgspec.json.encode(page), type=Page)
