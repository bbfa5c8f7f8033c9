"""Keeps connections open for reuse, but no more than this process has file descriptors for."""

import os
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

import aiohttp

# The rest is for the log, saved files, name lookups and the pipes to other processes.
_SHARE_OF_DESCRIPTORS = 0.5
# Where the system sets no limit.
_ASSUMED_DESCRIPTORS = 16_384
# Each one that is kept also costs memory, and a place in the tables of the router.
_MOST_KEPT = 1_000


def most_connections() -> int:
    limit = -1 if sys.platform == "win32" else os.sysconf("SC_OPEN_MAX")
    return int((limit if limit > 0 else _ASSUMED_DESCRIPTORS) * _SHARE_OF_DESCRIPTORS)


@dataclass
class _Pool:
    session: aiohttp.ClientSession
    in_use: int = 0
    # The most that were in use at once. No more than that can be open.
    size: int = 0


class Connections:
    """aiohttp has no limit for idle connections. So each origin gets a session, which can be closed on its own."""

    def __init__(self, new_session: Callable[[], aiohttp.ClientSession]) -> None:
        self._new_session = new_session
        self._most_open = min(most_connections(), _MOST_KEPT)
        # Both by origin. The idle ones are in the order of their last use.
        self._pools: dict[str, _Pool] = {}
        self._idle: dict[str, _Pool] = {}
        self._open = 0

    async def close(self) -> None:
        for pool in list(self._pools.values()):
            await pool.session.close()

    async def close_idle(self, *, until_open: int = 0) -> None:
        """Those that have been idle for longest go first."""
        while self._idle and self._open > until_open:
            origin = next(iter(self._idle))
            pool = self._idle.pop(origin)
            del self._pools[origin]
            self._open -= pool.size
            await pool.session.close()

    @asynccontextmanager
    async def session_for(self, origin: str) -> AsyncIterator[aiohttp.ClientSession]:
        """For one request."""
        if origin not in self._pools:
            self._pools[origin] = _Pool(self._new_session())
        pool = self._pools[origin]
        self._idle.pop(origin, None)
        pool.in_use += 1
        if pool.in_use > pool.size:
            pool.size += 1
            self._open += 1
        try:
            await self.close_idle(until_open=self._most_open)
            yield pool.session
        finally:
            pool.in_use -= 1
            if not pool.in_use:
                self._idle[origin] = pool
