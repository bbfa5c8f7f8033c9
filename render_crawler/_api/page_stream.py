"""Runs a crawl for a Python caller, and yields its good pages as they are recorded."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Sequence

import msgspec

from render_crawler._inputs.request import CrawlRequest
from render_crawler._model.enums import Outcome
from render_crawler._model.records import Page, Record

# The crawl pauses when this many pages wait for a slow caller.
_PAGES_AHEAD = 4


class _PageBuffer:
    """Listens to the crawl, and holds the pages that the caller has yet to take."""

    def __init__(self) -> None:
        self.pages: deque[Page] = deque()
        self.changed = asyncio.Event()

    @property
    def wants_more(self) -> bool:
        return len(self.pages) < _PAGES_AHEAD

    def recorded(self, records: Sequence[Record]) -> None:
        for record in records:
            if isinstance(record, Page) and record.outcome == Outcome.OK:
                self.pages.append(_as_read_from_the_log(record))
                self.changed.set()

    def notice(self, text: str) -> None:
        """The library prints nothing."""


async def stream_pages(request: CrawlRequest) -> AsyncGenerator[Page, None]:
    # Imported late, so that reading a log does not load the HTTP client.
    from render_crawler._engine.setup import open_crawl

    buffer = _PageBuffer()
    async with open_crawl(request, request.options.output, buffer) as crawl:
        running = asyncio.create_task(crawl.run())
        running.add_done_callback(lambda _: buffer.changed.set())
        try:
            while buffer.pages or not running.done():
                if buffer.pages:
                    yield buffer.pages.popleft()
                    crawl.wake()
                else:
                    buffer.changed.clear()
                    await buffer.changed.wait()
            # Raises the crawl's error, if it ended with one.
            running.result()
        finally:
            running.cancel()
            await asyncio.gather(running, return_exceptions=True)


def _as_read_from_the_log(page: Page) -> Page:
    """With plain text in place of our enums, which are not public."""
    return msgspec.json.decode(msgspec.json.encode(page), type=Page)
