"""Which proxy a request takes, and which addresses it may not reach."""

import asyncio
import errno
import socket
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from aiohttp.abc import ResolveResult
from aiohttp.resolver import ThreadedResolver

from render_crawler._model.errors import InputError
from render_crawler._model.options import Options
from render_crawler._urls.addresses import ip_address_of, is_loopback, is_private
from render_crawler._urls.parts import host_of, scheme_of

_LOOKUP_SECONDS = 5


class Proxies:
    """--proxy carries everything. The usual variables leave out loopback and what NO_PROXY names."""

    def __init__(self, options: Options) -> None:
        # By what comes before `_PROXY` in the variable's name, in lower case.
        variables = {} if options.proxy else urllib.request.getproxies()
        self.carries_loopback = options.proxy is not None
        # The hosts that NO_PROXY names.
        self.bypassed = [name.strip() for name in variables.get("no", "").split(",") if name.strip()]
        self.by_scheme: dict[str, str] = {}
        for scheme in ("http", "https"):
            address = options.proxy or variables.get(scheme) or variables.get("all")
            if address:
                self.by_scheme[scheme] = address if "://" in address else f"http://{address}"

    def for_url(self, url: str) -> str | None:
        proxy = self.by_scheme.get(scheme_of(url))
        if proxy is None or self.carries_loopback:
            return proxy
        if is_loopback(host_of(url)) or urllib.request.proxy_bypass(urlsplit(url).netloc):
            return None
        if not proxy.startswith(("http://", "https://")):
            raise InputError(
                f"The proxy variables name a {scheme_of(proxy)} proxy, but only http and https ones work. "
                "Unset them, or pass --proxy."
            )
        return proxy


class PrivateAddressError(OSError):
    """A name resolves to an address that the crawl may not reach."""


class BrowserLikeResolver(ThreadedResolver):
    """Every name under `localhost` is this machine, as RFC 6761 has it. Many systems know only `localhost` itself."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        with _shortages_as_os_errors():
            if not is_loopback(host):
                return await super().resolve(host, port, family)
            results = await super().resolve("localhost", port, family)
        return [result | {"hostname": host} for result in results]


class PublicResolver(BrowserLikeResolver):
    """Refuses at the lookup that the connection uses, so a name cannot change its address in between."""

    def __init__(self, proxies: Proxies) -> None:
        super().__init__()
        # A proxy is the user's own choice, and is often on a private network.
        self._proxy_hosts = {urlsplit(address).hostname for address in proxies.by_scheme.values()}

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        results = await super().resolve(host, port, family)
        if host in self._proxy_hosts:
            return results
        for result in results:
            address = result["host"]
            if is_private(address):
                raise PrivateAddressError(0, f"{host} resolves to {address}")
        return results


async def leads_to_private(url: str, proxies: Proxies) -> bool | None:
    """None if the name does not resolve. Behind a proxy, which does the resolving, only the spelling is judged."""
    host = host_of(url)
    if is_private(host):
        return True
    if ip_address_of(host) or proxies.for_url(url):
        return False
    try:
        addresses = await _look_up(host)
    except (OSError, UnicodeError):
        return None
    return any(map(is_private, addresses))


async def _look_up(host: str) -> list[str]:
    async with asyncio.timeout(_LOOKUP_SECONDS):
        with _shortages_as_os_errors():
            results = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(address) for _family, _type, _protocol, _name, (address, *_) in results]


@contextmanager
def _shortages_as_os_errors() -> Iterator[None]:
    """For a lookup, which otherwise reports that this machine lacks something as a name that was not found."""
    try:
        yield
    except RuntimeError as error:
        raise OSError(errno.EAGAIN, "no thread can be started for the lookup") from error
    except socket.gaierror as error:
        if error.errno == socket.EAI_MEMORY:
            raise OSError(errno.ENOMEM, "no memory is left for the lookup") from error
        # This raises the true cause if no file descriptor is left.
        socket.socket().close()
        raise
