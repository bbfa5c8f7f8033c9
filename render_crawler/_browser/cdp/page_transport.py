"""The transport in which each tab is an ordinary Playwright page with a CDP session of its own.

Only the session is used, never the page's own methods. Playwright's interception would turn the cache off, and none of
its calls can be given a deadline that also frees the tab.
"""

import asyncio
from functools import partial
from typing import Self

from playwright.async_api import Browser, BrowserContext, CDPSession, Page, ProxySettings

from render_crawler._browser.cdp.playwright_connection import PlaywrightConnection, error_of, is_refusal, listen
from render_crawler._browser.cdp.protocol import BrowserLostError, Json, ProtocolError
from render_crawler._browser.cdp.proxy import ProxyRules
from render_crawler._browser.cdp.request_router import RequestRouter
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._model.errors import CrawlError

# Playwright sends loopback through the proxy too, unless it is listed.
_LOOPBACK_HOSTS = ("localhost", "*.localhost", "127.0.0.0/8", "[::1]")


class PageTransport:
    def __init__(self, connection: PlaywrightConnection, context: BrowserContext, router: RequestRouter | None) -> None:
        self._connection = connection
        self._context = context
        self._router = router

    @classmethod
    async def create(
        cls,
        connection: PlaywrightConnection,
        browser: Browser,
        proxy: ProxyRules | None,
        router: RequestRouter | None,
        *,
        remote: bool,
    ) -> Self:
        """With a `router`, a tab's `Fetch` events and commands are those of the whole context."""
        creating = browser.new_context(
            proxy=_playwright_proxy(proxy, remote) if proxy else None,
            accept_downloads=False,
            # Each tab's own session sets these, and Playwright's defaults would compete with it.
            no_viewport=True,
            color_scheme="null",
        )
        return cls(connection, await connection.call(creating), router)

    async def open_tab(self) -> TabSession:
        page = await self._connection.call(self._context.new_page())
        cdp_session = await self._connection.call(self._context.new_cdp_session(page))
        answer = await self._connection.call(cdp_session.send("Target.getTargetInfo"))
        target = answer["targetInfo"]
        if self._router is None:
            return _PageSession(self._connection, page, cdp_session, target["targetId"])
        session = _RoutedPageSession(self._connection, page, cdp_session, target["targetId"])
        self._router.add(session, target["browserContextId"])
        return session

    def close(self) -> None:
        self._connection.start_call(self._context.close())


class _PageSession(TabSession):
    """Playwright itself closes the dialogs of a page that has no listener for them."""

    # Playwright emulates focus on its pages, which keeps them visible, and another session cannot undo that.
    can_hide = False

    def __init__(self, connection: PlaywrightConnection, page: Page, cdp_session: CDPSession, target_id: str) -> None:
        self._connection = connection
        self._page = page
        self._cdp_session = cdp_session
        super().__init__(target_id)
        page.on("close", lambda _: self._on_lost())
        connection.on_lost(self._on_lost)
        self.on_gone(partial(connection.off_lost, self._on_lost))

    def close(self) -> None:
        self._connection.start_call(self._page.close())

    def _transmit(self, method: str, params: Json, answer: asyncio.Future[Json] | None) -> None:
        command = self._start_command(method, params)
        if answer is not None:
            command.add_done_callback(partial(self._complete, answer))

    def _start_command(self, method: str, params: Json) -> asyncio.Task[Json]:
        return self._connection.start_call(self._cdp_session.send(method, params))

    def _on_lost(self) -> None:
        self.mark_gone(BrowserLostError())

    def _subscribe(self, event: str) -> None:
        listen(self._cdp_session, event, partial(self.deliver, event))

    def _complete(self, answer: asyncio.Future[Json], command: asyncio.Task[Json]) -> None:
        if answer.done() or command.cancelled():
            return
        error = error_of(command)
        if error is None:
            answer.set_result(command.result())
        elif is_refusal(error):
            answer.set_exception(ProtocolError(_browsers_message(error)))
        else:
            self._on_lost()


class _RoutedPageSession(_PageSession):
    """A tab whose requests are paused by a `RequestRouter`, and so must be answered to the browser itself."""

    def _transmit(self, method: str, params: Json, answer: asyncio.Future[Json] | None) -> None:
        if method != "Fetch.enable":
            super()._transmit(method, params, answer)
        elif answer is not None:
            # The router has done that for all tabs.
            answer.set_result({})

    def _start_command(self, method: str, params: Json) -> asyncio.Task[Json]:
        if method.startswith("Fetch."):
            return self._connection.post(method, params)
        return super()._start_command(method, params)


def _browsers_message(refusal: BaseException) -> str:
    """Playwright writes "CDPSession.send: Protocol error (Page.navigate): " before it."""
    first_line = str(refusal).splitlines()[0]
    _prefix, _, message = first_line.partition("): ")
    return message or first_line


def _playwright_proxy(proxy: ProxyRules, remote: bool) -> ProxySettings | None:
    """A Playwright context takes one server for all schemes."""
    if proxy.has_several_servers:
        if remote:
            raise CrawlError(
                "This remote browser cannot be given different proxies for http and https. "
                "Name the same one in HTTP_PROXY and HTTPS_PROXY, or pass --proxy."
            )
        # The context inherits them from the browser's command line.
        return None
    bypassed = list(proxy.bypassed)
    bypassed += [f"{scheme}://*" for scheme in ("http", "https") if scheme not in proxy.servers]
    if not proxy.carries_loopback:
        bypassed += _LOOPBACK_HOSTS
    (server,) = set(proxy.servers.values())
    return ProxySettings(server=server, bypass=",".join(bypassed))
