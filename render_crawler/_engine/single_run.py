"""Opens one run of a crawl, on a log that is never set aside, for a caller that brings the loader."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from render_crawler._engine.crawl import Crawl
from render_crawler._engine.crawl_settings import settings_for
from render_crawler._engine.loaders import start_local_loader
from render_crawler._engine.tasks import Tasks
from render_crawler._http.fetcher import Fetcher
from render_crawler._inputs.request import CrawlRequest
from render_crawler._log.writer import Log
from render_crawler._model.listener import CrawlListener, Notify
from render_crawler._model.loading import Loader
from render_crawler._model.settings import Settings
from render_crawler._workers.pool import WorkerPool


@dataclass(frozen=True)
class Service:
    """What differs where one process makes many runs, for addresses that its user has not chosen."""

    # Holds even if the start URL is private itself.
    refuse_private: bool
    # Takes the place of the run's own, which would be slow to start.
    workers: WorkerPool
    # For the files of runs.
    folder: Path


@dataclass(frozen=True)
class SingleRun:
    """`settings` and `fetcher` are for starting a loader."""

    settings: Settings
    fetcher: Fetcher
    notify: Notify
    _tasks: Tasks
    _log_path: Path

    async def start_loader(self) -> Loader:
        """The one for the mode, on this machine. The caller closes it."""
        return await start_local_loader(self.settings, self.fetcher, self.notify)

    async def crawl(self, loader: Loader, listener: CrawlListener) -> bool:
        """Begins the log, or continues it. False if there is nothing left to do. Call it once."""
        with Log(self._log_path) as log:
            crawl = Crawl(self.settings, log, self.fetcher, loader, self._tasks, listener)
            has_work_left = await crawl.prepare_to_continue()
            if has_work_left:
                await crawl.run()
            return has_work_left


@asynccontextmanager
async def open_single_run(
    request: CrawlRequest, log_path: Path, notify: Notify, service: Service | None = None
) -> AsyncIterator[SingleRun]:
    async with settings_for(request, log_path) as settings:
        if service:
            settings = replace(settings, refuse_private=service.refuse_private)
        tasks = Tasks()
        fetcher = Fetcher(settings, notify, on_room=tasks.wake)
        if service:
            fetcher.workers = service.workers
        try:
            yield SingleRun(settings, fetcher, notify, tasks, log_path)
        finally:
            await fetcher.close()
