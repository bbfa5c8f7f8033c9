"""The tasks of a run, and the signal on which the crawl loop sleeps."""

import asyncio
from collections.abc import Collection, Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


class Tasks:
    """A run lasts while any of its tasks does, and ends with the first error in one."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()
        self._background: set[asyncio.Task[None]] = set()
        self._changed = asyncio.Event()
        self._error: BaseException | None = None

    @property
    def any_running(self) -> bool:
        return bool(self._running)

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._done)
        return task

    def spawn_background(self, work: Coroutine[Any, Any, None]) -> None:
        """For work that goes on until the run ends, and does not keep it from ending."""
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._done)

    def wake(self) -> None:
        self._changed.set()

    async def until_woken(self, at_most_seconds: float) -> None:
        """Raises the error of a task that has failed."""
        timer = asyncio.get_running_loop().call_later(at_most_seconds, self.wake)
        try:
            await self._changed.wait()
        finally:
            timer.cancel()
        self._changed.clear()
        if self._error:
            raise self._error

    async def cancel_all(self) -> None:
        await _cancel(self._running | self._background)

    def _done(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and task.exception():
            self._error = self._error or task.exception()
        self.wake()


async def gather_or_cancel(tasks: Collection[asyncio.Task[T]]) -> list[T]:
    """The first error ends them all, as in a task group, but is raised as it is."""
    try:
        return await asyncio.gather(*tasks)
    finally:
        await _cancel(tasks)


async def _cancel(tasks: Collection[asyncio.Task[Any]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
