"""A browser that we start ourselves, so that its messages need not pass through Playwright's driver."""

import asyncio
import os
import shutil
import signal
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Self, cast

from render_crawler._browser.cdp.pipe import Pipe
from render_crawler._browser.cdp.protocol import GoneError, ProtocolError
from render_crawler._browser.process.flags import automation_flags
from render_crawler._browser.process.launch import START_SECONDS, NotStartedError, no_temporary_folder
from render_crawler._model.settings import BrowserSettings

_SCRIPT = Path(__file__).with_name("run-chromium.sh")
_STDIN = 0
_STDOUT = 1
_CLOSE_SECONDS = 1.0
_STDERR_BYTES_KEPT = 2_000


class PipedBrowser(asyncio.SubprocessProtocol):
    def __init__(self, profile: str) -> None:
        self.pipe = Pipe(self._write)
        self.version = ""
        self._profile = profile
        self._end_of_stderr = b""
        self._has_exited = asyncio.Event()

    @classmethod
    async def start(cls, settings: BrowserSettings, flags: list[str], executable: str, sandboxed: bool) -> Self:
        """Raises NotStartedError."""
        all_flags = [*automation_flags(headless=settings.headless, sandboxed=sandboxed), *flags, *settings.args]
        browser = cls(_new_profile())
        command = ["/bin/sh", str(_SCRIPT), browser._profile, executable, *all_flags]
        try:
            # In a session of its own, Ctrl-C reaches only us, and one signal reaches all its processes.
            await asyncio.get_running_loop().subprocess_exec(lambda: browser, *command, start_new_session=True)
        except OSError as error:
            shutil.rmtree(browser._profile, ignore_errors=True)
            raise NotStartedError(error.strerror) from None
        try:
            browser.version = await browser._ask_for_version()
        except BaseException:
            await browser.close()
            raise
        return browser

    async def close(self) -> None:
        """In good order if it still answers, since a full browser has files outside its profile too."""
        try:
            if not self.pipe.lost:
                self.pipe.post("Browser.close")
                self.pipe.mark_lost()
                await self._exit_or_timeout()
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.get_pid(), signal.SIGKILL)
            # asyncio must hear of the exit while the event loop is open, or it logs a warning.
            await self._exit_or_timeout()
            self._process.close()
            shutil.rmtree(self._profile, ignore_errors=True)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._process = cast(asyncio.SubprocessTransport, transport)
        self._stdin = cast(asyncio.WriteTransport, self._process.get_pipe_transport(_STDIN))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd != _STDOUT:
            self._end_of_stderr = (self._end_of_stderr + data)[-_STDERR_BYTES_KEPT:]
            return
        try:
            self.pipe.receive(data)
        except BaseException:
            # The messages after the one at fault are lost, and pages would wait for them in vain.
            self.pipe.mark_lost()
            raise

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == _STDOUT:
            self.pipe.mark_lost()

    def process_exited(self) -> None:
        self._has_exited.set()
        self.pipe.mark_lost()

    def _write(self, message: bytes) -> None:
        if not self._stdin.is_closing():
            self._stdin.write(message)

    async def _ask_for_version(self) -> str:
        try:
            async with asyncio.timeout(START_SECONDS):
                answer = await self.pipe.send("Browser.getVersion")
        except TimeoutError:
            raise NotStartedError("it does not answer") from None
        except (GoneError, ProtocolError):
            await self._exit_or_timeout()
            _earlier, _, last_line = self._end_of_stderr.decode(errors="replace").strip().rpartition("\n")
            raise NotStartedError(last_line or "it has ended") from None
        product: str = answer["product"]
        return product.rpartition("/")[2]

    async def _exit_or_timeout(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSE_SECONDS):
                await self._has_exited.wait()


def _new_profile() -> str:
    try:
        # Python would go on to another folder if TMPDIR cannot be used, but the browser would not.
        return tempfile.mkdtemp(prefix="render-crawl-profile-", dir=os.environ.get("TMPDIR") or None)
    except OSError as error:
        raise no_temporary_folder(f"{error.strerror}: {error.filename}") from None
