"""What runs inside an actor: the same loader as on one machine, with its own browser."""

import asyncio
import os
import pickle
import pkgutil
from contextlib import AsyncExitStack, suppress

from msgspec import msgpack

from render_crawler._browser.background_tasks import BackgroundTasks
from render_crawler._cluster.log_forwarding import capture_log_lines
from render_crawler._cluster.messages import Assignment, ClusterSetup, ErrorMessage, LogLine, WorkerReport
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.errors import CrawlError
from render_crawler._model.loading import Failure, Loader

_LONGEST_REPORT_GAP_SECONDS = 1
_assignment_decoder = msgpack.Decoder(Assignment)


class Worker:
    """Loads the pages that it is assigned, and collects all that the coordinator must know in its next report."""

    def __init__(self) -> None:
        self._next_report = WorkerReport()
        self._report_is_due = asyncio.Event()
        self._tasks = BackgroundTasks()
        self._cleanup = AsyncExitStack()

    async def start(self, setup: ClusterSetup, cores: int) -> ErrorMessage | None:
        try:
            await self._tasks.start(self._start_loader(setup, cores))
        except CrawlError as error:
            return ErrorMessage.of(error)
        # The coordinator waits for the first report to learn the capacity.
        self._report_is_due.set()
        return None

    def assign(self, encoded_assignments: list[bytes]) -> None:
        """Each job begins at once, so that the gaps that the coordinator left between them reach the site."""
        for encoded in encoded_assignments:
            assignment = _assignment_decoder.decode(encoded)
            self._tasks.start(self._load(assignment))

    async def report(self) -> bytes:
        """Waits for a result, but not for long: a report also shows that the worker is alive."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_REPORT_GAP_SECONDS):
                await self._report_is_due.wait()
        self._report_is_due.clear()
        report = self._next_report
        self._next_report = WorkerReport()
        report.capacity = self._loader.capacity
        return msgpack.encode(report)

    async def close(self) -> None:
        self._tasks.cancel()
        await asyncio.gather(*self._tasks.running, return_exceptions=True)
        await self._cleanup.aclose()

    async def _start_loader(self, setup: ClusterSetup, cores: int) -> None:
        # First, because a loader may look at the level as it starts.
        capture_log_lines(setup.log_level, self._add_log_line)
        if setup.working_folder:
            os.chdir(setup.working_folder)
        settings = pickle.loads(setup.pickled_settings)
        fetcher = Fetcher(settings, self._add_notice)
        self._cleanup.push_async_callback(fetcher.close)
        loader_class = pkgutil.resolve_name(setup.renderer)
        self._loader: Loader = await loader_class.start(settings, fetcher, self._add_notice, cores=cores)
        self._cleanup.push_async_callback(self._loader.close)

    async def _load(self, assignment: Assignment) -> None:
        try:
            result = await self._loader.load(assignment.job)
        except Exception as error:
            self._next_report.error = ErrorMessage.of(error)
        else:
            if isinstance(result, Failure):
                self._next_report.failures[assignment.job_id] = result
            else:
                self._next_report.snapshots[assignment.job_id] = result
        self._report_is_due.set()

    def _add_notice(self, text: str) -> None:
        self._next_report.notices.append(text)

    def _add_log_line(self, line: LogLine) -> None:
        self._next_report.log_lines.append(line)
