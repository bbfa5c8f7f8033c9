"""Tells whether a page's request would go to a private address, without a DNS lookup for each request."""

import asyncio
from typing import NamedTuple

from render_crawler._http.network import Proxies, leads_to_private
from render_crawler._urls.parts import origin_of

# A name is looked up again this often, since it may have been pointed elsewhere.
_LIFETIME_SECONDS = 30


class _Lookup(NamedTuple):
    is_private: asyncio.Task[bool | None]
    stale_at: float


class DnsCache:
    def __init__(self, proxies: Proxies) -> None:
        self._proxies = proxies
        # By origin.
        self._lookups: dict[str, _Lookup] = {}

    async def is_private(self, url: str) -> bool:
        origin = origin_of(url)
        now = asyncio.get_running_loop().time()
        lookup = self._lookups.get(origin)
        if lookup is None or lookup.stale_at < now:
            task = asyncio.create_task(leads_to_private(origin, self._proxies))
            lookup = _Lookup(task, now + _LIFETIME_SECONDS)
            self._lookups[origin] = lookup
        # Other requests may be waiting for the same lookup.
        return bool(await asyncio.shield(lookup.is_private))

    def close(self) -> None:
        for lookup in self._lookups.values():
            lookup.is_private.cancel()
