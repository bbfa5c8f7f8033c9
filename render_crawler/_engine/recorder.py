"""The one way in which a crawl changes its state: append a record to the log, then apply it."""

import asyncio
import time
from collections.abc import Sequence

from render_crawler._frontier.entry import Entry
from render_crawler._frontier.state import CrawlState
from render_crawler._log.writer import Log
from render_crawler._model.listener import CrawlListener
from render_crawler._model.records import Page, Record

# While a log is replayed, other tasks get a turn after this many records.
_BATCH = 2_000


def timestamp() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class Recorder:
    def __init__(self, log: Log, state: CrawlState, listener: CrawlListener) -> None:
        self._log = log
        self._state = state
        self._listener = listener

    def record(self, records: Sequence[Record]) -> None:
        if not records:
            return
        # The log comes first, so that we never act on something that a resumed crawl would not know.
        offsets = self._log.append(records)
        for record, offset in zip(records, offsets, strict=True):
            self._state.apply(record, offset)
        self._listener.recorded(records)

    async def replay(self) -> None:
        """Applies what earlier runs recorded."""
        for count, (offset, record) in enumerate(self._log.replay(), start=1):
            self._state.apply(record, offset)
            if count % _BATCH == 0:
                await asyncio.sleep(0)

    def recorded_page(self, entry: Entry) -> Page:
        """The last `page` record of a URL that has been loaded."""
        record = self._log.record_at(entry.offset)
        assert isinstance(record, Page)
        return record
