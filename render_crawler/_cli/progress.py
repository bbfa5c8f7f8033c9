"""What a person sees while a crawl runs: one live line on a terminal, and an occasional plain one elsewhere."""

import asyncio
import shutil
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from render_crawler._analysis.wording import counted
from render_crawler._cli.output import write_lines
from render_crawler._cli.streams import ReaderGoneError, stdout_is_broken
from render_crawler._cli.terminal import can_redraw_line, redraw_line, tell
from render_crawler._model.enums import Outcome, UrlState
from render_crawler._model.options import Options
from render_crawler._model.records import Checked, Page, Record, Skipped
from render_crawler._output.escaping import as_json

_LIVE_LINE_SECONDS = 0.2
_PLAIN_LINE_SECONDS = 10.0
_PLAIN_LINE_LENGTH = 200


class Progress:
    """The crawl's listener on the command line. With `streaming`, it also copies each record to stdout."""

    wants_more = True

    def __init__(self, options: Options, *, streaming: bool) -> None:
        self._options = options
        self._streaming = streaming
        records_fill_the_terminal = streaming and sys.stdout.isatty()
        self._has_live_line = can_redraw_line() and not records_fill_the_terminal and not options.quiet
        self._last_url = ""
        self._began = time.perf_counter()
        self._pages_in_this_run = 0
        self._checked_count = 0

    def recorded(self, records: Sequence[Record]) -> None:
        if self._streaming:
            self._stream(records)
        for record in records:
            if isinstance(record, Page):
                self._see_page(record)
            elif isinstance(record, Checked):
                self._checked_count += 1
                self._last_url = record.target
            elif isinstance(record, Skipped) and self._options.verbose:
                self.notice(f"  - {'skipped':10} {record.url} ({record.detail})")

    def notice(self, text: str) -> None:
        if not self._options.quiet:
            self._clear_live_line()
            tell(text)

    @asynccontextmanager
    async def showing(self, counts: Counter[UrlState]) -> AsyncIterator[None]:
        self._began = time.perf_counter()
        updating = asyncio.create_task(self._keep_updating(counts))
        try:
            yield
        finally:
            updating.cancel()
            self._clear_live_line()

    def pace_so_far(self) -> str:
        pages = counted(self._pages_in_this_run, "page")
        seconds = time.perf_counter() - self._began
        return f"This run: {pages} in {seconds:.1f} s ({self._pages_per_second():.1f} pages/s)."

    def _stream(self, records: Sequence[Record]) -> None:
        # The run's last record comes while it is being stopped for this, and must not hide the first reason.
        if stdout_is_broken():
            return
        write_lines(map(as_json, records))
        if stdout_is_broken():
            raise ReaderGoneError

    def _see_page(self, page: Page) -> None:
        self._last_url = page.url
        if page.outcome == Outcome.OK:
            self._pages_in_this_run += 1
        if self._options.verbose:
            self.notice(f"{page.status or '-':>3} {page.error or page.outcome:10} {page.url}")

    async def _keep_updating(self, counts: Counter[UrlState]) -> None:
        while not self._options.quiet:
            if self._has_live_line:
                await asyncio.sleep(_LIVE_LINE_SECONDS)
                width = shutil.get_terminal_size().columns - 1
                redraw_line(self._line(counts)[:width])
            else:
                await asyncio.sleep(_PLAIN_LINE_SECONDS)
                tell(self._line(counts)[:_PLAIN_LINE_LENGTH])

    def _line(self, counts: Counter[UrlState]) -> str:
        if self._checked_count:
            return f"--check: {self._checked_count:,} done  {self._last_url}"
        done = f"{counts[UrlState.OK]:,}"
        if self._options.max_pages:
            done += f"/{self._options.max_pages:,}"
        return (
            f"{done} done, {counts[UrlState.QUEUED]:,} queued, {counts[UrlState.FAILED]:,} failed, "
            f"{self._pages_per_second():.1f} pages/s  {self._last_url}"
        )

    def _pages_per_second(self) -> float:
        return self._pages_in_this_run / (time.perf_counter() - self._began)

    def _clear_live_line(self) -> None:
        if self._has_live_line:
            redraw_line()


class PrerenderProgress(Progress):
    """Shows the crawl of the build, and then the proof."""

    def __init__(self, options: Options) -> None:
        super().__init__(options, streaming=False)
        self._proof_line = ""
        self._files_done = 0

    def file_is_done(self, file_count: int) -> None:
        self._files_done += 1
        self._proof_line = f"Proving: {self._files_done:,} of {counted(file_count, 'file')}"

    def _line(self, counts: Counter[UrlState]) -> str:
        return self._proof_line or f"Crawling: {counted(self._pages_in_this_run, 'page')}  {self._last_url}"
