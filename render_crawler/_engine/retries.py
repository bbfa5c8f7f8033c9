"""Decides whether a page gets another attempt, and slows down for a host in trouble."""

import random
import time
from collections import Counter

from render_crawler._engine.outages import Outages
from render_crawler._frontier.host_limits import Host, HostLimits
from render_crawler._model.loading import Failure, Fault, Snapshot
from render_crawler._policy.retries import backoff, host_trouble, may_pass

# This many URLs in trouble, with no good answer in between, raise the question of an outage.
SUSPECT_OUTAGE_AFTER = 8
# Fewer are enough when a page is about to be recorded as failed.
SUSPECT_OUTAGE_BEFORE_GIVING_UP = 3
# Further attempts, beyond --retries, for a page that may only have shared a lost browser or worker.
BLAMELESS_ATTEMPTS = 3


class Retries:
    def __init__(self, most_retries: int, hosts: HostLimits, outages: Outages) -> None:
        self._most_retries = most_retries
        self._hosts = hosts
        self._outages = outages
        # Both by URL, and only while it is being tried.
        self._retries: Counter[str] = Counter()
        self._blameless_attempts: Counter[str] = Counter()

    async def delay_until_next_attempt(self, url: str, result: Snapshot | Failure) -> float | None:
        """In seconds, or None if the result stands. It only waits itself while the host is checked for an outage."""
        if self._is_blameless(url, result):
            self._blameless_attempts[url] += 1
            return 0.0

        host = self._hosts.of(url)
        wait = backoff(self._retries[url], random.random())
        has_retry = may_pass(result) and self._retries[url] < self._most_retries
        if trouble := host_trouble(result):
            _slow_down(host, url, result, wait)
            is_last_attempt = may_pass(result) and not has_retry
            if await self._is_the_hosts_fault(host, url, trouble, is_last_attempt):
                return 0.0
        elif isinstance(result, Snapshot):
            host.note_answer(result.latency)
            if result.status < 300:
                host.last_good_url = url

        if has_retry:
            self._retries[url] += 1
            return wait
        del self._retries[url]
        del self._blameless_attempts[url]
        return None

    def _is_blameless(self, url: str, result: Snapshot | Failure) -> bool:
        is_our_fault = isinstance(result, Failure) and result.fault is Fault.OURS
        return is_our_fault and self._blameless_attempts[url] < BLAMELESS_ATTEMPTS

    async def _is_the_hosts_fault(self, host: Host, url: str, trouble: str, is_last_attempt: bool) -> bool:
        """True if the whole host was down or has been given up. That does not count against the page."""
        threshold = SUSPECT_OUTAGE_BEFORE_GIVING_UP if is_last_attempt else SUSPECT_OUTAGE_AFTER
        if len(host.failing) >= threshold or self._outages.is_checking(url):
            if affected := await self._outages.urls_hit_by_outage(url, trouble):
                for affected_url in affected:
                    del self._retries[affected_url]
                return True
        return host.given_up is not None


def _slow_down(host: Host, url: str, result: Snapshot | Failure, backoff_seconds: float) -> None:
    host.failing.add(url)
    if may_pass(result):
        host.note_trouble()
    if isinstance(result, Snapshot) and (result.status in (429, 503) or result.retry_after):
        wait = backoff_seconds if result.retry_after is None else result.retry_after
        host.back_off(time.monotonic(), wait)
