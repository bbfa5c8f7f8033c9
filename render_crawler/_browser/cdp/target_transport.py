"""The fast transport: tabs that are opened with CDP's `Target` commands, and of which Playwright knows nothing.

So no driver tracks their requests, frames and script contexts, or keeps them visible.
"""

from typing import Protocol, Self

from render_crawler._browser.cdp.connection import Connection
from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.cdp.proxy import ProxyRules
from render_crawler._browser.cdp.transport import TabSession


class Channel(Protocol):
    """What carries the messages of one browser's tabs: our own pipe, or the relay."""

    async def attach(self, target_id: str) -> TabSession: ...


class TargetTransport:
    def __init__(self, connection: Connection, channel: Channel, context_id: str, window_size: tuple[int, int]) -> None:
        self._connection = connection
        self._channel = channel
        self._context_id = context_id
        self._window_size = window_size

    @classmethod
    async def create(
        cls, connection: Connection, channel: Channel, proxy: ProxyRules | None, window_size: tuple[int, int]
    ) -> Self:
        params: Json = {"disposeOnDetach": True}
        if proxy:
            params["proxyServer"] = proxy.server_list
            params["proxyBypassList"] = proxy.bypass_list
        created = await connection.send("Target.createBrowserContext", params)
        context_id = created["browserContextId"]
        connection.post("Browser.setDownloadBehavior", {"behavior": "deny", "browserContextId": context_id})
        return cls(connection, channel, context_id, window_size)

    async def open_tab(self) -> TabSession:
        width, height = self._window_size
        params = {
            "url": "about:blank",
            "browserContextId": self._context_id,
            # A window each, because a tab in the background gets no frames.
            "newWindow": True,
            "width": width,
            "height": height,
        }
        created = await self._connection.send("Target.createTarget", params)
        return await self._channel.attach(created["targetId"])

    def close(self) -> None:
        self._connection.post("Target.disposeBrowserContext", {"browserContextId": self._context_id})
