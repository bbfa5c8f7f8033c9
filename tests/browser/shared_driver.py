"""One Playwright driver for the crawls of a test module that need one, since it is slow to start.

Each crawl still starts and closes a browser of its own. The command and `crawl_sync` start their own driver too.
"""

import asyncio
import os
from types import SimpleNamespace

import pytest

from render_crawler import crawl
from render_crawler._browser.process import chromium
from render_crawler._browser.process.driver import start_driver

# These differ from test to test, and mean nothing to a driver or its browsers.
_IGNORED_VARIABLES = ("PYTEST_CURRENT_TEST", "PYTHONPATH")


class SharedDriver:
    def __init__(self):
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        # By environment, which a driver passes on to its browsers.
        self._drivers = {}

    def crawl(self, url, **options):
        async def take_all_pages():
            async for _ in crawl(url, **options):
                pass

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(chromium, "start_driver", self._borrow)
            # Or the crawl would kill a driver that outlives it.
            patch.setattr(chromium, "driver_of", lambda _: None)
            self._runner.run(take_all_pages())

    def close(self):
        for driver in self._drivers.values():
            self._runner.run(driver.stop())
        self._runner.close()

    async def _borrow(self):
        environment = frozenset(item for item in os.environ.items() if item[0] not in _IGNORED_VARIABLES)
        if environment not in self._drivers:
            self._drivers[environment] = await start_driver()
        return SimpleNamespace(chromium=self._drivers[environment].chromium, stop=_keep_running)


async def _keep_running():
    pass
