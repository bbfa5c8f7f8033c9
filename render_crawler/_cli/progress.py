"""What a person sees while a crawl runs: one live line on a terminal, and an occasional plain one elsewhere."""

import asyncio
import os
import shutil
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from render_crawler._cli.terminal import printable, tell
from render_crawler._log.writer import encode
from render_crawler._model.options import Options
from render_crawler._model.records import Page, Record, Skipped

_LIVE_SECONDS = 0.2
_PLAIN_SECONDS = 10.0
_CLEAR_LINE = "\r\x1b[K"


class Progress:
    wants_more = True

    def __init__(self, options: Options, *, streaming: bool) -> None:
        self._options, self._streaming = options, streaming
        shares_terminal = streaming and sys.stdout.isatty()
        self._live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb" and not shares_terminal
        self._current = ""
        self.began = time.monotonic()
        self.pages = 0

    def recorded(self, records: Sequence[Record]) -> None:
        if self._streaming:
            sys.stdout.buffer.write(b"".join(map(encode, records)))
            sys.stdout.buffer.flush()
        for record in records:
            if isinstance(record, Page):
                self._current = record.url
                self.pages += record.outcome == "ok"
                if self._options.verbose:
                    self.notice(f"{record.status or '-':>3} {record.error or record.outcome:10} {record.url}")
            elif self._options.verbose and isinstance(record, Skipped):
                self.notice(f"  - {'skipped':10} {record.url} ({record.detail})")

    def notice(self, text: str) -> None:
        if not self._options.quiet:
            self._clear()
            tell(text)

    @asynccontextmanager
    async def showing(self, counts: Counter[str]) -> AsyncIterator[None]:
        self.began = time.monotonic()
        ticking = asyncio.create_task(self._tick(counts))
        try:
            yield
        finally:
            ticking.cancel()
            self._clear()

    async def _tick(self, counts: Counter[str]) -> None:
        while not self._options.quiet:
            await asyncio.sleep(_LIVE_SECONDS if self._live else _PLAIN_SECONDS)
            limit = f"/{self._options.max_pages:,}" if self._options.max_pages else ""
            line = (
                f"{counts['ok']:,}{limit} done, {counts['queued']:,} queued, {counts['failed']:,} failed, "
                f"{self.pages / (time.monotonic() - self.began):.1f} pages/s  {self._current}"
            )
            if self._live:
                sys.stderr.write(_CLEAR_LINE + printable(line)[: shutil.get_terminal_size().columns - 1])
                sys.stderr.flush()
            else:
                tell(line[:200])

    def _clear(self) -> None:
        if self._live and not self._options.quiet:
            sys.stderr.write(_CLEAR_LINE)
