"""Decides whether a page gets another attempt, and slows down for a host in trouble.

Trouble is held against a page only if its host is seen to be up, or if the host goes down each time that the page is
tried alone.
"""

import math
import random
import time
from dataclasses import dataclass
from http import HTTPStatus

from render_crawler._engine.lasting_failures import LastingFailures
from render_crawler._engine.long_waits import LongWaits
from render_crawler._engine.outages import SUSPECT_OUTAGE_AFTER, Outages
from render_crawler._frontier.earlier_runs import EarlierRuns
from render_crawler._frontier.host_limits import Host, HostLimits
from render_crawler._model.loading import Failure, Fault, Snapshot
from render_crawler._model.options import Options
from render_crawler._policy.retries import (
    RESTART_SECONDS,
    SHORTAGE_PAUSES,
    asks_for_too_long_a_wait,
    backoff,
    host_trouble,
    is_gateway_error,
    is_rate_limit,
    is_shortage,
    may_be_restarting,
    may_pass,
    wait_asked_for,
)

# Of a host that has never answered, this many URLs are about to be recorded as failed before we suspect an outage.
SUSPECT_OUTAGE_BEFORE_GIVING_UP = 3
# Further attempts, beyond --retries, for a page that may only have shared a lost browser or worker.
BLAMELESS_ATTEMPTS = 3


@dataclass
class _Attempts:
    """What the earlier attempts at one URL have come to."""

    first_trouble_at: float
    retries: int = 0
    blameless: int = 0
    shortages: int = 0
    outages_on_trial: int = 0


