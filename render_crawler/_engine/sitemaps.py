"""Queues what the start sites' sitemaps list."""

import asyncio
import itertools
import math
from collections import deque

from render_crawler._engine.state import Run
from render_crawler._extract.sitemaps import Sitemap, parse_sitemap
from render_crawler._frontier.admission import Admission
from render_crawler._frontier.entry import Entry
from render_crawler._http.request import Purpose, Request
from render_crawler._http.robots_cache import RobotsCache
from render_crawler._model.enums import LoadError
from render_crawler._model.limits import SITEMAP_BYTES, SITEMAP_FILES
from render_crawler._model.loading import Failure
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import split_login
from render_crawler._urls.resolving import resolve

# Linked pages wait this long for the sitemaps, so that they get their `lastmod` before they are loaded.
_HOLD_SECONDS = 10.0
_BATCH = 2_000


class SitemapReader:
    def __init__(self, run: Run, permissions: RobotsCache, admission: Admission) -> None:
        self._run, self._permissions, self._admission = run, permissions, admission
        self._identity = Identity(run.options.drop_param, run.options.keep_param)
        self._due = run.options.sitemaps
        self._hold_until = math.inf if self._due else 0.0

    def hold_back(self, entry: Entry, now: float) -> bool:
        return now < self._hold_until and entry.url not in self._run.frontier.scope.starts

    def start_when_due(self, now: float) -> None:
        """Once the start URLs are loaded, and so have taken the scope wherever they redirect."""
        run = self._run
        if self._due and not any(self._waits(start) for start in run.frontier.scope.starts):
            self._due, self._hold_until = False, now + _HOLD_SECONDS
            run.spawn(self._read_all())

    def _waits(self, url: str) -> bool:
        entry = self._run.frontier.entries.get(url)
        return entry is not None and entry.state == "queued" and not self._run.pace.of(url).given_up

    async def _read_all(self) -> None:
        run = self._run
        # Each file with whether somebody named it: a guessed one may simply not be there.
        files: deque[tuple[str, bool]] = deque()
        for origin, folder in list(run.frontier.scope.origins.items()):
            written = await self._permissions.sitemaps(origin, run.secrets())
            named = (resolve(address, f"{origin}/") for address in written)
            files += [(url, True) for url in named if url]
            files += [(f"{origin}/sitemap.xml", False), (f"{folder}sitemap.xml", False)]
        seen: set[str] = set()
        listed = 0
        while files and len(seen) < SITEMAP_FILES:
            url, named_by_site = files.popleft()
            if (url := split_login(url)[0]) not in seen:
                seen.add(url)
                sitemap = await self._read(url)
                if sitemap.problem and (named_by_site or sitemap.pages):
                    run.observer.notice(f"The sitemap {url} {sitemap.problem}.")
                files += [(child, named_by_site or not sitemap.moved) for child in sitemap.children]
                listed += len(sitemap.pages)
                await self._queue(sitemap)
        if files:
            run.observer.notice(f"Stopped reading sitemaps at the limit of {SITEMAP_FILES:,} files.")
        if not listed:
            run.observer.notice("No sitemap lists any page; looked in robots.txt and at /sitemap.xml.")
        self._hold_until = 0.0

    async def _queue(self, sitemap: Sitemap) -> None:
        pages = iter({self._identity.of(url): lastmod for url, lastmod in sitemap.pages}.items())
        while batch := list(itertools.islice(pages, _BATCH)):
            self._run.record(list(self._admission.of_sitemap(batch)))
            await asyncio.sleep(0)

    async def _read(self, url: str) -> Sitemap:
        request = Request(url, Purpose.SITEMAP, self._run.secrets(), lambda status, _: SITEMAP_BYTES * (status == 200))
        answer = await self._run.client.fetch(request)
        if isinstance(answer, Failure) and answer.error is LoadError.ROBOTS:
            return Sitemap(problem=f"was not requested ({answer.detail})")
        if isinstance(answer, Failure):
            return Sitemap(problem=f"cannot be read: {answer.detail}")
        if answer.is_redirect and answer.location:
            return Sitemap(children=[answer.location], moved=True)
        if answer.status != 200:
            return Sitemap(problem=f"answered with status {answer.status}")
        return await asyncio.to_thread(parse_sitemap, answer.body, url, cut=answer.truncated)
