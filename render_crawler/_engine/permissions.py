"""Reads each origin's robots.txt, and keeps it fresh."""

import asyncio
import random
import time
from dataclasses import dataclass

from render_crawler._engine.state import Run
from render_crawler._frontier.admission import Refusal
from render_crawler._http.client import Response
from render_crawler._model.limits import LONGEST_WAIT_SECONDS, ROBOTS_BYTES
from render_crawler._model.loading import Failure
from render_crawler._policy.retries import backoff, may_pass, status_may_pass
from render_crawler._policy.robots import Robots, parse_robots
from render_crawler._urls.parts import origin_of

LIFETIME_SECONDS = 24 * 3600
_NO_RULES = Robots()


@dataclass(frozen=True)
class _Reading:
    robots: Robots
    # Set if the file could not be read, which allows nothing.
    refusal: Refusal | None
    stale_at: float


class Permissions:
    def __init__(self, run: Run) -> None:
        self._run, self._ignored = run, run.options.ignore_robots_txt
        self._readings: dict[str, _Reading] = {}

    def must_read(self, url: str, now: float) -> bool:
        reading = self._readings.get(origin_of(url))
        return not self._ignored and (reading is None or reading.stale_at <= now)

    def refusal(self, url: str) -> Refusal | None:
        """By what has been read so far."""
        reading = None if self._ignored else self._readings.get(origin_of(url))
        if reading is None:
            return None
        line = reading.robots.refusal(url)
        return Refusal("robots", line) if line else reading.refusal

    def robots(self, url: str) -> Robots:
        reading = self._readings.get(origin_of(url))
        return reading.robots if reading else _NO_RULES

    def rules(self, url: str) -> str:
        """The rules that a page's own requests are held against."""
        return "" if self._ignored else self.robots(url).rules

    async def read(self, url: str) -> None:
        origin = origin_of(url)
        result = await self._fetch(f"{origin}/robots.txt")
        stale_at, earlier = time.monotonic() + LIFETIME_SECONDS, self._readings.get(origin)
        if (refusal := _unreadable(result)) and earlier and not earlier.refusal:
            # The RFC lets a crawler keep the last good copy while the file is out of reach.
            self._readings[origin] = _Reading(earlier.robots, None, time.monotonic() + LIFETIME_SECONDS / 24)
            return
        robots = _NO_RULES
        if isinstance(result, Response):
            # A line that the limit cut in two could allow more than the whole one.
            body = result.body[: max(result.body.rfind(b"\n"), result.body.rfind(b"\r"))] if result.cut else result.body
            robots = parse_robots(body, self._run.options.robots_agent)
            if result.cut:
                self._run.observer.notice(f"{origin}/robots.txt is read up to the limit of {ROBOTS_BYTES >> 10} KB.")
        self._readings[origin] = _Reading(robots, refusal, stale_at)
        if not self._ignored:
            self._run.pace.of(url).crawl_delay = robots.crawl_delay

    async def _fetch(self, url: str) -> Response | Failure:
        run, attempt = self._run, 0
        while True:
            result = await run.client.follow(url, run.secrets(), lambda s, _: ROBOTS_BYTES if 200 <= s < 300 else 0)
            passing = may_pass(result) if isinstance(result, Failure) else status_may_pass(result.status)
            asked = (result.retry_after or 0.0) if isinstance(result, Response) else 0.0
            if not passing or attempt >= run.options.retries or asked > LONGEST_WAIT_SECONDS:
                return result
            await asyncio.sleep(max(asked, backoff(attempt, random.random())))
            attempt += 1


def _unreadable(result: Response | Failure) -> Refusal | None:
    if isinstance(result, Failure):
        if result.error == "private":
            return Refusal("private", f"{result.detail}; see --allow-private")
        return Refusal("robots_unreachable", f"robots.txt cannot be read: {result.detail}")
    # 429 is the one 4xx that says "not now" instead of "no such file".
    if result.status >= 500 or result.status == 429:
        return Refusal("robots_unreachable", f"robots.txt cannot be read: status {result.status}")
    return None
