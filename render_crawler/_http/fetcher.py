"""The one way in which the crawl itself requests anything. It applies robots.txt, each host's limits and retries."""

import asyncio
import logging
import random
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from render_crawler._frontier.host_limits import HostLimits
from render_crawler._http.browser_trust import BrowserTrust
from render_crawler._http.cookies import CookieJar
from render_crawler._http.network import Proxies
from render_crawler._http.request import Purpose, Request
from render_crawler._http.response import Response
from render_crawler._http.robots_cache import RobotsCache
from render_crawler._http.sender import Sender
from render_crawler._model.enums import LoadError, Mode
from render_crawler._model.limits import REDIRECT_HOPS
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Failure
from render_crawler._model.settings import Settings
from render_crawler._policy.retries import (
    RESTART_SECONDS,
    SHORTAGE_PAUSES,
    asks_for_too_long_a_wait,
    backoff,
    is_shortage,
    may_be_restarting,
    may_pass,
    wait_asked_for,
)
from render_crawler._urls.parts import split_login
from render_crawler._workers.pool import WorkerPool

logger = logging.getLogger(__name__)

_TURN_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class _Handling:
    checks_robots_txt: bool = False
    waits_its_turn: bool = False
    retries: bool = False
    follows_redirects: bool = False
    waits_out_shortages: bool = True


_HANDLING = {
    # An attempt at a page includes its rendering, which may happen on another machine. So the crawl applies the same
    # robots.txt, host limits and retry rules to the whole attempt, and nothing is left to do for its request.
    Purpose.PAGE: _Handling(waits_out_shortages=False),
    # It is no page request, so it starts no delay, and no rule judges where it redirects.
    Purpose.ROBOTS_TXT: _Handling(retries=True, follows_redirects=True),
    Purpose.SITEMAP: _Handling(checks_robots_txt=True, waits_its_turn=True, retries=True),
    Purpose.LINK_CHECK: _Handling(checks_robots_txt=True, waits_its_turn=True, retries=True),
    Purpose.ARCHIVED_FILE: _Handling(checks_robots_txt=True, waits_its_turn=True, retries=True),
    Purpose.TEXT_FILE: _Handling(checks_robots_txt=True, waits_its_turn=True, retries=True),
    Purpose.OUTAGE_CHECK: _Handling(waits_its_turn=True),
    # The rules for a page's requests have allowed these two.
    Purpose.PART_OF_PAGE: _Handling(),
    Purpose.BROWSER_TRIAL: _Handling(),
}


class Fetcher:
    """Also holds what all requests of one process share: cookies, proxies, robots.txt, host limits and parsers."""

    def __init__(self, settings: Settings, notify: Notify, on_room: Callable[[], None] = lambda: None) -> None:
        """`on_room` is called when a host may have room for queued pages again."""
        self.jar = CookieJar(settings.state.cookies)
        self.proxies = Proxies(settings.options)
        self.hosts = HostLimits(settings.options, settings.folder_server)
        self.robots = RobotsCache(settings.options, self.fetch, self.hosts, notify)
        self.sender = Sender(settings, self.jar, self.proxies)
        self.browser_trust = BrowserTrust(self.sender)
        self.workers = WorkerPool(settings.options.timeout, beside_browser=settings.options.mode != Mode.STATIC)
        self._retries = settings.options.retries
        self._on_room = on_room

    async def close(self) -> None:
        self.workers.close()
        await self.robots.close()
        await self.sender.close()

    async def fetch(self, request: Request) -> Response | Failure:
        handling = _HANDLING[request.purpose]
        if handling.checks_robots_txt and (
            refusal := await self.robots.check(request.url, request.secrets, request.jar)
        ):
            return Failure(LoadError.ROBOTS, f"{refusal.reason}: {refusal.detail}")

        began = time.monotonic()
        result = await self._attempt(request)
        for retry in range(self._retries if handling.retries else 0):
            if not may_pass(result) or asks_for_too_long_a_wait(result) or is_shortage(result):
                break
            wait = max(backoff(retry, random.random()), wait_asked_for(result))
            is_last_retry = retry + 1 == self._retries
            if is_last_retry and may_be_restarting(result, host_has_worked=self.robots.was_answered(request.url)):
                wait = max(wait, began + RESTART_SECONDS - time.monotonic())
            logger.debug("%s: asking again in %.1f s", request.url, wait)
            await asyncio.sleep(wait)
            result = await self._attempt(request)
        return result

    @asynccontextmanager
    async def turn(self, url: str) -> AsyncIterator[None]:
        """Waits until the URL's host has room for a request that is no queued page. Such requests go first."""
        host = self.hosts.of(url)
        with host.pages_held_back():
            while not host.has_room(time.monotonic()):
                await asyncio.sleep(_TURN_POLL_SECONDS)
        self.hosts.begin_request(host, time.monotonic())
        self._on_room()
        try:
            yield
        finally:
            self.hosts.end_request(host)
            self._on_room()

    async def _attempt(self, request: Request) -> Response | Failure:
        if not _HANDLING[request.purpose].waits_its_turn:
            return await self._send(request)
        host = self.hosts.of(request.url)
        if host.given_up:
            return Failure(LoadError.OTHER, host.given_up)
        async with self.turn(request.url):
            result = await self._send(request)
        # A sitemap that is merely refused says nothing about the pages, but a page that worked before does.
        speaks_for_the_host = may_pass(result) or request.purpose is Purpose.OUTAGE_CHECK
        # One URL is not enough to leave the whole host for the next run.
        if speaks_for_the_host and wait_asked_for(result) and not asks_for_too_long_a_wait(result):
            host.back_off(time.monotonic(), wait_asked_for(result))
        return result

    async def _send(self, request: Request) -> Response | Failure:
        """A chain of redirects that never ends gives its last redirect."""
        result = await self._send_one(request)
        if not _HANDLING[request.purpose].follows_redirects:
            return result
        for _ in range(REDIRECT_HOPS):
            if isinstance(result, Failure) or not result.is_redirect or not result.location:
                break
            target, _login = split_login(result.location)
            result = await self._send_one(replace(request, url=target))
        return result

    async def _send_one(self, request: Request) -> Response | Failure:
        result = await self.sender.send(request)
        for pause in SHORTAGE_PAUSES if _HANDLING[request.purpose].waits_out_shortages else ():
            if not is_shortage(result):
                break
            await asyncio.sleep(pause)
            result = await self.sender.send(request)
        return result
