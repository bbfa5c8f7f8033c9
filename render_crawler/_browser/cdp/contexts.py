"""Opens contexts in one browser, on the faster of the transports that it supports."""

import asyncio
import logging
from contextlib import suppress
from typing import Self

from playwright.async_api import Browser

from render_crawler._browser.cdp.connection import Connection
from render_crawler._browser.cdp.context import Context
from render_crawler._browser.cdp.page_transport import PageTransport
from render_crawler._browser.cdp.protocol import BrowserLostError, GoneError, ProtocolError
from render_crawler._browser.cdp.proxy import ProxyRules
from render_crawler._browser.cdp.relay_transport import Relay, RelayTransport
from render_crawler._browser.cdp.request_router import RequestRouter
from render_crawler._browser.cdp.transport import Transport
from render_crawler._model.settings import Settings

logger = logging.getLogger(__name__)

# The browser process answers the trial command itself, so this need not allow for a renderer's start.
_TRIAL_SECONDS = 5
# Chromium has split and renamed this permission over time.
_LOCAL_NETWORK_PERMISSIONS = ("local-network-access", "local-network", "loopback-network")


class Contexts:
    def __init__(self, browser: Browser, connection: Connection, settings: Settings, proxy: ProxyRules | None) -> None:
        self.connection = connection
        self._browser = browser
        self._settings = settings
        self._proxy = proxy
        self._remote = bool(settings.options.browser_url)
        # Without it, tabs are Playwright's pages.
        self._relay: Relay | None = None
        self._request_router: RequestRouter | None = None
        # The context that showed at the start that the browser works.
        self._unused: Context | None = None

    @classmethod
    async def start(
        cls, browser: Browser, connection: Connection, settings: Settings, proxy: ProxyRules | None, *, plain: bool
    ) -> Self:
        """With `plain`, tabs are always Playwright's pages, and see the requests of their service workers too."""
        contexts = cls(browser, connection, settings, proxy)
        if plain:
            contexts._request_router = await RequestRouter.start(connection, shared_browser=contexts._remote)
        else:
            await contexts._try_relay()
        contexts._unused = await contexts.open()
        return contexts

    async def open(self) -> Context:
        """One that holds nothing yet."""
        if unused := self._unused:
            self._unused = None
            return unused
        transport = await self._new_transport()
        try:
            tab = await transport.open_tab()
            async with asyncio.timeout(_TRIAL_SECONDS if self._relay and not self._relay.has_answered else None):
                target = await tab.send("Target.getTargetInfo")
            context = Context(self.connection, transport, target["targetInfo"]["browserContextId"], tab)
            # A browser that we start gets a flag for this.
            if self._remote and not self._settings.refuse_private:
                await self._allow_local_network(context)
        except BaseException:
            transport.close()
            raise
        return context

    async def _try_relay(self) -> None:
        """Keeps the relay only if a command really gets to a tab and back.

        A browser that has dropped the deprecated calls may refuse to attach, refuse the message, or never answer it.
        """
        self._relay = Relay(self.connection)
        try:
            self._unused = await self.open()
        except (ProtocolError, GoneError, TimeoutError):
            if self.connection.lost:
                raise BrowserLostError from None
            logger.debug("The browser does not relay messages to tabs, so Playwright's pages are used.")
            self._relay = None

    async def _new_transport(self) -> Transport:
        if self._relay:
            return await RelayTransport.create(self._relay, self._proxy, self._settings.browser.viewport)
        return await PageTransport.create(
            self.connection, self._browser, self._proxy, self._request_router, remote=self._remote
        )

    async def _allow_local_network(self, context: Context) -> None:
        for permission in _LOCAL_NETWORK_PERMISSIONS:
            grant = {"permission": {"name": permission}, "setting": "granted", "browserContextId": context.id}
            with suppress(ProtocolError):
                await self.connection.send("Browser.setPermission", grant)
