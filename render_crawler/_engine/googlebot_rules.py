"""Holds a page and what it loaded against each host's robots.txt, as Googlebot would."""

import asyncio
from collections.abc import Callable

from msgspec.structs import replace

from render_crawler._extract.reported_urls import reported_url
from render_crawler._http.robots_cache import RobotsCache
from render_crawler._model.limits import REPORTED_PER_PAGE
from render_crawler._model.loading import Secrets, Snapshot
from render_crawler._model.options import Options
from render_crawler._policy.trackers import is_tracker
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import origin_of

# A host that is slow to give its file must not hold up the crawl. Later pages are judged by it once it has come.
_LONGEST_WAIT_SECONDS = 5.0


class GooglebotRules:
    def __init__(self, options: Options, robots: RobotsCache, secrets: Callable[[], Secrets]) -> None:
        self._robots = robots
        self._secrets = secrets
        self._enabled = not options.ignore_robots_txt
        self._identity = Identity(options.drop_param, options.keep_param)
        self._slow_origins: set[str] = set()

    async def with_refusals(self, url: str, snapshot: Snapshot) -> Snapshot:
        """Fills in the two fields of its audit that are about Googlebot."""
        if not self._enabled:
            return snapshot
        # No page looks different for want of its analytics.
        requests = [request for request in (*snapshot.needed_requests, *snapshot.blocked) if not is_tracker(request)]
        unread = {origin_of(request) for request in requests if not self._robots.has_tried(request)}
        if origins := unread - self._slow_origins:
            await asyncio.gather(*map(self._read, origins))

        blocked: dict[str, str] = {}
        for request in requests:
            if len(blocked) < REPORTED_PER_PAGE and (line := self._robots.line_against_googlebot(request)):
                blocked[reported_url(request, self._identity)] = line
        own_line = self._robots.line_against_googlebot(url) or ""
        if not blocked and not own_line:
            return snapshot
        return replace(
            snapshot, audit=replace(snapshot.audit, line_against_google=own_line, blocked_for_google=blocked)
        )

    async def _read(self, origin: str) -> None:
        try:
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                await self._robots.read(origin, self._secrets())
        except TimeoutError:
            self._slow_origins.add(origin)
