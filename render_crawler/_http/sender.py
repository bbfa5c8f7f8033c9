"""Gets the answer to one request: from our own client if it is ordinary, and otherwise from the browser."""

import asyncio
import logging
from collections import Counter
from dataclasses import replace

from multidict import CIMultiDictProxy

from render_crawler._http.browser_client import BrowserClient
from render_crawler._http.client import Client
from render_crawler._http.connections import most_connections
from render_crawler._http.cookies import CookieJar
from render_crawler._http.failures import Trouble, Unclear
from render_crawler._http.network import Proxies
from render_crawler._http.request import Purpose, Request
from render_crawler._http.response import Response
from render_crawler._http.set_cookie import is_latin1
from render_crawler._http.well_formed import has_ordinary_encoding, is_ordinary_cookie
from render_crawler._model.enums import LoadError
from render_crawler._model.loading import Failure, Fault
from render_crawler._model.settings import Settings
from render_crawler._policy.secrets import login_among
from render_crawler._urls.addresses import is_private
from render_crawler._urls.parts import host_of, origin_of, scheme_of

logger = logging.getLogger(__name__)

# One odd page does not make its whole origin slow, but an odd server is not asked everything twice.
_ODD_ANSWERS_IN_A_ROW = 2
_TROUBLE_OF_A_WHOLE_ORIGIN = (Trouble.CERTIFICATE, Trouble.HANDSHAKE, Trouble.WRONG_VERSION, Trouble.SIGN_IN)
_TROUBLE_THAT_WE_NAME_BEST = (Trouble.CERTIFICATE, Trouble.NO_ANSWER, Trouble.BODY)
_ENCODING_LENGTH = 50


class Sender:
    def __init__(self, settings: Settings, jar: CookieJar, proxies: Proxies) -> None:
        # Set when rendering.
        self.browser: BrowserClient | None = None
        # Those that answered a password with a challenge, as in Digest sign-in.
        self.challenging_origins: set[str] = set()
        self._settings = settings
        self._jar = jar
        self._client = Client(settings, proxies, self._receive_cookies)
        self._room_for_requests = asyncio.Semaphore(most_connections())
        self._answering_origins: set[str] = set()
        self._odd_answers_by_origin: Counter[str] = Counter()
        # The origins that only the browser is asked for, and why.
        self._trouble_by_origin: dict[str, Trouble] = {}

    async def close(self) -> None:
        await self._client.close()

    async def send(self, request: Request) -> Response | Failure:
        """Follows no redirect."""
        host = host_of(request.url)
        if self._settings.refuse_private and is_private(host):
            return Failure(LoadError.PRIVATE, f"{host} is a private address")
        timeout = self._settings.options.timeout
        try:
            # Waiting for a file descriptor is no slowness of the server's, so the timeout starts after it.
            async with self._room_for_requests, asyncio.timeout(timeout):
                return await self._answer_to(request, request.jar or self._jar)
        except TimeoutError:
            return Failure(LoadError.TIMEOUT, f"no complete answer within {timeout:g} s (--timeout)")

    async def _answer_to(self, request: Request, jar: CookieJar) -> Response | Failure:
        origin = origin_of(request.url)
        browser = self._browser_for(request)
        if browser and (origin in self._trouble_by_origin or request.purpose is Purpose.BROWSER_TRIAL):
            return await self._ask_browser(browser, request, jar, self._trouble_by_origin.get(origin))
        if browser and jar.has_latin1_cookie_for(request.url):
            result = await self._ask_browser(browser, request, jar, trouble=None)
            # If the browser does not trust the server, it is better asked without the cookie than not at all.
            if isinstance(result, Response) or result.error is not LoadError.TLS:
                return result

        own = await self._client.send(request, jar)
        if isinstance(own, Response):
            self._answering_origins.add(origin)
            own = _if_unclear(own, request) or own
        if not isinstance(own, Unclear):
            self._odd_answers_by_origin.pop(origin, None)
            return own
        if not self._browser_may_do_better(own, origin):
            return own.result
        if browser is None:
            return _without_browser(own, request)

        logger.debug("%s: the browser requests it again (%s)", request.url, own.trouble.name.lower().replace("_", " "))
        if own.trouble is Trouble.SIGN_IN:
            self.challenging_origins.add(origin)
        result = await self._ask_browser(browser, request, jar, own.trouble)
        if isinstance(result, Failure):
            return _clearer_failure(own, result)
        self._remember(origin, own.trouble)
        return result

    async def _ask_browser(
        self, browser: BrowserClient, request: Request, jar: CookieJar, trouble: Trouble | None
    ) -> Response | Failure:
        origin = origin_of(request.url)
        expects_challenge = origin in self.challenging_origins
        result = await browser.send(request, jar)
        if not expects_challenge and isinstance(result, Response) and _can_answer_challenge(result, request):
            self.challenging_origins.add(origin)
            result = await browser.send(request, jar)
        return _judged_by_length(result, request, trouble)

    def _browser_for(self, request: Request) -> BrowserClient | None:
        folder_server = self._settings.folder_server
        # The browser would ask the real site for which a build folder stands in.
        is_for_folder = folder_server and origin_of(request.url) == folder_server.public_origin
        return None if is_for_folder or request.purpose is Purpose.PART_OF_PAGE else self.browser

    def _browser_may_do_better(self, unclear: Unclear, origin: str) -> bool:
        if unclear.trouble not in (Trouble.NO_ANSWER, Trouble.WRONG_VERSION):
            return True
        # These may be a refusal of our protocol, but not from a server that has spoken it with us.
        return scheme_of(origin) == "https" and origin not in self._answering_origins

    def _remember(self, origin: str, trouble: Trouble) -> None:
        self._odd_answers_by_origin[origin] += 1
        if trouble in _TROUBLE_OF_A_WHOLE_ORIGIN or self._odd_answers_by_origin[origin] >= _ODD_ANSWERS_IN_A_ROW:
            self._trouble_by_origin[origin] = trouble

    async def _receive_cookies(self, request: Request, headers: CIMultiDictProxy[str], jar: CookieJar) -> bool:
        lines = headers.getall("Set-Cookie", ())
        if not lines:
            return False
        url = request.url
        date = headers.get("Date", "")
        if self.browser is None or request.purpose is not Purpose.PAGE:
            return jar.receive(url, lines, date)
        # The browser would take these, but cannot tell us their bytes.
        latin1_lines = [line for line in lines if is_latin1(line)]
        other_lines = [line for line in lines if not is_latin1(line)]
        if all(is_ordinary_cookie(line, url) for line in other_lines):
            return jar.receive(url, lines, date)
        changed = await self.browser.receive_cookies(url, other_lines, jar)
        if isinstance(changed, Failure):
            return jar.receive(url, lines, date)
        return jar.receive(url, latin1_lines, date) or changed


