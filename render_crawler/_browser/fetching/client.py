"""Lends the fetcher a browser. No tab is opened until an answer needs one."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from render_crawler._browser.cdp.context import Context
from render_crawler._browser.cdp.protocol import GoneError, ProtocolError
from render_crawler._browser.fetching.navigation import NavigationError
from render_crawler._browser.fetching.tab import FetchingTab
from render_crawler._browser.network.net_errors import failure_of_net_error
from render_crawler._browser.process.chromium import Chromium
from render_crawler._http.browser_client import Shown
from render_crawler._http.cookies import CookieJar, cookie_key, has_expired
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.network import leads_to_private
from render_crawler._http.request import Request
from render_crawler._http.response import Response
from render_crawler._model.cookie import Cookie
from render_crawler._model.enums import LoadError
from render_crawler._model.errors import CrawlError
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Failure, Fault
from render_crawler._model.settings import Settings
from render_crawler._urls.parts import host_of

_BROWSER_ERRORS = (NavigationError, ProtocolError, GoneError)


def lend_browser(chromium: Chromium, settings: Settings, fetcher: Fetcher) -> None:
    """The tabs that this leads to are closed with the browser."""
    fetcher.sender.browser = ChromiumClient(chromium.open_context, settings, fetcher)


@asynccontextmanager
async def browser_on_first_need(settings: Settings, fetcher: Fetcher, notify: Notify) -> AsyncIterator[None]:
    """For a process that renders nothing itself, and may well have no browser."""
    chromium = Chromium(settings, fetcher, notify)

    async def open_context() -> Context:
        try:
            return await chromium.open_context()
        except CrawlError as error:
            raise ProtocolError(f"it takes a browser on this machine too. {error}".removesuffix(".")) from None

    fetcher.sender.browser = ChromiumClient(open_context, settings, fetcher)
    try:
        yield
    finally:
        await chromium.close()


class ChromiumClient:
    """A `BrowserClient`."""

    def __init__(self, open_context: Callable[[], Awaitable[Context]], settings: Settings, fetcher: Fetcher) -> None:
        self._open_context = open_context
        self._settings = settings
        self._fetcher = fetcher
        self._idle_tabs: list[FetchingTab] = []

    async def send(self, request: Request, jar: CookieJar) -> Response | Failure:
        if self._settings.refuse_private and (refusal := await self._refusal_of_address(request.url)):
            return refusal
        try:
            async with self._tab() as tab:
                before = await _load_cookies(tab, jar)
                response = await tab.fetch(request)
                return replace(response, cookies_changed=await _store_cookies(tab.context, before, jar))
        except _BROWSER_ERRORS as error:
            return _failure_of(error)

    async def show(self, response: Response) -> Shown | Failure:
        try:
            async with self._tab() as tab:
                return await tab.show(response)
        except _BROWSER_ERRORS as error:
            return _failure_of(error)

    async def receive_cookies(self, url: str, set_cookie_lines: Sequence[str], jar: CookieJar) -> bool | Failure:
        try:
            async with self._tab() as tab:
                before = await _load_cookies(tab, jar)
                await tab.receive_cookies(url, set_cookie_lines)
                return await _store_cookies(tab.context, before, jar)
        except _BROWSER_ERRORS as error:
            return _failure_of(error)

    async def _refusal_of_address(self, url: str) -> Failure | None:
        is_private = await leads_to_private(url, self._fetcher.proxies)
        if is_private is None:
            return Failure(LoadError.DNS, f"the name {host_of(url)} was not found")
        return Failure(LoadError.PRIVATE, f"{host_of(url)} resolves to a private address") if is_private else None

    @asynccontextmanager
    async def _tab(self) -> AsyncIterator[FetchingTab]:
        tab = self._idle_tab() or await self._new_tab()
        try:
            yield tab
        except NavigationError:
            self._idle_tabs.append(tab)
            raise
        except BaseException:
            # It may be in the middle of a navigation.
            tab.context.close()
            raise
        self._idle_tabs.append(tab)

    def _idle_tab(self) -> FetchingTab | None:
        while self._idle_tabs:
            tab = self._idle_tabs.pop()
            if not tab.session.gone:
                return tab
            tab.context.close()
        return None

    async def _new_tab(self) -> FetchingTab:
        context = await self._open_context()
        try:
            tab = FetchingTab(context, await context.open_tab(), self._fetcher)
            await tab.set_up(self._settings)
        except BaseException:
            context.close()
            raise
        return tab


async def _load_cookies(tab: FetchingTab, jar: CookieJar) -> list[Cookie]:
    """Returns them as the browser holds them, which may differ in small ways."""
    cookies = jar.all()
    await tab.context.set_cookies([cookie for cookie in cookies if not cookie.is_latin1])
    for cookie in cookies:
        if cookie.is_latin1 and not has_expired(cookie):
            # CDP takes only text, so these bytes can get into the browser only as a server's header.
            await tab.receive_cookies(f"https://{cookie.domain.lstrip('.')}/", [_as_latin1_header(cookie)])
    return await tab.context.cookies() if cookies else []


def _as_latin1_header(cookie: Cookie) -> str:
    line = f"{cookie.name}={cookie.value}; Path={cookie.path}"
    if cookie.domain.startswith("."):
        line += f"; Domain={cookie.domain}"
    if cookie.secure:
        line += "; Secure"
    return line.encode("latin-1").decode(errors="surrogateescape")


async def _store_cookies(context: Context, before: list[Cookie], jar: CookieJar) -> bool:
    """Only what has changed since `before`, because other requests may have used the jar meanwhile."""
    after = await context.cookies()
    remaining = {cookie_key(cookie) for cookie in after}
    deleted = [cookie.as_deleted() for cookie in before if cookie_key(cookie) not in remaining]
    written = [cookie for cookie in after if cookie not in before]
    changes = [jar.put(cookie) for cookie in (*deleted, *written)]
    return any(changes)


def _failure_of(error: NavigationError | ProtocolError | GoneError) -> Failure:
    if isinstance(error, NavigationError):
        return failure_of_net_error(str(error))
    if isinstance(error, GoneError):
        return Failure(LoadError.CRASHED, str(error), Fault.OURS)
    return Failure(LoadError.OTHER, str(error))
