"""The browser's life: started or connected to, replaced when it is lost, and never left behind."""

import asyncio
import sys
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial

import psutil
from playwright.async_api import Browser, Playwright

from render_crawler._browser.cdp.connection import Connection
from render_crawler._browser.cdp.context import Context
from render_crawler._browser.cdp.contexts import Contexts
from render_crawler._browser.cdp.playwright_connection import PlaywrightConnection
from render_crawler._browser.cdp.protocol import BrowserLostError, ProtocolError
from render_crawler._browser.cdp.proxy import ProxyRules, proxy_rules
from render_crawler._browser.process.driver import cause_of, driver_of, kill_if_left_running, start_driver
from render_crawler._browser.process.flags import browser_flags
from render_crawler._browser.process.kept_browsers import RunningBrowser, kept_browsers
from render_crawler._browser.process.launch import candidate_executables, first_that_starts, launch
from render_crawler._browser.process.piped_browser import PipedBrowser
from render_crawler._browser.process.playwright_browser import path_of_playwrights_browser
from render_crawler._browser.process.remote import connect
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.enums import Mode
from render_crawler._model.errors import CrawlError
from render_crawler._model.listener import Notify
from render_crawler._model.settings import Settings
from render_crawler._workers.machine import browser_descriptors

# Windows hands a pipe to a process in another way, which we leave to Playwright.
HAS_OWN_PIPE = sys.platform != "win32"
_SETUP_SECONDS = 20
_NEW_CONTEXT_SECONDS = 30
_CLOSE_STEP_SECONDS = 2
# With fewer, a browser dies as it starts or at its first tab, and does not say why.
_FEWEST_DESCRIPTORS = 100
# The seconds between attempts to start a browser. Somebody else must restart a remote one, which takes longer.
_START_PAUSES = (0.0,)
_RESTART_PAUSES = (0.5,)
_RECONNECT_PAUSES = (0.5, 1.0, 2.0, 4.0, 8.0)


class Chromium:
    """A run's browser, which is started when it is first needed. A `plain` one has none of the flags for speed.

    Where browsers are kept, it is one that other runs use too, and only the contexts are this run's own.
    """

    def __init__(self, settings: Settings, fetcher: Fetcher, notify: Notify, *, plain: bool = False) -> None:
        self.plain = plain
        proxy = proxy_rules(fetcher.proxies, settings.folder_server)
        new_browser = partial(_Browser, settings, proxy, plain=plain)
        self._browser: RunningBrowser
        if kept := kept_browsers():
            self._browser = kept.lend(_start_up_of(settings, proxy, plain=plain), new_browser)
        else:
            self._browser = new_browser(notify)

    @property
    def description(self) -> str:
        """Which browser it is, in words. Empty until one has started."""
        return self._browser.description

    async def start(self) -> None:
        await self._browser.start()

    async def open_context(self) -> Context:
        """A context that holds nothing yet. The caller closes it."""
        return await self._browser.open_context()

    async def close(self) -> None:
        await self._browser.close()


def _start_up_of(settings: Settings, proxy: ProxyRules | None, *, plain: bool) -> object:
    """Equal for two runs if they would start the same browser."""
    return plain, browser_flags(settings, proxy, plain=plain), proxy, settings.browser, settings.options.browser_url


