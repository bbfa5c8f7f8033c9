"""A browser context: tabs that share cookies, storage and a cache with each other, and with no other tab."""

from collections.abc import Iterable

from render_crawler._browser.cdp.connection import Connection
from render_crawler._browser.cdp.cookies import cookie_from_cdp, cookie_to_cdp
from render_crawler._browser.cdp.protocol import ProtocolError
from render_crawler._browser.cdp.transport import TabSession, Transport
from render_crawler._model.cookie import Cookie


class Context:
    def __init__(self, connection: Connection, transport: Transport, context_id: str, first_tab: TabSession) -> None:
        self.connection = connection
        self.id = context_id
        self._transport = transport
        self._unused_tab: TabSession | None = first_tab

    async def open_tab(self) -> TabSession:
        unused_tab = self._unused_tab
        self._unused_tab = None
        if unused_tab and not unused_tab.gone:
            return unused_tab
        if unused_tab:
            unused_tab.close()
        return await self._transport.open_tab()

    async def cookies(self) -> list[Cookie]:
        answer = await self.connection.send("Storage.getCookies", {"browserContextId": self.id})
        return [cookie_from_cdp(fields) for fields in answer["cookies"]]

    async def set_cookies(self, cookies: Iterable[Cookie]) -> None:
        """Replaces all that it has. One that the browser rejects is left out."""
        wanted = list(cookies)
        await self.connection.send("Storage.clearCookies", {"browserContextId": self.id})
        if wanted and not await self._add_cookies(wanted):
            # A single cookie that the browser rejects makes it refuse them all.
            for cookie in wanted:
                await self._add_cookies([cookie])

    def close(self) -> None:
        """Closes its tabs too. It does not wait."""
        self._transport.close()

    async def _add_cookies(self, cookies: list[Cookie]) -> bool:
        """False if the browser refuses them."""
        params = {"browserContextId": self.id, "cookies": [cookie_to_cdp(cookie) for cookie in cookies]}
        try:
            await self.connection.send("Storage.setCookies", params)
        except ProtocolError:
            return False
        return True