def _if_unclear(response: Response, request: Request) -> Unclear | None:
    if response.body and not has_ordinary_encoding(response.headers):
        return Unclear(Trouble.HEADERS, response)
    return Unclear(Trouble.SIGN_IN, response) if _can_answer_challenge(response, request) else None


def _can_answer_challenge(response: Response, request: Request) -> bool:
    return bool(response.challenge and login_among(request.secrets.get(origin_of(request.url), {})))


def _without_browser(unclear: Unclear, request: Request) -> Response | Failure:
    response = unclear.result
    if isinstance(response, Failure):
        if unclear.trouble in (Trouble.HANDSHAKE, Trouble.HEADERS, Trouble.BODY):
            return Failure(response.error, f"{response.detail}; --mode render may accept that")
        return response
    if unclear.trouble is Trouble.WRONG_VERSION:
        return replace(response, detail="the server may speak only HTTP/2, which needs --mode render")
    if unclear.trouble is Trouble.SIGN_IN:
        return replace(response, detail=f"the server asks for {response.challenge} sign-in, which needs --mode render")
    if request.purpose is Purpose.SITEMAP:
        # Their reader undoes gzip by itself.
        return response
    encoding = response.header("Content-Encoding")[:_ENCODING_LENGTH]
    return Failure(LoadError.OTHER, f"the body has the Content-Encoding '{encoding}', which needs --mode render")


def _judged_by_length(result: Response | Failure, request: Request, trouble: Trouble | None) -> Response | Failure:
    """The browser hands over what it has of a body, and does not say whether that is all."""
    if isinstance(result, Failure) or result.truncated or not request.body_limit(result.status, result.headers):
        return result
    stated_length = result.header("Content-Length")
    if stated_length == str(len(result.body)):
        return result
    is_encoded = "Content-Encoding" in result.headers or "Transfer-Encoding" in result.headers
    is_comparable = stated_length.isdecimal() and not is_encoded
    if not is_comparable and trouble is not Trouble.BODY:
        return result
    if not result.body:
        return Failure(LoadError.CONNECTION, "the body is missing, or cannot be decompressed")
    return replace(result, may_be_cut_short=True)


def _clearer_failure(own: Unclear, browsers: Failure) -> Failure:
    if isinstance(own.result, Response) or browsers.fault is Fault.OURS:
        return browsers
    if browsers.error is LoadError.OTHER:
        return Failure(own.result.error, f"{own.result.detail}; {browsers.detail}")
    is_same_cause = browsers.error is own.result.error and own.trouble in _TROUBLE_THAT_WE_NAME_BEST
    return own.result if is_same_cause else browsers
