"""Asks a host for another page than the one in trouble, a control page, to learn whose trouble it is."""

import random
from collections.abc import Collection, Mapping
from functools import cached_property

from render_crawler._engine.jobs import Jobs
from render_crawler._frontier.admission import Admission
from render_crawler._frontier.entry import Entry
from render_crawler._http.cookies import CookieJar
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.navigation_headers import navigation_headers
from render_crawler._http.request import Purpose, Request
from render_crawler._http.response import Response
from render_crawler._model.enums import UrlState
from render_crawler._model.loading import Failure
from render_crawler._urls.parts import origin_of


class ControlPages:
    def __init__(self, fetcher: Fetcher, entries: Mapping[str, Entry], admission: Admission, jobs: Jobs) -> None:
        self._fetcher = fetcher
        self._entries = entries
        self._admission = admission
        self._jobs = jobs

    def good_page(self, url: str) -> str | None:
        """One on the URL's host that has worked, in this run or an earlier one."""
        if good_url := self._fetcher.hosts.of(url).good_pages.best:
            return good_url
        on_record = self._good_pages_on_record.get(origin_of(url))
        return on_record if on_record and self._is_allowed(on_record) else None

    def queued_page(self, url: str, *, other_than: Collection[str]) -> str | None:
        """One of the URL's origin. It is picked at random, since neighbours in the queue tend to share their fate."""
        prefix = f"{origin_of(url)}/"
        queued = [entry for entry in self._entries.values() if entry.state is UrlState.QUEUED]
        candidates = [entry for entry in queued if entry.url.startswith(prefix) and entry.url not in other_than]
        random.shuffle(candidates)
        # Since it was queued, another link may have shown that it signs out.
        return next((entry.url for entry in candidates if not self._admission.refusal(entry)), None)

    async def ask(self, url: str) -> Response | Failure:
        """The body is not read, and nothing is recorded."""
        job = self._jobs.for_comparing(url, {}, is_probe=False)
        headers = navigation_headers(url, job.referrer, {})
        request = Request(url, Purpose.OUTAGE_CHECK, job.secrets, headers=headers, jar=CookieJar(job.state.cookies))
        return await self._fetcher.fetch(request)

    def _is_allowed(self, url: str) -> bool:
        return self._fetcher.robots.known_refusal(url) is None

    @cached_property
    def _good_pages_on_record(self) -> dict[str, str]:
        """By origin. Looked up once, because each host notes those that come later."""
        good_urls = [entry.url for entry in self._entries.values() if entry.state is UrlState.OK]
        return {origin_of(url): url for url in reversed(good_urls)}
