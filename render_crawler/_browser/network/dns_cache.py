"""What must be looked up before a page's request may go to another host."""

import asyncio

from render_crawler._http.client import Client, Response
from render_crawler._http.network import leads_to_private
from render_crawler._model.limits import ROBOTS_BYTES
from render_crawler._model.settings import Settings
from render_crawler._policy.robots import Robots, parse_robots
from render_crawler._urls.parts import origin_of

# A name is looked up again this often, since it may have been pointed elsewhere.
_ADDRESS_SECONDS = 30
_ROBOTS_SECONDS = 24 * 3600


class Outside:
    def __init__(self, settings: Settings, client: Client) -> None:
        self._settings, self._client = settings, client
        self._addresses: dict[str, tuple[float, asyncio.Task[bool | None]]] = {}
        self._robots: dict[str, tuple[float, asyncio.Task[Robots]]] = {}

    async def is_private(self, url: str) -> bool:
        origin, now = origin_of(url), asyncio.get_running_loop().time()
        if origin not in self._addresses or self._addresses[origin][0] < now:
            lookup = asyncio.create_task(leads_to_private(origin, self._client.proxies))
            self._addresses[origin] = now + _ADDRESS_SECONDS, lookup
        return bool(await asyncio.shield(self._addresses[origin][1]))

    async def robots(self, url: str) -> Robots:
        """For --strict-robots: a CDN or an API host has rules of its own."""
        origin, now = origin_of(url), asyncio.get_running_loop().time()
        if origin not in self._robots or self._robots[origin][0] < now:
            self._robots[origin] = now + _ROBOTS_SECONDS, asyncio.create_task(self._read_robots(origin))
        return await asyncio.shield(self._robots[origin][1])

    def close(self) -> None:
        for _, task in (*self._addresses.values(), *self._robots.values()):
            task.cancel()

    async def _read_robots(self, origin: str) -> Robots:
        answer = await self._client.follow(f"{origin}/robots.txt", {}, lambda status, _: ROBOTS_BYTES * (status < 300))
        if not isinstance(answer, Response) or answer.status >= 500:
            return Robots("Disallow: /")
        return parse_robots(answer.body, self._settings.options.robots_agent)
