"""Lets a person sign in, in a real window."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from playwright.async_api import BrowserContext, Error, ProxySettings, async_playwright

from render_crawler._browser.process.launch import NoBrowserError, launch
from render_crawler._http.network import Proxies
from render_crawler._model.errors import CrawlError
from render_crawler._model.options import Options
from render_crawler._model.redaction import without_secrets
from render_crawler._model.settings import BrowserSettings
from render_crawler._urls.parts import split_login

_POLL_SECONDS = 0.2


async def sign_in(url: str, options: Options, settings: BrowserSettings, tell: Callable[[str], None]) -> object:
    """The browser state once the person has closed the window or pressed Enter."""
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise CrawlError(
            "There is no display to open a window on. Run 'render-crawl login' on a machine that has one and copy "
            "the file here, or crawl with -H 'Cookie: ...' or -H 'Authorization: ...'."
        )
    async with async_playwright() as playwright:
        try:
            browser = (await launch(playwright, replace(settings, headless=False), [])).browser
        except NoBrowserError:
            raise CrawlError(
                "No browser with a window starts here. Install Chrome, or run 'playwright install chromium'."
            ) from None
        context = await browser.new_context(
            no_viewport=True, ignore_https_errors=options.insecure, proxy=_proxy(options, url)
        )
        try:
            await (await context.new_page()).goto(url, wait_until="commit")
        except Error as error:
            cause = error.message.splitlines()[0].partition(": ")[2].partition(" at ")[0]
            raise CrawlError(f"Cannot open {split_login(url)[0]} ({cause}). Check the address.") from None
        tell("Sign in, then close the window or press Enter here.")
        await _until_done(context)
        try:
            return await context.storage_state()
        except Error:
            raise CrawlError(
                "The browser quit before its state was saved. Try again, and press Enter instead."
            ) from None


async def _until_done(context: BrowserContext) -> None:
    entered = threading.Event()

    def wait_for_enter() -> None:
        # The end of a redirected input is nobody's Enter.
        with suppress(OSError):
            if os.read(0, 1024):
                entered.set()

    threading.Thread(target=wait_for_enter, daemon=True).start()
    while context.pages and not entered.is_set():
        await asyncio.sleep(_POLL_SECONDS)


def _proxy(options: Options, url: str) -> ProxySettings | None:
    if (address := Proxies(options).for_url(split_login(url)[0])) is None:
        return None
    parts = urlsplit(address)
    username, password = unquote(parts.username or ""), unquote(parts.password or "")
    return ProxySettings(server=without_secrets(address), username=username or None, password=password or None)
