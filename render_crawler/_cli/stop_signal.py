"""Ctrl-C and SIGTERM, which end every command within two seconds."""

import asyncio
import atexit
import os
import signal
import sys
import threading
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn, TypeVar

from render_crawler._cli.terminal import tell

T = TypeVar("T")

# By the shell's convention, a process that a signal stopped exits with this plus the signal's number.
_SIGNAL_EXIT_CODE = 128
# Together with the exit itself, these two stay within the two seconds that the docs promise.
_ORDERLY_STOP_SECONDS = 1.3
_LAST_WORDS_SECONDS = 0.4


@contextmanager
def exiting_at_once_on_ctrl_c() -> Iterator[None]:
    """Holds until a `StopSignal` takes over, for work that has something to close.

    A KeyboardInterrupt would still wait until stdout is read, and free a large log's index object by object.
    """
    earlier_handler = signal.getsignal(signal.SIGINT)
    # A script starts its background jobs with the signal ignored.
    if earlier_handler is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda number, frame: os._exit(_SIGNAL_EXIT_CODE + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier_handler)


class StopSignal:
    """The first signal stops the work in good order. If that takes too long, or a second comes, the process ends.

    That loses nothing: each record is in the log as soon as it is made, and the browser and all workers end with us.
    """

    def __init__(self, message: str = "Stopped.") -> None:
        """`message` tells the user that the work has stopped."""
        self._message = message
        self._number = 0
        self._is_exiting = False

    @property
    def has_arrived(self) -> bool:
        return self._number != 0

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Like `asyncio.run`, but after a signal it never returns."""

        async def until_stopped() -> T:
            self._cancel_current_task_on_arrival()
            return await work

        try:
            return asyncio.run(until_stopped())
        finally:
            if self.has_arrived:
                self._exit()

    def _cancel_current_task_on_arrival(self) -> None:
        loop = asyncio.get_running_loop()
        task = asyncio.current_task()
        assert task is not None

        def stop(number: int, frame: object) -> None:
            signal.signal(number, signal.SIG_DFL)
            if self.has_arrived:
                return
            self._number = number
            self._set_deadline(_ORDERLY_STOP_SECONDS)
            if not loop.is_closed():
                loop.call_soon_threadsafe(task.cancel)

        signal.signal(signal.SIGINT, stop)
        signal.signal(signal.SIGTERM, stop)

    def _exit(self) -> NoReturn:
        """Says that the work has stopped, and ends the process.

        Python's own way out would first wait for every thread, and free a large crawl object by object.
        """
        try:
            # The first attempt may be stuck on a terminal or a pipe that nobody reads.
            if not self._is_exiting:
                self._is_exiting = True
                self._set_deadline(_LAST_WORDS_SECONDS)
                # The deadline may have come in the middle of another message, which is a RuntimeError.
                with suppress(OSError, RuntimeError):
                    tell(self._message)
                    sys.stdout.flush()
                # Removes temporary files.
                atexit._run_exitfuncs()
        finally:
            os._exit(_SIGNAL_EXIT_CODE + self._number)

    def _set_deadline(self, seconds: float) -> None:
        if sys.platform == "win32":
            threading.Timer(seconds, self._exit).start()
            return
        # Unlike a thread, a signal also gets through while a regular expression is being matched.
        signal.signal(signal.SIGALRM, lambda number, frame: self._exit())
        signal.setitimer(signal.ITIMER_REAL, seconds)
