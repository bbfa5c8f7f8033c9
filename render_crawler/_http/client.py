"""Sends one HTTP request with aiohttp, with a limit on the body. Only sender.py uses it."""

import ssl
import time
from collections.abc import Awaitable, Callable
from functools import cached_property, partial
from http import HTTPStatus

import aiohttp
from multidict import CIMultiDictProxy
from yarl import URL

from render_crawler._http.body import read_body
from render_crawler._http.connections import Connections
from render_crawler._http.cookies import CookieJar
from render_crawler._http.failures import REQUEST_ERRORS, Trouble, Unclear, failure_of
from render_crawler._http.network import BrowserLikeResolver, Proxies, PublicResolver
from render_crawler._http.request import Request
from render_crawler._http.response import Response
from render_crawler._http.tls import tls_context
from render_crawler._model.limits import HEADER_BYTES, HEADERS_PER_RESPONSE
from render_crawler._model.loading import Failure
from render_crawler._model.settings import Settings
from render_crawler._policy.retries import is_shortage
from render_crawler._policy.secrets import with_secrets
from render_crawler._urls.parts import origin_of, scheme_of, target_of, without_route

_DNS_CACHE_SECONDS = 300
# With these, servers and load balancers turn away a client that does not speak HTTP/2. 464 is Amazon's.
_WRONG_VERSION_STATUSES = (HTTPStatus.UPGRADE_REQUIRED, HTTPStatus.HTTP_VERSION_NOT_SUPPORTED, 464)

# Given the request, the answer's headers and the jar: whether any value changed.
ReceiveCookies = Callable[[Request, CIMultiDictProxy[str], CookieJar], Awaitable[bool]]


class Client:
    def __init__(self, settings: Settings, proxies: Proxies, receive_cookies: ReceiveCookies) -> None:
        self._settings = settings
        self._proxies = proxies
        self._receive_cookies = receive_cookies
        self._connections = Connections(partial(_new_session, settings, proxies))

    async def close(self) -> None:
        await self._connections.close()

    async def send(self, request: Request, jar: CookieJar) -> Response | Failure | Unclear:
        """Follows no redirect, and never tries again. The caller sets the deadline."""
        try:
            async with self._connections.session_for(origin_of(request.url)) as session:
                return await self._exchange(session, request, jar)
        except REQUEST_ERRORS as error:
            failure = failure_of(error, request.url)
        if isinstance(failure, Failure) and is_shortage(failure):
            await self._connections.close_idle()
        return failure

    @cached_property
    def _tls_context(self) -> ssl.SSLContext:
        """Made on first need, because reading the trust store takes a while."""
        return tls_context(insecure=self._settings.options.insecure)

    async def _exchange(self, session: aiohttp.ClientSession, request: Request, jar: CookieJar) -> Response | Unclear:
        address, proxy = self._address_and_proxy(request.url)
        uses_tls = "https" in (scheme_of(address), scheme_of(proxy or ""))
        began = time.monotonic()
        async with session.request(
            request.method,
            URL(address, encoded=True),
            headers=self._headers(request, jar),
            data=request.body,
            proxy=proxy,
            ssl=self._tls_context if uses_tls else True,
            allow_redirects=False,
        ) as answer:
            latency = time.monotonic() - began
            cookies_changed = await self._receive_cookies(request, answer.headers, jar)
            body = await read_body(request, answer.status, answer.headers, answer.content.readany)
            response = Response(
                url=request.url,
                status=answer.status,
                headers=answer.headers,
                body=body.content,
                truncated=body.truncated,
                latency=latency,
                cookies_changed=cookies_changed,
            )
            if scheme_of(address) == "https" and _asks_for_http2(answer):
                return Unclear(Trouble.WRONG_VERSION, response)
            return response

    def _address_and_proxy(self, url: str) -> tuple[str, str | None]:
        address = without_route(url)
        folder_server = self._settings.folder_server
        if folder_server and origin_of(url) == folder_server.public_origin:
            return folder_server.local_origin + target_of(address), None
        return address, self._proxies.for_url(url)

    def _headers(self, request: Request, jar: CookieJar) -> dict[str, str]:
        headers = dict(request.headers)
        if cookies := jar.header(request.url):
            headers["cookie"] = cookies
        secrets = request.secrets.get(origin_of(request.url), {})
        return {name.title(): value for name, value in with_secrets(headers, secrets).items()}


def _new_session(settings: Settings, proxies: Proxies) -> aiohttp.ClientSession:
    resolver = PublicResolver(proxies) if settings.refuse_private else BrowserLikeResolver()
    connector = aiohttp.TCPConnector(limit=0, resolver=resolver, ttl_dns_cache=_DNS_CACHE_SECONDS)
    return aiohttp.ClientSession(
        connector=connector,
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=None),
        max_line_size=HEADER_BYTES,
        max_field_size=HEADER_BYTES,
        max_headers=HEADERS_PER_RESPONSE,
        headers={
            "User-Agent": settings.user_agent,
            "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
            "Accept-Language": settings.browser.locale,
        },
    )


def _asks_for_http2(answer: aiohttp.ClientResponse) -> bool:
    if answer.status in _WRONG_VERSION_STATUSES:
        return True
    # Node's HTTP/2 server writes such a refusal by hand, without the headers of an ordinary answer.
    return (
        answer.status == HTTPStatus.FORBIDDEN
        and answer.version == aiohttp.HttpVersion10
        and "Date" not in answer.headers
    )
