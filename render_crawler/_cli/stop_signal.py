"""Ctrl-C and SIGTERM during a crawl."""

import asyncio
import atexit
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from render_crawler._cli.terminal import tell

# By the shell's convention, a process that a signal stopped exits with this plus the signal's number.
_SIGNAL_EXIT_CODE = 128
# Together with the exit itself, these two stay within the two seconds that the docs promise.
_ORDERLY_STOP_SECONDS = 1.3
_LAST_WORDS_SECONDS = 0.4


class StopSignal:
    """The first signal stops the crawl in good order. If that takes too long, or a second comes, the process ends.

    That loses nothing: each record is in the log as soon as it is made, and the browser and all workers end with us.
    """

    def __init__(self, message: str) -> None:
        """`message` tells the user that the crawl has stopped."""
        self._message = message
        self._number = 0
        self._is_exiting = False

    @property
    def has_arrived(self) -> bool:
        return self._number != 0

    def cancel_current_task_on_arrival(self) -> None:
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

    def exit(self) -> NoReturn:
        """Says that the crawl has stopped, and ends the process.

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
            threading.Timer(seconds, self.exit).start()
            return
        # Unlike a thread, a signal also gets through while a regular expression is being matched.
        signal.signal(signal.SIGALRM, lambda number, frame: self.exit())
        signal.setitimer(signal.ITIMER_REAL, seconds)
