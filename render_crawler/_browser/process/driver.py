"""Playwright's driver: the Node.js process through which a browser is started and spoken to."""

import asyncio
import logging
import os
from contextlib import suppress

import psutil
from playwright.async_api import Playwright, async_playwright

from render_crawler._model.errors import CrawlError

_START_SECONDS = 60
# Enough for a driver to remove the temporary profile of a browser that has ended.
_EXIT_SECONDS = 0.5
_POLL_SECONDS = 0.05
_CAUSE_LENGTH = 200
# What asyncio logs about the pipe to a driver that has died, and about an error that Playwright never looks at.
_SIGNS_OF_A_DEAD_DRIVER = ("pipe closed by peer or os.write", "Connection closed while reading from the driver")


async def start_driver() -> Playwright:
    logging.getLogger("asyncio").addFilter(_is_not_about_a_dead_driver)
    try:
        async with asyncio.timeout(_START_SECONDS):
            return await async_playwright().start()
    # Playwright raises a bare Exception for a driver that has died.
    except Exception as error:
        raise CrawlError(
            f"Playwright's driver does not start ({cause_of(error)}). If memory is not short, run "
            "'pip install --force-reinstall playwright'. --mode static needs no driver."
        ) from None


def driver_of(browser: psutil.Process) -> psutil.Process | None:
    """Playwright does not tell which process its driver is."""
    with suppress(psutil.Error):
        for ancestor in browser.parents():
            if ancestor.ppid() == os.getpid():
                return ancestor
    return None


async def kill_if_left_running(driver: psutil.Process) -> None:
    """The end of `asyncio.run` cancels Playwright's tasks too, and its `stop` then leaves the driver running."""
    if not await _exits_soon(driver):
        with suppress(psutil.Error):
            driver.kill()
        # asyncio must hear of the exit while the event loop is open, or it logs a warning.
        await _exits_soon(driver)


async def _exits_soon(process: psutil.Process) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(_EXIT_SECONDS):
            while process.is_running():
                await asyncio.sleep(_POLL_SECONDS)
    return not process.is_running()


def cause_of(error: Exception) -> str:
    """In a few words, for an error that came while the driver or a browser was starting."""
    if isinstance(error, TimeoutError):
        return "it does not answer"
    first_line, _, _ = str(error).partition("\n")
    return first_line[:_CAUSE_LENGTH] or "it has ended"


def _is_not_about_a_dead_driver(record: logging.LogRecord) -> bool:
    """We report that ourselves, in one sentence."""
    message = record.getMessage()
    return not any(sign in message for sign in _SIGNS_OF_A_DEAD_DRIVER)
