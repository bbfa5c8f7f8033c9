"""Lets the crawls of a test module share their browsers, which are slow to start.

Each crawl still opens contexts of its own, so it sees no cookies, storage or cache of another.
The command and `crawl_sync` start and close their own browsers.
"""

import asyncio
import os
import threading
from collections import defaultdict

from playwright.async_api import CDPSession

from render_crawler import crawl
from render_crawler._browser.process import chromium
from render_crawler._browser.process.kept_browsers import KeptBrowsers


class SharedBrowsers:
    def __init__(self):
        self._browsers_by_setup = defaultdict(lambda: KeptBrowsers(notify=print))
        # It runs between the crawls too, because a crawl does not wait until its contexts have closed.
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def crawl(self, url, **options):
        browsers = self._browsers_by_setup[_current_setup()]

        async def take_all_pages():
            with browsers.in_use():
                async for _ in crawl(url, **options):
                    pass

        self._run(take_all_pages())

    def close(self):
        for browsers in self._browsers_by_setup.values():
            self._run(browsers.close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, coroutine):
        asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()


def _current_setup():
    """What tests change about the start of a browser, besides the options that `KeptBrowsers` compares."""
    environment = frozenset(item for item in os.environ.items() if item[0] != "PYTEST_CURRENT_TEST")
    return environment, chromium.HAS_OWN_PIPE, CDPSession.send
