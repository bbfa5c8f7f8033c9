"""Lets a person sign in, in a real window."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from playwright.async_api import Browser, BrowserContext, Error, Playwright

from render_crawler._browser.login.contexts import network_settings, open_address, state_of
from render_crawler._browser.process.driver import cause_of, start_driver
from render_crawler._browser.process.launch import NoBrowserError, launch
from render_crawler._model.errors import CrawlError
from render_crawler._model.options import Options
from render_crawler._model.settings import BrowserSettings

_POLL_SECONDS = 0.2
_STDIN = 0
_LINE_BYTES = 1024


async def sign_in_by_hand(url: str, options: Options, settings: BrowserSettings, tell: Callable[[str], None]) -> object:
    """The browser state once the person has closed the window or pressed Enter."""
    if not _has_display():
        raise CrawlError(
            "There is no display to open a window on. Add --username NAME to have the form filled in, run "
            "'render-crawl login' on a machine with a display and copy the file here, "
            "or crawl with -H 'Cookie: ...' or -H 'Authorization: ...'."
        )
    playwright = await start_driver()
    try:
        browser = await _launch_with_window(playwright, settings)
        context = await browser.new_context(no_viewport=True, **network_settings(url, options))
        await open_address(await context.new_page(), url)
        tell("Sign in, then close the window or press Enter here.")
        await _until_closed_or_enter(context)
        return await _final_state(context)
    except Error as error:
        raise CrawlError(f"The browser quit as it started ({cause_of(error)}). Try again.") from None
    finally:
        await playwright.stop()


async def _final_state(context: BrowserContext) -> object:
    try:
        return await state_of(context)
    except Error:
        raise CrawlError("The browser quit before its state was saved. Try again, and press Enter instead.") from None


def _has_display() -> bool:
    if sys.platform == "linux":
        return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    return True


async def _launch_with_window(playwright: Playwright, settings: BrowserSettings) -> Browser:
    try:
        launched = await launch(playwright, replace(settings, headless=False), [])
    except NoBrowserError:
        raise CrawlError(
            "No browser with a window starts here. Install Chrome, or run 'playwright install chromium'."
        ) from None
    return launched.browser


async def _until_closed_or_enter(context: BrowserContext) -> None:
    pressed_enter = threading.Event()

    def wait_for_enter() -> None:
        with suppress(OSError):
            # Reading nothing means that a redirected input has ended, not that somebody pressed Enter.
            if os.read(_STDIN, _LINE_BYTES):
                pressed_enter.set()

    threading.Thread(target=wait_for_enter, daemon=True).start()
    while context.pages and not pressed_enter.is_set():
        await asyncio.sleep(_POLL_SECONDS)
