"""Opens contexts in one browser, on the fastest of the transports that it supports."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Self

from playwright.async_api import Browser

from render_crawler._browser.cdp.connection import Connection
from render_crawler._browser.cdp.context import Context
from render_crawler._browser.cdp.page_transport import PageTransport
from render_crawler._browser.cdp.pipe import Pipe
from render_crawler._browser.cdp.playwright_connection import PlaywrightConnection
from render_crawler._browser.cdp.protocol import BrowserLostError, GoneError, ProtocolError
from render_crawler._browser.cdp.proxy import ProxyRules
from render_crawler._browser.cdp.relay import Relay
from render_crawler._browser.cdp.request_router import RequestRouter
from render_crawler._browser.cdp.target_transport import TargetTransport
from render_crawler._browser.cdp.transport import Transport
from render_crawler._model.settings import Settings

logger = logging.getLogger(__name__)

# The browser process answers the trial command itself, so this need not allow for a renderer's start.
_TRIAL_SECONDS = 5
# Chromium has split and renamed this permission over time.
_LOCAL_NETWORK_PERMISSIONS = ("local-network-access", "local-network", "loopback-network")

NewTransport = Callable[[], Awaitable[Transport]]


class Contexts:
    def __init__(self, connection: Connection, new_transport: NewTransport, settings: Settings) -> None:
        self.connection = connection
        self._new_transport = new_transport
        self._settings = settings
        # The context that showed at the start that the browser works.
        self._unused: Context | None = None

    @classmethod
    async def over_pipe(cls, pipe: Pipe, settings: Settings, proxy: ProxyRules | None) -> Self:
        new_transport = partial(TargetTransport.create, pipe, pipe, proxy, settings.browser.viewport)
        return await cls._start(pipe, new_transport, settings)

    @classmethod
    async def through_playwright(
        cls,
        browser: Browser,
        connection: PlaywrightConnection,
        settings: Settings,
        proxy: ProxyRules | None,
        *,
        plain: bool,
    ) -> Self:
        """With `plain`, tabs are always Playwright's pages, and see the requests of their service workers too."""
        remote = bool(settings.options.browser_url)
        router = None
        if plain:
            router = await RequestRouter.start(connection, shared_browser=remote)
        elif relayed := await cls._try_relay(connection, settings, proxy):
            return relayed
        new_transport = partial(PageTransport.create, connection, browser, proxy, router, remote=remote)
        return await cls._start(connection, new_transport, settings)

    async def open(self, trial_seconds: float | None = None) -> Context:
        """One that holds nothing yet. `trial_seconds` limits the wait for its tab's first answer."""
        if unused := self._unused:
            self._unused = None
            return unused
        transport = await self._new_transport()
        try:
            tab = await transport.open_tab()
            async with asyncio.timeout(trial_seconds):
                target = await tab.send("Target.getTargetInfo")
            context = Context(self.connection, transport, target["targetInfo"]["browserContextId"], tab)
            # A browser that we start gets a flag for this.
            if self._settings.options.browser_url and not self._settings.refuse_private:
                await self._allow_local_network(context)
        except BaseException:
            transport.close()
            raise
        return context

    @classmethod
    async def _start(
        cls, connection: Connection, new_transport: NewTransport, settings: Settings, trial_seconds: float | None = None
    ) -> Self:
        contexts = cls(connection, new_transport, settings)
        contexts._unused = await contexts.open(trial_seconds)
        return contexts

    @classmethod
    async def _try_relay(
        cls, connection: PlaywrightConnection, settings: Settings, proxy: ProxyRules | None
    ) -> Self | None:
        """None unless a command really gets to a tab and back.

        A browser that has dropped the deprecated calls may refuse to attach, refuse the message, or never answer it.
        """
        new_transport = partial(TargetTransport.create, connection, Relay(connection), proxy, settings.browser.viewport)
        try:
            return await cls._start(connection, new_transport, settings, _TRIAL_SECONDS)
        except (ProtocolError, GoneError, TimeoutError):
            if connection.lost:
                raise BrowserLostError from None
            logger.debug("The browser does not relay messages to tabs, so Playwright's pages are used.")
            return None

    async def _allow_local_network(self, context: Context) -> None:
        for permission in _LOCAL_NETWORK_PERMISSIONS:
            grant = {"permission": {"name": permission}, "setting": "granted", "browserContextId": context.id}
            with suppress(ProtocolError):
                await self.connection.send("Browser.setPermission", grant)
