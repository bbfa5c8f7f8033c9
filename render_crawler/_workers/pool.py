"""Runs calls in worker processes, each within a limit of time and of memory."""

import asyncio
import math
import pickle
import time
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from typing import TypeVar

from render_crawler._model.enums import LoadError
from render_crawler._model.limits import PARSING_MEMORY_BYTES
from render_crawler._model.loading import Failure, Fault, shortage
from render_crawler._workers.machine import usable_cores
from render_crawler._workers.worker import Worker

T = TypeVar("T")

# Calls take turns, which saves memory. One that takes longer than this lets the next have another.
# Starting a worker costs about half of this, and does not count.
_TURN_SECONDS = 1.0
# Beyond those that take turns, for the calls that have taken longer.
_SPARE_WORKERS = 2
# One event loop cannot keep more than this many busy.
_MOST_TURNS = 8
# A browser needs about this many cores to feed one worker.
_CORES_PER_TURN_BESIDE_A_BROWSER = 4
# Quick calls run on the event loop, until they have taken this long there, and this share of the time since the first.
_SECONDS_ON_THE_LOOP = 0.5
_SHARE_OF_THE_LOOP = 0.25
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

    def __init__(self, timeout: float, *, beside_browser: bool = True) -> None:
        """`timeout` is the value of --timeout."""
        cores = usable_cores()
        turns = min(_MOST_TURNS, math.ceil(cores / _CORES_PER_TURN_BESIDE_A_BROWSER if beside_browser else cores))
        self._timeout = timeout
        self._idle: list[Worker] = []
        self._most_idle = max(turns, _SPARE_WORKERS)
        self._turn = asyncio.Semaphore(turns)
        self._room = asyncio.Semaphore(self._most_idle + _SPARE_WORKERS)
        self._has_cores_to_spare = turns > 1
        self._takes_quick_calls = False
        self._first_quick_call_at: float | None = None
        self._seconds_of_quick_calls = 0.0

    async def run(self, call: Callable[[], T], seconds: float | None = None, *, is_quick: bool = False) -> T | Failure:
        """`call` and its result must be picklable. Cancelling kills the worker.

        `seconds` is what is left of the timeout, if not all. The wait for a worker does not count against it.
        A call that `is_quick` needs no limits, and gets a worker only if the event loop is what sets the pace.
        """
        if is_quick and not self._takes_quick_calls:
            return self._run_on_the_loop(call)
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

    def _run_on_the_loop(self, call: Callable[[], T]) -> T:
        began = time.monotonic()
        self._first_quick_call_at = self._first_quick_call_at or began
        result = call()
        ended = time.monotonic()
        self._seconds_of_quick_calls += ended - began
        too_long = max(_SECONDS_ON_THE_LOOP, _SHARE_OF_THE_LOOP * (ended - self._first_quick_call_at))
        self._takes_quick_calls = self._has_cores_to_spare and self._seconds_of_quick_calls > too_long
        return result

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
            if is_worth_keeping and len(self._idle) < self._most_idle:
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
