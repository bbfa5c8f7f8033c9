"""One GET request, with a deadline and a size cap. It follows no redirect."""

import asyncio
import os
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from urllib.parse import quote

import aiohttp
from aiohttp.http_exceptions import LineTooLong
from multidict import CIMultiDictProxy
from yarl import URL

from render_crawler._http.cookies import Jar
from render_crawler._http.network import PrivateAddressError, Proxies, PublicResolver
from render_crawler._model.limits import HEADER_BYTES, REDIRECT_HOPS
from render_crawler._model.loading import Failure
from render_crawler._model.settings import Settings
from render_crawler._policy.request_rules import with_secrets
from render_crawler._policy.retries import parse_retry_after
from render_crawler._urls.addresses import is_private
from render_crawler._urls.parts import host_of, origin_of, split_login, target_of, without_route
from render_crawler._urls.resolving import resolve

Secrets = Mapping[str, Mapping[str, str]]

_REDIRECT_STATUSES = {301, 302, 303, 307, 308}
_DNS_CACHE_SECONDS = 300


@dataclass(frozen=True)
class Response:
    url: str
    status: int
    headers: CIMultiDictProxy[str]
    body: bytes
    # True if the body went on past the cap.
    cut: bool
    latency: float
    cookies_changed: bool

    def header(self, name: str) -> str:
        """All values under that name, as text that is safe to record."""
        return ", ".join(self.headers.getall(name, ())).encode(errors="surrogateescape").decode(errors="replace")

    @property
    def is_redirect(self) -> bool:
        return self.status in _REDIRECT_STATUSES and bool(self.headers.get("Location"))

    @property
    def location(self) -> str | None:
        raw = self.headers.get("Location", "").encode(errors="surrogateescape")
        return resolve(re.sub(rb"[\x80-\xff]+", lambda run: quote(run[0]).encode(), raw).decode(), self.url)

    @property
    def retry_after(self) -> float | None:
        return parse_retry_after(self.headers.get("Retry-After"), time.time())


# Given the status and the headers: how many bytes of the body to read at most.
Appetite = Callable[[int, CIMultiDictProxy[str]], int]


class Client:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.jar = Jar(settings.state.cookies)
        self.proxies = Proxies(settings.options)
        resolver = PublicResolver(self.proxies) if settings.refuse_private else aiohttp.ThreadedResolver()
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, ssl=not settings.options.insecure, resolver=resolver, ttl_dns_cache=_DNS_CACHE_SECONDS
            ),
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

    async def close(self) -> None:
        await self._session.close()

    async def get(self, url: str, secrets: Secrets, appetite: Appetite) -> Response | Failure:
        if self._settings.refuse_private and is_private(host_of(url)):
            return Failure("private", f"{host_of(url)} is a private address")
        timeout = self._settings.options.timeout
        try:
            async with asyncio.timeout(timeout):
                return await self._exchange(url, secrets, appetite)
        except TimeoutError:
            return Failure("timeout", f"no complete answer within {timeout:g} s (--timeout)")
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError) as error:
            return _failure(error, url)

    async def follow(self, url: str, secrets: Secrets, appetite: Appetite) -> Response | Failure:
        """For robots.txt, whose redirects no rule judges. A chain that never ends gives its last redirect."""
        result = await self.get(url, secrets, appetite)
        for _ in range(REDIRECT_HOPS):
            if isinstance(result, Failure) or not result.is_redirect or not result.location:
                break
            result = await self.get(split_login(result.location)[0], secrets, appetite)
        return result

    async def _exchange(self, url: str, secrets: Secrets, appetite: Appetite) -> Response:
        cookies = self.jar.header(url)
        headers = with_secrets({"cookie": cookies} if cookies else {}, secrets.get(origin_of(url), {}))
        headers = {name.title(): value for name, value in headers.items()}
        address, proxy = without_route(url), self.proxies.for_url(url)
        if (mirror := self._settings.mirror) and origin_of(url) == mirror[0]:
            address, proxy = mirror[1] + target_of(address), None
        began = time.monotonic()
        request = self._session.get(URL(address, encoded=True), headers=headers, proxy=proxy, allow_redirects=False)
        async with request as answer:
            latency = time.monotonic() - began
            changed = self.jar.receive(url, answer.headers.getall("Set-Cookie", ()))
            most, body = appetite(answer.status, answer.headers), bytearray()
            while most and len(body) <= most and (chunk := await answer.content.readany()):
                body += chunk
            cut = len(body) > most
            return Response(
                url, answer.status, answer.headers, bytes(body[:most] if cut else body), cut, latency, changed
            )


def _failure(error: BaseException, url: str) -> Failure:
    """Worded here, because the library's messages can repeat a proxy's password."""
    cause = getattr(error, "os_error", None) if not isinstance(error, aiohttp.ClientSSLError) else None
    if isinstance(cause, PrivateAddressError):
        return Failure("private", str(cause.strerror))
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return Failure("connection", f"the proxy answered {error.status}; check --proxy and its password")
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        reason = getattr(error.certificate_error, "verify_message", "it cannot be verified")
        return Failure("tls", f"bad certificate: {reason} (--insecure accepts it)")
    if isinstance(error, aiohttp.ClientSSLError):
        return Failure("tls", "the TLS handshake failed; the server may speak plain http://")
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return Failure("dns", f"the name {error.host} was not found")
    if isinstance(error, aiohttp.ClientConnectorError):
        peer = "the proxy at " if isinstance(error, aiohttp.ClientProxyConnectionError) else ""
        why = os.strerror(error.errno).lower() if error.errno and error.errno > 0 else "connection refused"
        return Failure("connection", f"cannot connect to {peer}{error.host}:{error.port}: {why}")
    if any(isinstance(link, LineTooLong) or "Too many headers" in str(link) for link in _causes(error)):
        return Failure("too_large", f"headers over the limit of {HEADER_BYTES // 1024} KB each, or too many")
    if isinstance(error, aiohttp.ClientPayloadError):
        return Failure("connection", "the body was cut short or cannot be decompressed")
    if isinstance(error, aiohttp.ClientConnectionError | OSError):
        return Failure("connection", f"{host_of(url)} closed the connection without an answer")
    if isinstance(error, ValueError):
        return Failure("other", "the address cannot be requested")
    return Failure("other", "the answer is not valid HTTP")


def _causes(error: BaseException | None) -> list[BaseException]:
    return [error, *_causes(error.__cause__)] if error else []
