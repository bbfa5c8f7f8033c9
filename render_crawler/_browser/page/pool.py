"""Lends tabs out, and takes them back or closes them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from render_crawler._browser.cdp.protocol import BrowserLostError, ProtocolError
from render_crawler._browser.page.tab import AppId, SharedTabState, Tab
from render_crawler._browser.process.chromium import Chromium
from render_crawler._browser.process.tab_budget import TabBudget

_NEW_TAB_SECONDS = 30


class TabPool:
    def __init__(self, chromium: Chromium, shared: SharedTabState, budget: TabBudget) -> None:
        self._chromium = chromium
        self._shared = shared
        self._budget = budget
        # In the order in which they came back.
        self._idle: list[Tab] = []
        self._lent_count = 0
        self._tab_returned = asyncio.Condition()

    @asynccontextmanager
    async def lend(self, app_id: AppId | None = None) -> AsyncIterator[Tab]:
        """Prefers a tab in which that app runs, or with None one in which no app does.

        After any exception the tab is closed, not reused.
        """
        async with self._room_for_a_tab():
            tab = self._take_idle(app_id) or await self._create()
            try:
                yield tab
            except BaseException:
                tab.close()
                raise
            self._take_back(tab)

    @asynccontextmanager
    async def _room_for_a_tab(self) -> AsyncIterator[None]:
        async with self._tab_returned:
            self._budget.adjust(all_in_use=not self._has_room())
            await self._tab_returned.wait_for(self._has_room)
            self._lent_count += 1
        try:
            yield
        finally:
            self._lent_count -= 1
            async with self._tab_returned:
                self._tab_returned.notify_all()

    def _has_room(self) -> bool:
        return self._lent_count < self._budget.tabs

    def _take_idle(self, app_id: AppId | None) -> Tab | None:
        for dead_tab in [tab for tab in self._idle if tab.session.gone]:
            self._idle.remove(dead_tab)
            dead_tab.close()
        preferred = [tab for tab in self._idle if tab.app_id == app_id]
        candidates = preferred or self._idle
        if not candidates:
            return None
        # The last one back has the warmest caches.
        tab = candidates[-1]
        self._idle.remove(tab)
        return tab

    def _take_back(self, tab: Tab) -> None:
        # The budget may have shrunk meanwhile.
        within_budget = len(self._idle) + self._lent_count <= self._budget.tabs
        has_few_connections = len(tab.origins_shown) <= self._budget.origins_per_tab
        if tab.reusable and within_budget and has_few_connections:
            self._idle.append(tab)
        else:
            tab.close()

    async def _create(self) -> Tab:
        context = await self._chromium.open_context()
        try:
            async with asyncio.timeout(_NEW_TAB_SECONDS):
                return await Tab.create(context, self._shared)
        except (TimeoutError, ProtocolError):
            # A browser that cannot open a tab is of no more use, and is replaced like one that has died.
            context.connection.mark_lost()
            raise BrowserLostError from None
