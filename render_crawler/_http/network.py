"""The way out: which proxy a request takes, and which addresses it may not reach."""

import asyncio
import socket
import urllib.request
from urllib.parse import urlsplit

from aiohttp.abc import ResolveResult
from aiohttp.resolver import ThreadedResolver

from render_crawler._model.errors import InputError
from render_crawler._model.options import Options
from render_crawler._urls.addresses import is_loopback, is_private, literal
from render_crawler._urls.parts import host_of

_LOOKUP_SECONDS = 5


class Proxies:
    """--proxy carries everything. The usual variables leave out loopback and what NO_PROXY names."""

    def __init__(self, options: Options) -> None:
        found = {} if options.proxy else urllib.request.getproxies()
        self.carries_loopback = options.proxy is not None
        self.bypassed = [name.strip() for name in found.get("no", "").split(",") if name.strip()]
        self.by_scheme: dict[str, str] = {}
        for scheme in ("http", "https"):
            if address := options.proxy or found.get(scheme) or found.get("all"):
                self.by_scheme[scheme] = address if "://" in address else f"http://{address}"

    def for_url(self, url: str) -> str | None:
        proxy = self.by_scheme.get(url.partition(":")[0])
        if proxy is None or self.carries_loopback:
            return proxy
        if is_loopback(host_of(url)) or urllib.request.proxy_bypass(urlsplit(url).netloc):
            return None
        if not proxy.startswith(("http://", "https://")):
            raise InputError(
                f"The proxy variables name a {proxy.partition(':')[0]} proxy, but only http and https ones work. "
                "Unset them, or pass --proxy."
            )
        return proxy


class PrivateAddressError(OSError):
    pass


class PublicResolver(ThreadedResolver):
    """Refuses at the lookup that the connection uses, so a name cannot change its address in between."""

    def __init__(self, proxies: Proxies) -> None:
        super().__init__()
        self._exempt = {urlsplit(address).hostname for address in proxies.by_scheme.values()}

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        results = await super().resolve(host, port, family)
        if host not in self._exempt and (private := next((r["host"] for r in results if is_private(r["host"])), None)):
            raise PrivateAddressError(0, f"{host} resolves to {private}")
        return results


async def leads_to_private(url: str, proxies: Proxies) -> bool | None:
    """None if the name does not resolve. Behind a proxy, which does the resolving, only the spelling is judged."""
    host = host_of(url)
    if is_private(host) or literal(host) or proxies.for_url(url):
        return is_private(host)
    try:
        async with asyncio.timeout(_LOOKUP_SECONDS):
            found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return None
    return any(is_private(str(address[4][0])) for address in found)