class _Browser:
    def __init__(self, settings: Settings, proxy: ProxyRules | None, notify: Notify, *, plain: bool) -> None:
        self._plain = plain
        self._settings = settings
        self._remote_url = settings.options.browser_url
        self._proxy = proxy
        self._flags = browser_flags(settings, proxy, plain=plain)
        self._notify = notify
        self._starting: asyncio.Task[Contexts] | None = None
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._process: psutil.Process | None = None
        # Takes the place of the three above.
        self._piped: PipedBrowser | None = None
        self._contexts: Contexts | None = None
        self.description = ""

    @property
    def cannot_start(self) -> bool:
        starting = self._starting
        return starting is not None and starting.done() and (starting.cancelled() or starting.exception() is not None)

    async def start(self) -> None:
        if not self._remote_url and browser_descriptors() < _FEWEST_DESCRIPTORS:
            raise CrawlError(
                f"The browser needs {_FEWEST_DESCRIPTORS} open files, but the limit is {browser_descriptors()}. "
                "Raise it (ulimit -n), or pass --mode static."
            )
        await self._working_contexts()

    async def open_context(self) -> Context:
        contexts = await self._working_contexts()
        try:
            async with asyncio.timeout(_NEW_CONTEXT_SECONDS):
                return await contexts.open()
        except (TimeoutError, ProtocolError):
            # A browser that cannot open a tab is of no more use, and is replaced like one that has died.
            contexts.connection.mark_lost()
            raise BrowserLostError from None

    async def close(self) -> None:
        if self._starting:
            await _try_briefly(asyncio.wait([self._starting]))
            self._starting.cancel()
            await asyncio.gather(self._starting, return_exceptions=True)
        await self._stop()

    async def _working_contexts(self) -> Contexts:
        if self._starting is None:
            self._starting = asyncio.create_task(self._start_with_retries(_START_PAUSES))
        elif self._starting.done() and self._contexts and self._contexts.connection.lost:
            self._starting = asyncio.create_task(self._restart())
        # Shielded, because Playwright cannot be stopped half way through starting.
        return await asyncio.shield(self._starting)

    async def _restart(self) -> Contexts:
        if self._remote_url:
            self._notify("The browser was lost; connecting again.")
        else:
            self._notify("The browser was lost; starting another.")
        await self._stop()
        return await self._start_with_retries(_RECONNECT_PAUSES if self._remote_url else _RESTART_PAUSES)

    async def _start_with_retries(self, pauses: tuple[float, ...]) -> Contexts:
        """A driver or browser that dies as it starts looks just like one that cannot start, until it is tried again."""
        for pause in pauses:
            with suppress(CrawlError):
                return await self._start()
            await self._stop()
            await asyncio.sleep(pause)
        return await self._start()

    async def _start(self) -> Contexts:
        try:
            if HAS_OWN_PIPE and not self._remote_url and not self._plain:
                self._contexts = await self._start_over_pipe()
            else:
                self._playwright = await start_driver()
                self._contexts = await self._start_through_playwright(self._playwright)
        except CrawlError:
            raise
        # What a call raises when the driver dies differs from call to call, and between Playwright's releases.
        except Exception as error:
            raise CrawlError(f"The browser cannot be set up ({cause_of(error)}). Try 'render-crawl doctor'.") from None
        return self._contexts

    async def _start_over_pipe(self) -> Contexts:
        browser_settings = self._settings.browser
        executables = candidate_executables(await path_of_playwrights_browser(), browser_settings)
        start = partial(PipedBrowser.start, browser_settings, self._flags)
        launched = await first_that_starts(executables, start)
        self._piped = launched.browser
        self._note_launch(launched.name, self._piped.version, sandboxed=launched.sandboxed)
        async with asyncio.timeout(_SETUP_SECONDS):
            return await Contexts.over_pipe(self._piped.pipe, self._settings, self._proxy)

    async def _start_through_playwright(self, playwright: Playwright) -> Contexts:
        if self._remote_url:
            self._browser = await connect(playwright, self._remote_url)
            self.description = f"a remote browser, version {self._browser.version}"
        else:
            launched = await launch(playwright, self._settings.browser, self._flags)
            self._browser = launched.browser
            self._note_launch(launched.name, self._browser.version, sandboxed=launched.sandboxed)
        async with asyncio.timeout(_SETUP_SECONDS):
            return await self._set_up(self._browser)

    def _note_launch(self, name: str, version: str, *, sandboxed: bool) -> None:
        is_first_launch = not self.description
        self.description = f"{name}, version {version}"
        is_first_browser = not self._plain or self._settings.options.mode == Mode.PLAIN
        if is_first_launch and is_first_browser and not sandboxed:
            self._notify("Chromium runs without its sandbox, which root and some containers cannot have.")

    async def _set_up(self, browser: Browser) -> Contexts:
        connection = PlaywrightConnection(await browser.new_browser_cdp_session())
        browser.on("disconnected", lambda _: connection.mark_lost())
        if not self._remote_url:
            self._process = await _browser_process(connection)
        return await Contexts.through_playwright(browser, connection, self._settings, self._proxy, plain=self._plain)

    async def _stop(self) -> None:
        """Closes the browser, its processes and Playwright. A step that hangs is left to the next one."""
        contexts = self._contexts
        browser = self._browser
        process = self._process
        piped = self._piped
        self._contexts = None
        self._browser = None
        self._process = None
        self._piped = None

        if piped:
            await piped.close()
        if contexts:
            contexts.connection.mark_lost()
        # They are listed first, because the children of a process that has ended cannot be found.
        processes = _with_descendants(process) if process else []
        driver = driver_of(process) if process else None
        if browser:
            # An orderly close makes Playwright remove the temporary profile, or our contexts from a remote browser.
            await _try_briefly(browser.close())
        for leftover in processes:
            with suppress(psutil.Error):
                leftover.kill()
        await self._stop_driver(driver)

    async def _stop_driver(self, driver: psutil.Process | None) -> None:
        playwright = self._playwright
        self._playwright = None
        if playwright:
            await _try_briefly(playwright.stop())
        if driver:
            await kill_if_left_running(driver)


async def _browser_process(connection: Connection) -> psutil.Process | None:
    answer = await connection.send("SystemInfo.getProcessInfo")
    process_id = next(process["id"] for process in answer["processInfo"] if process["type"] == "browser")
    try:
        return psutil.Process(process_id)
    except psutil.Error:
        return None


def _with_descendants(process: psutil.Process) -> list[psutil.Process]:
    try:
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []


async def _try_briefly(step: Awaitable[object]) -> None:
    with suppress(Exception):
        await asyncio.wait_for(step, _CLOSE_STEP_SECONDS)
