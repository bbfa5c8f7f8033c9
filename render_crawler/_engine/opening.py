"""The records that begin a run: changed verdicts, pages to try again, and new start URLs."""

import asyncio
from collections.abc import Callable, Iterator

from render_crawler._frontier.admission import Admission, Verdict
from render_crawler._frontier.earlier_runs import EarlierRuns
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.frontier import Frontier
from render_crawler._http.robots_cache import RobotsCache
from render_crawler._model.enums import SkipReason, UrlState, Via
from render_crawler._model.loading import Secrets
from render_crawler._model.settings import Settings
from render_crawler._urls.parts import origin_of

_ROBOTS_FILES_AT_ONCE = 16


class Opening:
    def __init__(
        self,
        settings: Settings,
        frontier: Frontier,
        earlier_runs: EarlierRuns,
        admission: Admission,
        robots: RobotsCache,
        secrets: Callable[[], Secrets],
    ) -> None:
        self._settings = settings
        self._frontier = frontier
        self._earlier_runs = earlier_runs
        self._admission = admission
        self._robots = robots
        self._secrets = secrets

    async def records(self) -> list[Verdict]:
        """One for each URL at most. They are not recorded yet, since the run may still start over instead."""
        self._robots.continued_origins = self._start_origins_with_pages()
        await self._read_robots_txt_that_forbade_urls()
        by_url: dict[str, Verdict] = {}
        for verdict in (*self._changed_verdicts(), *self._retries(), *self._new_starts(), *self._fruitless_starts()):
            by_url[verdict.url] = verdict
        return list(by_url.values())

    def _start_origins_with_pages(self) -> set[str]:
        origins = {origin_of(entry.url) for entry in self._frontier.entries.values() if entry.state is UrlState.OK}
        return set(filter(self._frontier.scope.is_start_origin, origins))

    async def _read_robots_txt_that_forbade_urls(self) -> None:
        """Or else those URLs would seem allowed until their file had been read."""
        entries = self._frontier.entries.values()
        origins = {origin_of(entry.url) for entry in entries if entry.skip_reason == SkipReason.ROBOTS}

        async def read_until_none_is_left() -> None:
            while origins:
                await self._robots.check(f"{origins.pop()}/", self._secrets())

        await asyncio.gather(*(read_until_none_is_left() for _ in range(_ROBOTS_FILES_AT_ONCE)))

    def _changed_verdicts(self) -> Iterator[Verdict]:
        entries = self._frontier.entries.values()
        return self._admission.changed_verdicts(filter(self._may_be_judged_otherwise, entries))

    def _may_be_judged_otherwise(self, entry: Entry) -> bool:
        if entry.skip_reason == SkipReason.PRIVATE:
            # A name that resolved to a private address looks allowed until it is looked up again.
            return not self._settings.refuse_private
        if entry.skip_reason == SkipReason.ROBOTS:
            return not self._robots.must_read(entry.url)
        return entry.is_undecided

    def _retries(self) -> Iterator[Verdict]:
        for entry in self._frontier.entries.values():
            asked_for = self._settings.options.retry_failed and entry.may_load_next_time
            is_error = entry.state in (UrlState.FAILED, UrlState.HTTP_ERROR)
            if asked_for or (is_error and entry.url in self._frontier.scope.starts):
                yield self._admission.verdict(entry)

    def _new_starts(self) -> Iterator[Verdict]:
        for seed in self._settings.seeds:
            known = self._frontier.entries.get(seed)
            if known is None or _must_become_a_start(known):
                yield self._admission.verdict(Entry(seed, via=Via.SEED))

    def _fruitless_starts(self) -> Iterator[Verdict]:
        """With no page to show and none to come, a start URL that led nowhere has failed too."""
        counts = self._frontier.counts
        was_only_cut_short = counts[UrlState.QUEUED] > 0 and not self._earlier_runs.last_failed
        if counts[UrlState.OK] or was_only_cut_short:
            return
        for start in self._frontier.scope.starts:
            entry = self._frontier.entries.get(start)
            if entry is not None and entry.state in (UrlState.REDIRECT, UrlState.NOT_HTML):
                yield entry.as_queued()


def _must_become_a_start(known: Entry) -> bool:
    """A file that was loaded through a link may be a sitemap, which is only read if it is given."""
    return known.via != Via.SEED and (known.is_undecided or known.state is UrlState.NOT_HTML)
