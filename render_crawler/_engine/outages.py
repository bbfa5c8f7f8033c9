"""Tells a host that is down from pages that are broken, and waits for it to come back."""

import asyncio
import math
import time
from http import HTTPStatus

from render_crawler._engine.control_pages import ControlPages
from render_crawler._engine.tasks import Tasks
from render_crawler._frontier.host_limits import Host, host_key
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Failure
from render_crawler._policy.retries import (
    asks_for_too_long_a_wait,
    is_rate_limit,
    is_shortage,
    may_pass,
    wait_asked_for,
)
from render_crawler._urls.parts import origin_of

# Seconds between the checks of a host that is down. After the last, it is left for the next run.
OUTAGE_PAUSES = (1.0, 1.0, 1.0, 2.0, 2.0, 4.0, 4.0, 8.0, 8.0, 15.0)
# Where the checks themselves take long, by timing out or by Retry-After, this many are enough.
_FEWEST_CHECKS = 4
# This many URLs in trouble, with no good answer in between, raise the question of an outage.
SUSPECT_OUTAGE_AFTER = 8
_SECONDS_BETWEEN_NOTICES = 60.0


class Outages:
    def __init__(self, fetcher: Fetcher, control_pages: ControlPages, tasks: Tasks, notify: Notify) -> None:
        self._hosts = fetcher.hosts
        self._robots = fetcher.robots
        self._control_pages = control_pages
        self._tasks = tasks
        self._notify = notify
        # Both by `host_key`. Every page in trouble waits for the one check of its host.
        self._checks: dict[str, asyncio.Task[set[str]]] = {}
        self._notified_at: dict[str, float] = {}

    def is_checking(self, url: str) -> bool:
        return host_key(url) in self._checks

    def host_has_worked(self, url: str) -> bool:
        """If not, it may never have existed."""
        return self._robots.was_answered(url) or self._control_pages.good_page(url) is not None

    async def urls_hit_by_outage(self, url: str, trouble: str) -> set[str]:
        """Returns once the host answers or is given up. The result is empty if it was never down."""
        key = host_key(url)
        with self._hosts.of(url).pages_held_back():
            if key not in self._checks:
                self._checks[key] = self._tasks.spawn(self._check(url, trouble))
            return await asyncio.shield(self._checks[key])

    async def _check(self, url: str, trouble: str) -> set[str]:
        host = self._hosts.of(url)
        try:
            if host.given_up or await self._answers(host, url):
                return set()
            if not host.given_up:
                self._tell_user(host_key(url), trouble)
                await self._wait_for_recovery(host, url, trouble)
            affected = {url, *host.failing}
            host.suspects |= affected
            return affected
        finally:
            host.failing.clear()
            del self._checks[host_key(url)]

    def _tell_user(self, key: str, trouble: str) -> None:
        if time.monotonic() - self._notified_at.get(key, -math.inf) > _SECONDS_BETWEEN_NOTICES:
            self._notified_at[key] = time.monotonic()
            self._notify(f"{key} is in trouble ({trouble}); waiting for it to come back.")

    async def _wait_for_recovery(self, host: Host, url: str, trouble: str) -> None:
        deadline = time.monotonic() + sum(OUTAGE_PAUSES)
        for checks, pause in enumerate(OUTAGE_PAUSES, start=1):
            await asyncio.sleep(pause)
            if await self._answers(host, url) or host.given_up:
                return
            if checks >= _FEWEST_CHECKS and time.monotonic() > deadline:
                break
        host.given_up = f"it stays down or keeps refusing ({trouble})"

    async def _answers(self, host: Host, url: str) -> bool:
        """Asks for a page that worked before, or else for robots.txt."""
        good_url = self._control_pages.good_page(url)
        began = time.monotonic()
        answer = await self._control_pages.ask(good_url or f"{origin_of(url)}/robots.txt")
        if isinstance(answer, Failure):
            if is_shortage(answer):
                host.given_up = answer.detail
            return False

        has_shut_us_out = good_url is not None and answer.status == HTTPStatus.FORBIDDEN
        if has_shut_us_out:
            # It may be a link that works only once.
            host.good_pages.fall_back_to_first()
        if may_pass(answer) or has_shut_us_out:
            host.refuses_only_some = False
            if is_rate_limit(answer) or asks_for_too_long_a_wait(answer):
                host.back_off(time.monotonic(), wait_asked_for(answer))
            return False
        host.up_at = max(host.up_at, began)
        # A cache would answer even if we were too fast for the server.
        if good_url and "Age" not in answer.headers and len(host.failing) >= SUSPECT_OUTAGE_AFTER:
            host.note_that_only_some_are_refused()
        return True