class Retries:
    def __init__(
        self, options: Options, earlier_runs: EarlierRuns, hosts: HostLimits, outages: Outages, long_waits: LongWaits
    ) -> None:
        self._most_retries = options.retries
        self._max_time = options.max_time or math.inf
        self._earlier_runs = earlier_runs
        self._hosts = hosts
        self._outages = outages
        self._long_waits = long_waits
        self._lasting_failures = LastingFailures()
        # By URL, and only while it is being tried.
        self._attempts: dict[str, _Attempts] = {}

    async def delay_until_next_attempt(self, url: str, result: Snapshot | Failure, began: float) -> float | None:
        """In seconds, or None if the result stands. It only waits itself while the host is being checked."""
        host = self._hosts.of(url)
        attempts = self._attempts.setdefault(url, _Attempts(time.monotonic()))
        if isinstance(result, Failure) and is_shortage(result):
            wait: float | None = _after_shortage(host, result, attempts)
        elif asks_for_too_long_a_wait(result) or self._would_use_up_another_run(result):
            wait = None if await self._long_waits.is_only_for_page(url, wait_asked_for(result)) else 0.0
        elif trouble := host_trouble(result):
            wait = await self._after_host_trouble(host, url, result, trouble)
        elif isinstance(result, Snapshot):
            wait = await self._after_answer(host, url, result, began)
        else:
            wait = self._after_failure_elsewhere(url, result)

        if host.on_trial == url:
            host.on_trial = None
        if wait is None:
            del self._attempts[url]
            host.suspects.discard(url)
            host.quiet_before.pop(url, None)
        return wait

    def _would_use_up_another_run(self, result: Snapshot | Failure) -> bool:
        """The log does not hold attempts, so one such page would come first and stop every run under --max-time."""
        outlasts_this_run = wait_asked_for(result) > self._max_time
        return outlasts_this_run and self._earlier_runs.ran_out_of_time and not is_rate_limit(result)

    async def _after_answer(self, host: Host, url: str, answer: Snapshot, began: float) -> float | None:
        """The host may have gone down between the document and the requests that bring the page's links."""
        if failure := self._lasting_failures.failure_that_may_pass(url, answer):
            wait = await self._after_host_trouble(host, url, failure, failure.detail)
            if wait is not None:
                return wait
        self._lasting_failures.note_last_attempt(url, answer)
        _note_answer(host, url, answer, began)
        return None

    def _after_failure_elsewhere(self, url: str, failure: Failure) -> float | None:
        """For one that says nothing about the host's health."""
        attempts = self._attempts[url]
        if failure.fault is Fault.OURS and attempts.blameless < BLAMELESS_ATTEMPTS:
            attempts.blameless += 1
            return 0.0
        return self._use_retry(url, failure)

    async def _after_host_trouble(self, host: Host, url: str, result: Snapshot | Failure, trouble: str) -> float | None:
        attempts = self._attempts[url]
        # If another page has failed since the host last answered, it may have been down already.
        was_on_trial = host.on_trial == url and not host.failing
        _slow_down(host, url, result, backoff(attempts.retries, random.random()))
        affected: set[str] = set()
        if self._must_check_host(host, url, result):
            affected = await self._outages.urls_hit_by_outage(url, trouble)
        if host.given_up:
            return 0.0
        if not affected:
            return self._use_retry(url, result)

        for affected_url in affected & self._attempts.keys():
            self._attempts[affected_url].retries = 0
        if was_on_trial:
            attempts.outages_on_trial += 1
        # The outage that made it a suspect was its first attempt. It gets one trial even with --retries 0.
        brings_host_down = attempts.outages_on_trial >= max(1, self._most_retries)
        return None if brings_host_down else wait_asked_for(result)

    def _must_check_host(self, host: Host, url: str, result: Snapshot | Failure) -> bool:
        if url in host.suspects or self._outages.is_checking(url) or len(host.failing) >= SUSPECT_OUTAGE_AFTER:
            return True
        attempts = self._attempts[url]
        retries_left = self._most_retries - attempts.retries
        if not may_pass(result) or retries_left > 1:
            return False
        if not self._outages.host_has_worked(url):
            return not retries_left and len(host.failing) >= SUSPECT_OUTAGE_BEFORE_GIVING_UP
        # The last attempt must come after the host has been seen to be up.
        if host.up_at < attempts.first_trouble_at:
            return True
        # And the host may have gone down again since.
        return not retries_left and _is_like_an_outage(result)

    def _use_retry(self, url: str, result: Snapshot | Failure) -> float | None:
        attempts = self._attempts[url]
        if not may_pass(result) or attempts.retries >= self._most_retries:
            return None
        wait = max(backoff(attempts.retries, random.random()), wait_asked_for(result))
        attempts.retries += 1
        is_last_retry = attempts.retries == self._most_retries
        host = self._hosts.of(url)
        if is_last_retry and is_rate_limit(result) and not host.refuses_only_some:
            # Other pages would use up the quota that is renewed meanwhile. The wait is doubled because it may cover
            # only the rest of the rate limit's window.
            host.quiet_before[url] = 2 * wait
        if is_last_retry and may_be_restarting(result, host_has_worked=self._outages.host_has_worked(url)):
            return max(wait, attempts.first_trouble_at + RESTART_SECONDS - time.monotonic())
        return wait


def _after_shortage(host: Host, shortage: Failure, attempts: _Attempts) -> float:
    """The page stays queued, whatever happens."""
    if attempts.shortages >= len(SHORTAGE_PAUSES):
        host.given_up = shortage.detail
        return 0.0
    attempts.shortages += 1
    return SHORTAGE_PAUSES[attempts.shortages - 1]


def _note_answer(host: Host, url: str, answer: Snapshot, began: float) -> None:
    host.note_answer(answer.latency)
    host.up_at = max(host.up_at, began)
    if answer.status < HTTPStatus.MULTIPLE_CHOICES:
        host.good_pages.note(url, began, time.monotonic())


def _is_like_an_outage(result: Snapshot | Failure) -> bool:
    """Leaves out an answer with Retry-After, for which a check would have to wait once more."""
    return isinstance(result, Failure) or (is_gateway_error(result) and not result.retry_after)


def _slow_down(host: Host, url: str, result: Snapshot | Failure, backoff_seconds: float) -> None:
    host.failing.add(url)
    if may_pass(result):
        host.note_trouble()
    if isinstance(result, Snapshot) and (result.status in (429, 503) or result.retry_after):
        wait = backoff_seconds if result.retry_after is None else result.retry_after
        host.back_off(time.monotonic(), wait)
