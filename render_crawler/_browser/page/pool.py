"""Lends tabs out, and takes them back or retires them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from render_crawler._browser.cdp.protocol import GoneError, ProtocolError
from render_crawler._browser.page.tab import Outfit, Tab
from render_crawler._browser.process.chromium import Chromium
from render_crawler._browser.process.tab_budget import Governor

# A renderer's memory creeps up from page to page, while a new one must compile every script again.
USES_PER_TAB = 200
_NEW_TAB_SECONDS = 30


class Pool:
    def __init__(self, chromium: Chromium, outfit: Outfit, governor: Governor) -> None:
        self._chromium, self._outfit, self._governor = chromium, outfit, governor
        self._idle: list[Tab] = []
        self._lent = 0
        self._returned = asyncio.Condition()

    @asynccontextmanager
    async def lend(self, app: tuple[str, str] | None = None) -> AsyncIterator[Tab]:
        """A tab in which `app` runs, if one is idle. After any exception the tab is closed, not reused."""
        async with self._returned:
            self._governor.adjust(all_in_use=self._lent >= self._governor.tabs)
            await self._returned.wait_for(lambda: self._lent < self._governor.tabs)
            self._lent += 1
        tab = None
        try:
            tab = self._take_idle(app) or await self._create()
            yield tab
            if tab.uses < USES_PER_TAB and len(self._idle) + self._lent <= self._governor.tabs:
                self._idle.append(tab)
                tab = None
        finally:
            if tab:
                tab.close()
            self._lent -= 1
            async with self._returned:
                self._returned.notify_all()

    def _take_idle(self, app: tuple[str, str] | None) -> Tab | None:
        for dead in [tab for tab in self._idle if tab.session.gone]:
            self._idle.remove(dead)
            dead.close()
        # The last one back has the warmest caches.
        tab = max(reversed(self._idle), key=lambda tab: tab.app == app, default=None)
        if tab:
            self._idle.remove(tab)
        return tab

    async def _create(self) -> Tab:
        context = await self._chromium.context()
        try:
            async with asyncio.timeout(_NEW_TAB_SECONDS):
                return await Tab.create(context, self._outfit)
        except (TimeoutError, ProtocolError):
            # A browser that cannot open a tab is as good as dead.
            context.connection.lose()
            raise GoneError(browser=True) from None
