"""Runs the work of tool calls, and holds the processes that stay warm between them."""

import asyncio
import gc
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, TypeVar

from render_crawler._browser.process.kept_browsers import KeptBrowsers
from render_crawler._engine.single_run import Service
from render_crawler._model.listener import Notify
from render_crawler._model.options import Options
from render_crawler._workers.pool import WorkerPool

T = TypeVar("T")

# Each takes at least a tab. Further calls wait.
_CALLS_AT_ONCE = 4
# By then the answer has been sent.
_SECONDS_UNTIL_COLLECTING = 1.0


class Calls:
    def __init__(self, folder: Path, notify: Notify, *, allow_private: bool) -> None:
        self._workers = _KeptWorkers(Options().timeout)
        self.service = Service(refuse_private=not allow_private, workers=self._workers, folder=folder)
        self._browsers = KeptBrowsers(notify)
        self._room = asyncio.Semaphore(_CALLS_AT_ONCE)
        self._running: set[asyncio.Task[Any]] = set()

    async def run(self, work: Callable[[], Awaitable[T]]) -> T:
        """Cancelling this cancels the work.

        The SDK cancels a call again at each `await`, which would keep the work from closing its tabs and connections.
        So the work has a task of its own, which is cancelled once.
        """
        task = asyncio.create_task(self._run_when_there_is_room(work))
        self._running.add(task)
        task.add_done_callback(self._note_end)
        try:
            return await asyncio.shield(task)
        finally:
            task.cancel()

    async def aclose(self) -> None:
        """The calls must have been cancelled."""
        await asyncio.gather(*self._running, return_exceptions=True)
        self._workers.stop()
        await self._browsers.close()

    def _note_end(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        # A run leaves whole pages in reference cycles, and Python collects by the number of objects, not their size.
        asyncio.get_running_loop().call_later(_SECONDS_UNTIL_COLLECTING, gc.collect)

    async def _run_when_there_is_room(self, work: Callable[[], Awaitable[T]]) -> T:
        async with self._room:
            with self._browsers.in_use():
                return await work()


class _KeptWorkers(WorkerPool):
    def close(self) -> None:
        """Each run calls this as it ends, but the workers are for the next one too."""

    def stop(self) -> None:
        super().close()
