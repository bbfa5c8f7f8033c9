"""Where Playwright keeps its own browser. Only its driver can tell, and that takes half a second to start."""

import asyncio
import os
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from render_crawler._browser.process.driver import start_driver
from render_crawler._model.errors import CrawlError

# The answer depends on the environment variables whose names begin so.
_VARIABLES = ("PLAYWRIGHT_", "HOME", "XDG_CACHE_HOME")
_STOP_SECONDS = 2
_EXIT_SECONDS = 0.5

# By the values of those variables.
_lookups: dict[frozenset[tuple[str, str]], Future[Path]] = {}


def begin_lookup() -> Future[Path]:
    """It runs in a thread, so that the command can import the rest of its code meanwhile."""
    key = frozenset(item for item in os.environ.items() if item[0].startswith(_VARIABLES))
    lookup = _lookups.get(key)
    if lookup is None or (lookup.done() and lookup.exception()):
        thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="render-crawl-lookup")
        lookup = _lookups[key] = thread.submit(asyncio.run, _ask_the_driver())
        thread.shutdown(wait=False)
    return lookup


async def path_of_playwrights_browser() -> Path:
    """It need not exist."""
    # Shielded, because other crawls may wait for the same answer.
    return await asyncio.shield(asyncio.wrap_future(begin_lookup()))


async def _ask_the_driver() -> Path:
    try:
        playwright = await start_driver()
    except CrawlError:
        # asyncio must hear of a dead driver's exit while this thread's event loop is open, or it logs a warning.
        await asyncio.sleep(_EXIT_SECONDS)
        raise
    try:
        return Path(playwright.chromium.executable_path)
    finally:
        # What a driver that has died raises differs between Playwright's releases.
        with suppress(Exception):
            await asyncio.wait_for(playwright.stop(), _STOP_SECONDS)
