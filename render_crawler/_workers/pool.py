"""Runs calls in worker processes, each within a limit of time and of memory."""

import asyncio
import pickle
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from typing import TypeVar

from render_crawler._model.enums import LoadError
from render_crawler._model.limits import PARSING_MEMORY_BYTES
from render_crawler._model.loading import Failure, Fault, shortage
from render_crawler._workers.worker import Worker

T = TypeVar("T")

# Calls take turns, which saves memory. One that takes longer than this lets the next have another.
# Starting a worker costs about half of this, and does not count.
_TURN_SECONDS = 1.0
_MOST_WORKERS = 4
_MOST_IDLE_WORKERS = 2
# A process seldom gives memory back, so one that a huge page has grown past this is replaced.
_MOST_IDLE_BYTES = 256 * 1024 * 1024
_CHECK_SECONDS = 0.1
# A page that arrived or became ready at the last moment still gets this long.
_LEAST_SECONDS = 2.0
_BYTES_PER_GB = 1024**3

_TOO_MUCH_MEMORY = Failure(
    LoadError.TOO_LARGE, f"not parsed within {PARSING_MEMORY_BYTES / _BYTES_PER_GB:g} GB of memory", Fault.PAGE
)
# The process may have been killed from outside.
_CRASHED = Failure(LoadError.CRASHED, "the process that parsed it ended", Fault.OURS)


class WorkerPool:
    """No process is started until a call needs one."""

    def __init__(self, timeout: float, quick_calls_at_once: int = 1) -> None:
        """`timeout` is the value of --timeout."""
        self._timeout = timeout
        self._idle: list[Worker] = []
        self._turn = asyncio.Semaphore(quick_calls_at_once)
        self._room = asyncio.Semaphore(_MOST_WORKERS)

    async def run(self, call: Callable[[], T], seconds: float | None = None) -> T | Failure:
        """`call` and its result must be picklable. Cancelling kills the worker.

        `seconds` is what is left of the timeout, if not all. The wait for a worker does not count against it.
        """
        seconds = self._timeout if seconds is None else min(self._timeout, max(seconds, _LEAST_SECONDS))
        async with self._room, self._taking_turns() as end_turn:
            answer = await self._answer_to(pickle.dumps(call), seconds, end_turn)
        if isinstance(answer, Failure):
            return answer
        result: T
        result, error = pickle.loads(answer)
        if isinstance(error, MemoryError):
            return shortage("memory")
        if error:
            raise error
        return result

    def close(self) -> None:
        """Calls that are under way must have been cancelled."""
        while self._idle:
            self._idle.pop().stop()

    @asynccontextmanager
    async def _taking_turns(self) -> AsyncIterator[Callable[[], None]]:
        """Gives a function that ends the turn early."""
        await self._turn.acquire()
        with ExitStack() as turn:
            turn.callback(self._turn.release)
            yield turn.close

    async def _answer_to(self, pickled_call: bytes, seconds: float, end_turn: Callable[[], None]) -> bytes | Failure:
        worker = self._idle.pop() if self._idle else Worker()
        answer = worker.call(pickled_call)
        is_worth_keeping = False
        try:
            is_quick = await _arrives_soon(answer)
            while not answer.done():
                if failure := self._broken_limit(worker, seconds):
                    return failure
                if worker.seconds_in_call > _TURN_SECONDS:
                    end_turn()
                await _arrives_soon(answer)
            content = answer.result()
            if content is None:
                return _CRASHED
            is_worth_keeping = is_quick or worker.memory_bytes() <= _MOST_IDLE_BYTES
            return content
        finally:
            answer.cancel()
            if is_worth_keeping and len(self._idle) < _MOST_IDLE_WORKERS:
                self._idle.append(worker)
            else:
                worker.stop()

    def _broken_limit(self, worker: Worker, seconds: float) -> Failure | None:
        if worker.memory_bytes() > PARSING_MEMORY_BYTES:
            return _TOO_MUCH_MEMORY
        if worker.seconds_in_call > seconds:
            return Failure(LoadError.TIMEOUT, f"not parsed within {self._timeout:g} s (--timeout)", Fault.PAGE)
        return None


async def _arrives_soon(answer: asyncio.Future[bytes | None]) -> bool:
    await asyncio.wait([answer], timeout=_CHECK_SECONDS)
    return answer.done()
