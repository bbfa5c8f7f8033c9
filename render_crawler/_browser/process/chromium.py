"""The browser's life: started or connected to, replaced when it is lost, and never left behind."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

import psutil
from playwright.async_api import Browser, Playwright, async_playwright

from render_crawler._browser.cdp.context import Context
from render_crawler._browser.cdp.protocol import Connection, GoneError, ProtocolError
from render_crawler._browser.process.flags import crawl_flags
from render_crawler._browser.process.launch import connect, launch
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.errors import CrawlError
from render_crawler._model.settings import Settings

_SETUP_SECONDS = 20
_CLOSE_SECONDS = 2
_RECONNECT_PAUSES = (0.5, 1.0, 2.0, 4.0, 8.0)


class Chromium:
    def __init__(self, settings: Settings, fetcher: Fetcher, notice: Callable[[str], None]) -> None:
        self._settings, self._fetcher, self._notice = settings, fetcher, notice
        self._starting: asyncio.Task[Context] | None = None
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._process: psutil.Process | None = None
        self._context: Context | None = None
        self.description = ""

    async def context(self) -> Context:
        """The crawl's context in a working browser."""
        if self._starting is None or (self._starting.done() and self._context and self._context.connection.lost):
            self._starting = asyncio.create_task(self._restart() if self._starting else self._start())
        # Shielded, because Playwright cannot be stopped half way through starting.
        return await asyncio.shield(self._starting)

    async def close(self) -> None:
        if self._starting:
            await _briefly(asyncio.wait([self._starting]))
            self._starting.cancel()
            await asyncio.gather(self._starting, return_exceptions=True)
        await self._stop()

    async def _restart(self) -> Context:
        remote = self._settings.options.browser_url
        self._notice(f"The browser was lost; {'connecting again' if remote else 'starting another'}.")
        for pause in _RECONNECT_PAUSES if remote else _RECONNECT_PAUSES[:1]:
            await self._stop()
            with suppress(CrawlError):
                return await self._start()
            await asyncio.sleep(pause)
        await self._stop()
        return await self._start()

    async def _start(self) -> Context:
        settings, first = self._settings, not self.description
        self._playwright = await async_playwright().start()
        if settings.options.browser_url:
            self._browser = await connect(self._playwright, settings.options.browser_url)
            self.description = f"a remote browser, version {self._browser.version}"
        else:
            launched = await launch(self._playwright, settings.browser, crawl_flags(settings))
            self._browser, self.description = launched.browser, f"{launched.name}, version {launched.browser.version}"
            if first and not launched.sandboxed:
                self._notice("Chromium runs without its sandbox, which root and some containers cannot have.")
        try:
            async with asyncio.timeout(_SETUP_SECONDS):
                self._context = await self._set_up(self._browser)
        except (TimeoutError, GoneError, ProtocolError) as error:
            raise CrawlError(
                f"The browser cannot be set up ({str(error) or 'it does not answer'}). Try 'render-crawl doctor'."
            ) from None
        return self._context

    async def _set_up(self, browser: Browser) -> Context:
        connection = Connection(await browser.new_browser_cdp_session())
        browser.on("disconnected", lambda _: connection.lose())
        if not self._settings.options.browser_url:
            processes = (await connection.send("SystemInfo.getProcessInfo"))["processInfo"]
            with suppress(psutil.Error):
                self._process = psutil.Process(next(p["id"] for p in processes if p["type"] == "browser"))
        return await Context.create(connection, self._settings, self._fetcher)

    async def _stop(self) -> None:
        """Each step gets a moment, and then the next takes over: context, browser, process."""
        context, browser, process, playwright = self._context, self._browser, self._process, self._playwright
        self._context = self._browser = self._process = self._playwright = None
        if context and self._settings.options.browser_url:
            await _briefly(context.dispose())
        if context:
            context.connection.lose()
        family = _with_descendants(process)
        if browser:
            # An orderly close is what makes Playwright remove the temporary profile.
            await _briefly(browser.close())
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        if playwright:
            await _briefly(playwright.stop())


def _with_descendants(process: psutil.Process | None) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return [process, *process.children(recursive=True)] if process else []
    return []


async def _briefly(step: Coroutine[Any, Any, object]) -> None:
    with suppress(Exception):
        await asyncio.wait_for(step, _CLOSE_SECONDS)
