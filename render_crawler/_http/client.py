"""Sends one HTTP request, with a deadline and a limit on the body. Only the fetcher uses it."""

import asyncio
import time

import aiohttp
from yarl import URL

from render_crawler._http.cookies import CookieJar
from render_crawler._http.failures import REQUEST_ERRORS, failure_of
from render_crawler._http.network import Proxies, PublicResolver
from render_crawler._http.request import Request
from render_crawler._http.response import Response
from render_crawler._model.enums import LoadError
from render_crawler._model.limits import HEADER_BYTES
from render_crawler._model.loading import Failure
from render_crawler._model.settings import Settings
from render_crawler._policy.secrets import with_secrets
from render_crawler._urls.addresses import is_private
from render_crawler._urls.parts import host_of, origin_of, target_of, without_route

_DNS_CACHE_SECONDS = 300


class Client:
    def __init__(self, settings: Settings, jar: CookieJar, proxies: Proxies) -> None:
        self._settings = settings
        self._jar = jar
        self._proxies = proxies
        self._session = _new_session(settings, proxies)

    async def close(self) -> None:
        await self._session.close()

    async def send(self, request: Request) -> Response | Failure:
        """Follows no redirect, and never tries again."""
        host = host_of(request.url)
        if self._settings.refuse_private and is_private(host):
            return Failure(LoadError.PRIVATE, f"{host} is a private address")
        timeout = self._settings.options.timeout
        try:
            async with asyncio.timeout(timeout):
                return await self._exchange(request)
        except TimeoutError:
            return Failure(LoadError.TIMEOUT, f"no complete answer within {timeout:g} s (--timeout)")
        except REQUEST_ERRORS as error:
            return failure_of(error, request.url)

    async def _exchange(self, request: Request) -> Response:
        address, proxy = self._address_and_proxy(request.url)
        jar = request.jar or self._jar
        began = time.monotonic()
        async with self._session.request(
            request.method,
            URL(address, encoded=True),
            headers=self._headers(request, jar),
            proxy=proxy,
            allow_redirects=False,
        ) as answer:
            latency = time.monotonic() - began
            cookies_changed = jar.receive(request.url, answer.headers.getall("Set-Cookie", ()))
            limit = request.body_limit(answer.status, answer.headers)
            body = await _read_just_past(limit, answer.content) if limit else b""
            return Response(
                url=request.url,
                status=answer.status,
                headers=answer.headers,
                body=body[:limit],
                truncated=len(body) > limit,
                latency=latency,
                cookies_changed=cookies_changed,
            )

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
    resolver = PublicResolver(proxies) if settings.refuse_private else aiohttp.ThreadedResolver()
    connector = aiohttp.TCPConnector(
        limit=0,
        ssl=not settings.options.insecure,
        resolver=resolver,
        ttl_dns_cache=_DNS_CACHE_SECONDS,
    )
    return aiohttp.ClientSession(
        connector=connector,
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=None),
        max_line_size=HEADER_BYTES,
        max_field_size=HEADER_BYTES,
        headers={
            "User-Agent": settings.user_agent,
            "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
            "Accept-Language": settings.browser.locale,
        },
    )


async def _read_just_past(limit: int, stream: aiohttp.StreamReader) -> bytes:
    """More than `limit` bytes show that the body goes on."""
    body = bytearray()
    while len(body) <= limit and (chunk := await stream.readany()):
        body += chunk
    return bytes(body)
