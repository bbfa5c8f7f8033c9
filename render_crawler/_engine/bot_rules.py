"""Holds a page and what it loaded against each host's robots.txt, as the bots that render would."""

import asyncio
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from render_crawler._extract.reported_urls import reported_url
from render_crawler._http.robots_cache import RobotsCache
from render_crawler._model.audit import NO_SOCKETS, UNREADABLE_ROBOTS_TXT, Audit, ForbiddenRequest
from render_crawler._model.bots import GOOGLEBOT, RENDERING_BOTS, Bot
from render_crawler._model.limits import REPORTED_PER_PAGE
from render_crawler._model.loading import Dependency, DependencyKind, Secrets, Snapshot
from render_crawler._model.options import Options
from render_crawler._policy.forbidden_requests import requests_that_matter
from render_crawler._policy.trackers import is_tracker
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import origin_of

# A host that is slow to give its file must not hold up the crawl. Later pages are judged by it once it has come.
_LONGEST_WAIT_SECONDS = 5.0
_UNDER_ROBOTS_TXT = (DependencyKind.SCRIPT, DependencyKind.DATA)


class BotRules:
    def __init__(self, options: Options, robots: RobotsCache, secrets: Callable[[], Secrets]) -> None:
        self._robots = robots
        self._secrets = secrets
        # A staging site forbids everything, which says nothing about how Google will index its pages.
        self._judges_indexing = not options.ignore_robots_txt
        self._identity = Identity(options.drop_param, options.keep_param)
        self._slow_origins: set[str] = set()

    async def with_refusals(self, url: str, snapshot: Snapshot) -> Snapshot:
        """Fills in the fields of its audit that are about robots.txt."""
        # No page looks different for want of its analytics.
        requests = [request for request in (*snapshot.needed_requests, *snapshot.blocked) if not is_tracker(request)]
        addresses = (url, *requests, *(each.url for each in snapshot.dependencies if each.kind in _UNDER_ROBOTS_TXT))
        unread = {origin_of(address) for address in addresses if not self._robots.has_tried(address)}
        if origins := unread - self._slow_origins:
            await asyncio.gather(*map(self._read, origins))

        audit = snapshot.audit
        if self._judges_indexing and not snapshot.redirect_to:
            audit = self._with_refusals_for_google(audit, url, requests)
        if forbidden := self._forbidden_to_bots(url, snapshot):
            audit = replace(audit, forbidden_to_bots=forbidden)
        return snapshot if audit is snapshot.audit else replace(snapshot, audit=audit)

    def _with_refusals_for_google(self, audit: Audit, url: str, requests: list[str]) -> Audit:
        blocked: dict[str, str] = {}
        for request in requests:
            if len(blocked) < REPORTED_PER_PAGE and (line := self._robots.line_against(GOOGLEBOT, request)):
                blocked[reported_url(request, self._identity)] = line
        own_line = self._robots.line_against(GOOGLEBOT, url) or ""
        if not blocked and not own_line:
            return audit
        return replace(audit, line_against_google=own_line, blocked_for_google=blocked)

    def _forbidden_to_bots(self, url: str, snapshot: Snapshot) -> tuple[ForbiddenRequest, ...]:
        dependencies = snapshot.dependencies
        if not _is_changed_by_scripts(snapshot):
            # Without its scripts it stays as it is. Without its data, they may show an error in its place.
            dependencies = tuple(each for each in dependencies if each.kind is DependencyKind.DATA)
        bots_by_request: dict[ForbiddenRequest, list[str]] = {}
        for bot in RENDERING_BOTS:
            for request in requests_that_matter(url, dependencies, self._lines(bot, dependencies)):
                reported = replace(request, url=reported_url(request.url, self._identity))
                bots_by_request.setdefault(reported, []).append(bot.name)
        requests = [replace(request, bots=tuple(dict.fromkeys(bots))) for request, bots in bots_by_request.items()]
        requests.sort(key=lambda request: not (request.stops_scripts or request.holds_text or request.holds_links))
        return tuple(requests[:REPORTED_PER_PAGE])

    def _lines(self, bot: Bot, dependencies: Iterable[Dependency]) -> dict[str, str]:
        """By URL, for those that it cannot request."""
        lines = {}
        for dependency in dependencies:
            url = dependency.url
            if dependency.kind is DependencyKind.SOCKET and not bot.opens_sockets:
                lines[url] = NO_SOCKETS
            elif dependency.kind in _UNDER_ROBOTS_TXT:
                line = self._robots.line_against(bot, url) if self._robots.file_of(url) else UNREADABLE_ROBOTS_TXT
                if line:
                    lines[url] = line
        return lines

    async def _read(self, origin: str) -> None:
        try:
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                await self._robots.read(origin, self._secrets())
        except TimeoutError:
            self._slow_origins.add(origin)


def _is_changed_by_scripts(snapshot: Snapshot) -> bool:
    """In a way that matters to a bot. Where robots.txt stopped the crawl's own requests, nobody knows."""
    if snapshot.audit.words_added or snapshot.audit.words_removed or snapshot.blocked:
        return True
    if snapshot.served and snapshot.live and snapshot.served.robots != snapshot.live.robots:
        return True
    return any(not link.static or link.nofollow_changed for link in snapshot.links)
