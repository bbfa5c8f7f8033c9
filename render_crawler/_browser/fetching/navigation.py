"""One navigation of a tab, step by step. Every other request of the tab is refused."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._policy.request_rules import ResourceType


class NavigationError(Exception):
    """The navigation ended without a response. The text is Chromium's name for the cause."""


class Navigation:
    def __init__(self, session: TabSession, url: str, referrer: str | None) -> None:
        self._session = session
        self.pauses: asyncio.Queue[Json | None] = asyncio.Queue()
        params = {"url": url, "referrer": referrer or ""}
        # The browser answers this command when the page is shown, or when it never will be.
        self._command = asyncio.create_task(session.send("Page.navigate", params))
        self._command.add_done_callback(lambda _: self.pauses.put_nowait(None))

    async def next_pause(self) -> Json:
        """The next `Fetch.requestPaused` event: first before the request is sent, and then with its response."""
        pause = await self.pauses.get()
        if pause and "responseErrorReason" not in pause:
            return pause
        if pause:
            # The event knows only a few broad causes, so the navigation is left to fail and to name the exact one.
            self._session.post("Fetch.continueRequest", {"requestId": pause["requestId"]})
        raise NavigationError((await self.outcome()).get("errorText", "no answer"))

    async def abort(self, pause: Json) -> None:
        self._session.post("Fetch.failRequest", {"requestId": pause["requestId"], "errorReason": "Aborted"})
        await self.outcome()

    async def outcome(self) -> Json:
        """The answer to `Page.navigate`."""
        return await self._command

    def give_up(self) -> None:
        if not self._command.cancel() and not self._command.cancelled():
            # Asking for the error keeps asyncio from logging it as never retrieved.
            self._command.exception()


class Navigator:
    """Makes one navigation at a time."""

    def __init__(self, session: TabSession) -> None:
        self._session = session
        self._current: Navigation | None = None
        session.on("Fetch.requestPaused", self._on_pause)

    @asynccontextmanager
    async def go_to(self, url: str, referrer: str | None = None) -> AsyncIterator[Navigation]:
        self._current = Navigation(self._session, url, referrer)
        try:
            yield self._current
        finally:
            self._current.give_up()
            self._current = None

    def _on_pause(self, event: Json) -> None:
        is_navigation = event["resourceType"] == ResourceType.DOCUMENT and event["frameId"] == self._session.target_id
        if self._current and is_navigation:
            self._current.pauses.put_nowait(event)
        else:
            self._session.post("Fetch.failRequest", {"requestId": event["requestId"], "errorReason": "Aborted"})
