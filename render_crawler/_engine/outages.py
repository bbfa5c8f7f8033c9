"""Tells a host that is down from pages that are broken, and waits for it to come back."""

import asyncio
from collections.abc import Mapping

from render_crawler._engine.jobs import Jobs
from render_crawler._engine.tasks import Tasks
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.host_limits import Host, host_key
from render_crawler._http.cookies import CookieJar
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.request import Purpose, Request
from render_crawler._model.enums import UrlState
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Failure
from render_crawler._policy.retries import may_pass
from render_crawler._urls.parts import origin_of

# Seconds between the checks of a host that is down. After the last, it is left for the next run.
OUTAGE_PAUSES = (1.0, 2.0, 4.0, 8.0, 15.0, 15.0)


class Outages:
    def __init__(
        self,
        fetcher: Fetcher,
        entries: Mapping[str, Entry],
        jobs: Jobs,
        tasks: Tasks,
        notify: Notify,
    ) -> None:
        self._fetcher = fetcher
        self._entries = entries
        self._jobs = jobs
        self._tasks = tasks
        self._notify = notify
        # By `host_key`. Every page in trouble waits for the one check of its host.
        self._checks: dict[str, asyncio.Task[set[str]]] = {}

    def is_checking(self, url: str) -> bool:
        return host_key(url) in self._checks

    async def urls_hit_by_outage(self, url: str, trouble: str) -> set[str]:
        """Returns once the host answers or is given up. The result is empty if it was never down."""
        key = host_key(url)
        if key not in self._checks:
            self._checks[key] = self._tasks.spawn(self._check(url, trouble))
        return await asyncio.shield(self._checks[key])

    async def _check(self, url: str, trouble: str) -> set[str]:
        host = self._fetcher.hosts.of(url)
        try:
            with host.pages_held_back():
                if host.given_up or await self._answers(host, url):
                    return set()
                self._notify(f"{host_key(url)} is in trouble ({trouble}); waiting for it to come back.")
                await self._wait_for_recovery(host, url, trouble)
                return {url, *host.failing}
        finally:
            host.failing.clear()
            del self._checks[host_key(url)]

    async def _wait_for_recovery(self, host: Host, url: str, trouble: str) -> None:
        for pause in OUTAGE_PAUSES:
            await asyncio.sleep(pause)
            if host.given_up or await self._answers(host, url):
                return
        host.given_up = f"it stays down or keeps refusing ({trouble})"

    async def _answers(self, host: Host, url: str) -> bool:
        """Asks for something that worked before, or else for robots.txt."""
        good_url = host.last_good_url or self._good_url_on_record(origin_of(url))
        job = self._jobs.for_comparing(good_url or f"{origin_of(url)}/robots.txt", {}, is_probe=False)
        request = Request(job.url, Purpose.OUTAGE_CHECK, job.secrets, jar=CookieJar(job.state.cookies))
        answer = await self._fetcher.fetch(request)
        if isinstance(answer, Failure) or may_pass(answer):
            return False
        has_shut_us_out = good_url is not None and answer.status == 403
        return not has_shut_us_out

    def _good_url_on_record(self, origin: str) -> str | None:
        for entry in self._entries.values():
            if entry.state is UrlState.OK and origin_of(entry.url) == origin:
                return entry.url
        return None
