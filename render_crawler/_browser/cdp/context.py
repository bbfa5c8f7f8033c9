"""The crawl's own browser context, on the faster of the transports that the browser supports."""

import asyncio
import logging
from contextlib import suppress
from typing import NamedTuple, Self

from playwright.async_api import Browser

from render_crawler._browser.cdp.connection import Connection
from render_crawler._browser.cdp.cookie_sync import CookieSync
from render_crawler._browser.cdp.page_transport import PageTransport
from render_crawler._browser.cdp.protocol import GoneError, ProtocolError
from render_crawler._browser.cdp.proxy import ProxyRules
from render_crawler._browser.cdp.relay_transport import RelayTransport
from render_crawler._browser.cdp.transport import TabSession, Transport
from render_crawler._http.cookies import CookieJar
from render_crawler._model.settings import Settings

logger = logging.getLogger(__name__)

# The browser process answers the trial command itself, so this need not allow for a renderer's start.
_TRIAL_SECONDS = 5
# Chromium has split and renamed this permission over time.
_LOCAL_NETWORK_PERMISSIONS = ("local-network-access", "local-network", "loopback-network")


class _WorkingTransport(NamedTuple):
    transport: Transport
    # The tab that has shown that it works.
    first_tab: TabSession
    context_id: str


class Context:
    """Opens the crawl's tabs, which share cookies, storage and a cache."""

    def __init__(self, connection: Connection, working: _WorkingTransport, jar: CookieJar) -> None:
        self.connection = connection
        self.cookies = CookieSync(connection, working.context_id, jar)
        self._transport = working.transport
        self._unused_tab: TabSession | None = working.first_tab

    @classmethod
    async def create(
        cls, browser: Browser, connection: Connection, settings: Settings, proxy: ProxyRules | None, jar: CookieJar
    ) -> Self:
        remote = bool(settings.options.browser_url)
        working = await _try_relay(connection, proxy, settings.browser.viewport)
        if working is None:
            logger.debug("The browser does not relay messages to tabs, so Playwright's pages are used.")
            working = await _open_first_tab(await PageTransport.create(connection, browser, proxy, remote=remote))
        # A browser that we start gets a flag for this.
        if remote and not settings.refuse_private:
            await _allow_local_network(connection, working.context_id)
        return cls(connection, working, jar)

    async def open_tab(self) -> TabSession:
        unused_tab = self._unused_tab
        self._unused_tab = None
        if unused_tab and not unused_tab.gone:
            return unused_tab
        if unused_tab:
            unused_tab.close()
        return await self._transport.open_tab()

    async def close(self) -> None:
        await self._transport.close()


async def _try_relay(
    connection: Connection, proxy: ProxyRules | None, window_size: tuple[int, int]
) -> _WorkingTransport | None:
    """None unless a command really gets to a tab and back.

    A browser that has dropped the deprecated calls may refuse to attach, refuse the message, or never answer it.
    """
    transport = await RelayTransport.create(connection, proxy, window_size)
    try:
        return await _open_first_tab(transport)
    except (ProtocolError, GoneError, TimeoutError):
        # If the trouble is that the browser is lost, this raises.
        await transport.close()
        return None


async def _open_first_tab(transport: Transport) -> _WorkingTransport:
    tab = await transport.open_tab()
    async with asyncio.timeout(_TRIAL_SECONDS):
        target = await tab.send("Target.getTargetInfo")
    return _WorkingTransport(transport, tab, target["targetInfo"]["browserContextId"])


async def _allow_local_network(connection: Connection, context_id: str) -> None:
    for permission in _LOCAL_NETWORK_PERMISSIONS:
        grant = {"permission": {"name": permission}, "setting": "granted", "browserContextId": context_id}
        with suppress(ProtocolError):
            await connection.send("Browser.setPermission", grant)
