"""What must be looked up before a page's request may go to another host."""

import asyncio

from render_crawler._http.network import Proxies, leads_to_private
from render_crawler._urls.parts import origin_of

# A name is looked up again this often, since it may have been pointed elsewhere.
_ADDRESS_SECONDS = 30


class DnsCache:
    def __init__(self, proxies: Proxies) -> None:
        self._proxies = proxies
        self._addresses: dict[str, tuple[float, asyncio.Task[bool | None]]] = {}

    async def is_private(self, url: str) -> bool:
        origin, now = origin_of(url), asyncio.get_running_loop().time()
        if origin not in self._addresses or self._addresses[origin][0] < now:
            lookup = asyncio.create_task(leads_to_private(origin, self._proxies))
            self._addresses[origin] = now + _ADDRESS_SECONDS, lookup
        return bool(await asyncio.shield(self._addresses[origin][1]))

    def close(self) -> None:
        for _, task in self._addresses.values():
            task.cancel()
