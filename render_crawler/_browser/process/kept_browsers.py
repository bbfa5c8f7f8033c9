"""Keeps browsers running from one run to the next, for a process that makes many short runs.

Only the browser's processes are shared. Cookies, storage and the cache belong to a context, and each run opens its own.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

from render_crawler._browser.background_tasks import BackgroundTasks
from render_crawler._browser.cdp.context import Context
from render_crawler._model.listener import Notify

# A browser takes hundreds of megabytes, and its user may not come back for hours.
_IDLE_SECONDS = 300


class RunningBrowser(Protocol):
    """What a run needs of a browser. `Chromium` explains the members."""

    @property
    def description(self) -> str: ...

    async def start(self) -> None: ...

    async def open_context(self) -> Context: ...

    async def close(self) -> None: ...


class KeepableBrowser(RunningBrowser, Protocol):
    @property
    def cannot_start(self) -> bool:
        """True once starting it has failed for good."""


class KeptBrowsers:
    def __init__(self, notify: Notify) -> None:
        """`notify` hears what the browsers have to say, which concerns no single run."""
        self._notify = notify
        # Each with how it is started, which cannot be hashed.
        self._browsers: list[tuple[object, KeepableBrowser]] = []
        self._run_count = 0
        self._idle_timer: asyncio.TimerHandle | None = None
        self._closing = BackgroundTasks()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """A `Chromium` that this task makes within it is one of the kept browsers."""
        if self._idle_timer:
            self._idle_timer.cancel()
        self._run_count += 1
        token = _in_use.set(self)
        try:
            yield
        finally:
            _in_use.reset(token)
            self._run_count -= 1
            if not self._run_count:
                self._idle_timer = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._retire_all)

    def lend(self, start_up: object, new_browser: Callable[[Notify], KeepableBrowser]) -> RunningBrowser:
        """Runs whose `start_up` is equal share a browser."""
        # The user may have mended the cause since.
        self._retire(lambda browser: browser.cannot_start)
        for its_start_up, browser in self._browsers:
            if its_start_up == start_up:
                return _BorrowedBrowser(browser)
        browser = new_browser(self._notify)
        self._browsers.append((start_up, browser))
        return _BorrowedBrowser(browser)

    async def close(self) -> None:
        self._retire_all()
        await asyncio.gather(*self._closing.running)

    def _retire_all(self) -> None:
        self._retire(lambda _browser: True)

    def _retire(self, is_unwanted: Callable[[KeepableBrowser], bool]) -> None:
        for start_up, browser in list(self._browsers):
            if is_unwanted(browser):
                self._browsers.remove((start_up, browser))
                self._closing.start(browser.close())


# Runs make their browsers deep inside their loaders, and in tasks of their own, which inherit this.
_in_use: ContextVar[KeptBrowsers | None] = ContextVar("kept_browsers", default=None)


def kept_browsers() -> KeptBrowsers | None:
    return _in_use.get()


class _BorrowedBrowser:
    """One run's use of a kept browser. Closing it closes that run's contexts, and leaves the browser running."""

    def __init__(self, browser: RunningBrowser) -> None:
        self._browser = browser
        self._openings: list[asyncio.Task[Context]] = []

    @property
    def description(self) -> str:
        return self._browser.description

    async def start(self) -> None:
        await self._browser.start()

    async def open_context(self) -> Context:
        opening = asyncio.create_task(self._browser.open_context())
        self._openings.append(opening)
        # A context whose opening is cancelled half way would stay in the browser, with nobody to close it.
        return await asyncio.shield(opening)

    async def close(self) -> None:
        while self._openings:
            self._openings.pop().add_done_callback(_close_context)


def _close_context(opening: asyncio.Task[Context]) -> None:
    if not opening.cancelled() and opening.exception() is None:
        opening.result().close()
