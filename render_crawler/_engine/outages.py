"""Retries what may pass, slows down for a host in trouble, and tells an outage from broken pages."""

import asyncio
import random
import time
from collections import Counter

from render_crawler._engine.state import Run
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.host_limits import Host, host_key
from render_crawler._http.request import Purpose, Request
from render_crawler._http.response import Response
from render_crawler._model.loading import Failure, Snapshot
from render_crawler._policy.retries import backoff, host_trouble, may_pass
from render_crawler._urls.parts import origin_of

# This many URLs in trouble, with no good answer in between, raise the question of an outage.
SUSPECT_AFTER = 8
SUSPECT_BEFORE_WRITING_OFF = 3
OUTAGE_PAUSES = (0.0, 1.0, 2.0, 4.0, 8.0, 15.0, 15.0)
# Further attempts, beyond --retries, for a page that may only have shared a lost browser or worker.
BLAMELESS_ATTEMPTS = 3


class Health:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._attempts: Counter[str] = Counter()
        self._blameless: Counter[str] = Counter()
        self._inquiries: dict[str, asyncio.Task[None]] = {}

    async def wait_before_retry(self, entry: Entry, result: Snapshot | Failure) -> float | None:
        """Seconds until the next attempt, or None if the result stands."""
        url, host = entry.url, self._run.pace.of(entry.url)
        if isinstance(result, Failure) and result.fault == "ours" and self._blameless[url] < BLAMELESS_ATTEMPTS:
            self._blameless[url] += 1
            return 0.0
        wait = backoff(self._attempts[url], random.random())
        again = may_pass(result) and self._attempts[url] < self._run.options.retries
        if trouble := host_trouble(result):
            self._slow_down(host, url, result, wait)
            suspicious = len(host.failing) >= (
                SUSPECT_AFTER if again or not may_pass(result) else SUSPECT_BEFORE_WRITING_OFF
            )
            if (suspicious or host_key(url) in self._inquiries) and await self._was_down(host, url, trouble):
                return 0.0
            if host.given_up:
                return 0.0
        elif isinstance(result, Snapshot):
            host.note_answer(result.latency)
            host.last_good_url = url if result.status < 300 else host.last_good_url
        if again:
            self._attempts[url] += 1
            return wait
        del self._attempts[url], self._blameless[url]
        return None

    def _slow_down(self, host: Host, url: str, result: Snapshot | Failure, wait: float) -> None:
        host.failing.add(url)
        if may_pass(result):
            host.note_trouble()
        if isinstance(result, Snapshot) and (result.status in (429, 503) or result.retry_after):
            host.back_off(time.monotonic(), wait if result.retry_after is None else result.retry_after)

    async def _was_down(self, host: Host, url: str, trouble: str) -> bool:
        """Asks for something that worked before. Every page in trouble waits for the one inquiry."""
        key, outages = host_key(url), host.outages
        if key not in self._inquiries:
            host.urgent_requests += 1
            self._inquiries[key] = self._run.spawn(self._inquire(host, url, trouble))
        await asyncio.wait([self._inquiries[key]])
        return host.outages > outages

    async def _inquire(self, host: Host, url: str, trouble: str) -> None:
        run = self._run
        try:
            for number, pause in enumerate(OUTAGE_PAUSES):
                await asyncio.sleep(pause)
                if host.given_up or await self._answers(host, url):
                    break
                if number == 0:
                    run.observer.notice(f"{host_key(url)} is in trouble ({trouble}); waiting for it to come back.")
            else:
                host.given_up = f"it stays down or keeps refusing ({trouble})"
            if number > 0:
                host.outages += 1
                for failing in host.failing:
                    del self._attempts[failing]
            host.failing.clear()
        finally:
            host.urgent_requests -= 1
            del self._inquiries[host_key(url)]

    async def _answers(self, host: Host, url: str) -> bool:
        run = self._run
        known_good = host.last_good_url or self._good_before(url)
        target = known_good or f"{origin_of(url)}/robots.txt"
        answer = await run.client.fetch(Request(target, Purpose.OUTAGE_CHECK, run.secrets()))
        if not isinstance(answer, Response):
            return False
        return not may_pass(answer) and not (known_good and answer.status == 403)

    def _good_before(self, url: str) -> str | None:
        entries = self._run.frontier.entries.values()
        return next((e.url for e in entries if e.state == "ok" and origin_of(e.url) == origin_of(url)), None)
