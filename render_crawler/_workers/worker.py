"""The crawl's handle on one worker process.

`multiprocessing` is of no use here. It imports the user's script again, and cannot kill one worker of a pool.
"""

import asyncio
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil

from render_crawler._model.errors import ResumableError
from render_crawler._workers import child

_QUOTED_OUTPUT_LENGTH = 200


class Worker:
    """Its pipes are served by a thread, because not every event loop on Windows can have subprocesses."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="render-crawl-worker")
        self._process: subprocess.Popen[bytes] | None = None
        self._is_stopped = False
        self._has_worked = False
        # On the monotonic clock. None until the process has taken up the present call.
        self._call_began_at: float | None = None

    def call(self, pickled_call: bytes) -> asyncio.Future[bytes | None]:
        """The pickled answer, or None if the process has died. The first call starts the process."""
        self._call_began_at = None
        return asyncio.wrap_future(self._thread.submit(self._exchange, pickled_call))

    @property
    def seconds_in_call(self) -> float:
        """The start of the process does not count."""
        began_at = self._call_began_at
        return 0.0 if began_at is None else time.monotonic() - began_at

    def memory_bytes(self) -> int:
        if self._process is None:
            return 0
        try:
            process = psutil.Process(self._process.pid)
            # On Windows, the `python` of a virtual environment only starts the real one.
            family = [process, *process.children()] if sys.platform == "win32" else [process]
            return sum(member.memory_info().rss for member in family)
        except psutil.Error:
            return 0

    def stop(self) -> None:
        """Kills the process, whatever it is doing."""
        self._is_stopped = True
        if self._process:
            self._process.kill()
        self._thread.submit(self._clean_up)
        self._thread.shutdown(wait=False)

    def _exchange(self, pickled_call: bytes) -> bytes | None:
        process = self._process = self._process or _start_process()
        assert process.stdin and process.stdout
        if self._is_stopped:
            return None
        # Why the process is gone, if it is, shows in its output.
        with suppress(OSError):
            child.send(process.stdin, pickled_call)
        last_output = b"it gave no reason"
        while (line := process.stdout.readline()) and not line.endswith(child.BEGUN):
            last_output = line
        if not line and not self._has_worked and process.wait() >= 0:
            raise _cannot_start(last_output.decode(errors="replace").strip()[:_QUOTED_OUTPUT_LENGTH])
        self._has_worked = True
        self._call_began_at = time.monotonic()
        try:
            return child.receive(process.stdout)
        except EOFError:
            return None

    def _clean_up(self) -> None:
        if self._process:
            # Leaving the block closes the pipes, and waits for the process.
            with suppress(OSError), self._process:
                self._process.kill()


def _start_process() -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            # With -P and our own path, it imports what we do, and nothing else from the current folder.
            [sys.executable, "-P", "-m", child.__name__],
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            # Out of reach of the terminal's Ctrl-C, which would look like a crash.
            start_new_session=True,
        )
    except OSError as error:
        raise _cannot_start(error.strerror or str(error)) from None


def _cannot_start(cause: str) -> ResumableError:
    return ResumableError(f"Cannot start {sys.executable} to parse pages ({cause}). Mend that.")
