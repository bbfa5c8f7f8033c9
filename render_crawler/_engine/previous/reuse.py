"""Gives a page its old record if nothing that it was made from has changed, and otherwise has it loaded."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import NamedTuple

from msgspec.structs import replace

from render_crawler._engine.previous.old_log import OldLog, OldPage
from render_crawler._engine.previous.old_records import agrees_with, read_saved_files, snapshot_of_record
from render_crawler._engine.previous.revalidation import DocumentToday, Revalidation
from render_crawler._engine.previous.samples import Plan, Samples
from render_crawler._engine.previous.skipped_writes import SkippedWrites
from render_crawler._engine.previous.source_rules import SourceRules
from render_crawler._engine.previous.withdrawal import Withdrawal
from render_crawler._engine.try_again import TryAgain
from render_crawler._frontier.entry import Entry
from render_crawler._http.cookies import CookieJar
from render_crawler._http.visitor_fetch import state_with_cookies, with_state_after
from render_crawler._model.loading import Failure, Job, Loader, Snapshot
from render_crawler._model.options import Options
from render_crawler._policy.retries import may_pass

logger = logging.getLogger(__name__)

# A page that only asks for its sources needs no tab, so this many do so beside the loader's own pages.
_MOST_REVALIDATING = 32

# For a page that is to be loaded, but lacks what reused pages above it would have written.
_NEEDS_WHOLE_STATE = TryAgain("the reused pages above it have passed on more state")

Attempt = Snapshot | Failure | TryAgain
Load = Callable[[Job], Awaitable[Attempt]]


class _Asked(NamedTuple):
    # With the cookies that the answers set, and the document if its body came.
    job: Job
    # The old record, if all its sources are unchanged.
    reused: Snapshot | None


class Reuse:
    def __init__(
        self,
        *,
        options: Options,
        old_log: OldLog,
        loader: Loader,
        revalidation: Revalidation,
        source_rules: SourceRules,
        skipped_writes: SkippedWrites,
        withdrawal: Withdrawal,
    ) -> None:
        self._options = options
        self._old_log = old_log
        self._loader = loader
        self._revalidation = revalidation
        self._source_rules = source_rules
        self._skipped_writes = skipped_writes
        self._withdrawal = withdrawal
        self._samples = Samples(random.Random())
        self._revalidating_count = 0
        # The URLs that were picked as samples, and wait for their whole state.
        self._samples_put_off: set[str] = set()

    @property
    def extra_capacity(self) -> int:
        """How many of the pages under way do not count against the loader's capacity."""
        return 0 if self._options.concurrency else min(self._revalidating_count, _MOST_REVALIDATING)

    async def load(self, entry: Entry, job: Job, load_anew: Load) -> Attempt:
        """If the page needs what reused pages above it write, those are loaded, and its next attempt will have that."""
        lacks_state = self._skipped_writes.lacks_state(entry)
        result = await self._load(entry, job, load_anew, lacks_state=lacks_state)
        if isinstance(result, TryAgain):
            await self._skipped_writes.load_writers_above(entry)
            return result
        old_sources = result.sources if isinstance(result, Snapshot) and result.reused else None
        self._skipped_writes.note_page(entry, job, old_sources.state_after if old_sources else None)
        return result

    def is_withdrawn(self, url: str, snapshot: Snapshot) -> bool:
        """True for an old record whose kind of page has disagreed since it was given."""
        if snapshot.reused is None or not self._withdrawal.has_happened:
            return False
        old = self._old_log.page(url)
        return old is not None and self._samples.has_disagreed(old.kind)

    async def _load(self, entry: Entry, job: Job, load_anew: Load, *, lacks_state: bool) -> Attempt:
        if lacks_state and self._old_log.was_no_page(job.url):
            return await self._same_answer_again(job, load_anew)
        load = _ask_for_whole_state if lacks_state else load_anew
        old = self._old_log.page(job.url)
        if old is None or self._samples.has_disagreed(old.kind):
            return await load(job)
        if old.scripts and old.state_before != self._skipped_writes.digest_on_arrival(entry, job):
            _not_reused(job, "it comes with other cookies or storage")
            return await load(job)

        self._revalidating_count += 1
        try:
            asked = await self._ask(job, old)
        finally:
            self._revalidating_count -= 1
        if isinstance(asked, Failure):
            return asked
        if asked.reused is None:
            result = await load(asked.job)
        else:
            result = await self._reuse_or_sample(asked.job, old, asked.reused, load, lacks_state=lacks_state)
        return result if isinstance(result, TryAgain) else with_state_after(result, job, asked.job.state)

    async def _same_answer_again(self, job: Job, load_anew: Load) -> Snapshot | TryAgain:
        """A redirect, a file or an error that has not changed is no reason to load the pages above it."""
        result = await load_anew(job)
        if isinstance(result, Snapshot) and self._old_log.had_answer(job.url, result):
            return result
        return _NEEDS_WHOLE_STATE

    async def _ask(self, job: Job, old: OldPage) -> _Asked | Failure:
        jar = CookieJar(job.state.cookies)
        cookies_before = jar.all()
        document = await self._revalidation.document(job, old.document, jar)
        if isinstance(document, Failure):
            return with_state_after(document, job, state_with_cookies(job.state, cookies_before, jar))
        reused = await self._reused(job, old, document, jar)
        has_body = document.response.status != HTTPStatus.NOT_MODIFIED
        fetched = document.response.as_fetched() if has_body else None
        return _Asked(replace(job, state=state_with_cookies(job.state, cookies_before, jar), fetched=fetched), reused)

    async def _reused(self, job: Job, old: OldPage, document: DocumentToday, jar: CookieJar) -> Snapshot | None:
        if document.source is None:
            return _not_reused(job, "its document has changed")
        routes = self._old_log.routes_among(job.url, job.fragments) if old.scripts else ()
        if routes is None:
            return _not_reused(job, "it is linked with a new fragment")
        if not await self._source_rules.allow(job, old.requests):
            return _not_reused(job, "today's rules refuse one of its requests")
        requests = await self._revalidation.requests(job, old.requests, jar)
        if requests is None:
            return _not_reused(job, "a script, a style sheet or its data has changed")
        files: dict[str, bytes] | None = {}
        if self._options.save:
            files = await asyncio.to_thread(read_saved_files, old.record, self._old_log, self._options)
        if files is None:
            return _not_reused(job, "a saved file is missing")
        snapshot = snapshot_of_record(old.record, document.source, requests, files, self._options)
        return replace(snapshot, routes=routes, latency=document.response.latency)

    async def _reuse_or_sample(
        self, job: Job, old: OldPage, reused: Snapshot, load: Load, *, lacks_state: bool
    ) -> Attempt:
        # The same bytes without scripts make the same page.
        if job.fetched and not old.scripts:
            return reused
        async with self._samples.plan(old.kind, must_sample=job.url in self._samples_put_off) as plan:
            if plan is Plan.SAMPLE and lacks_state:
                self._samples_put_off.add(job.url)
                return _NEEDS_WHOLE_STATE
            if plan is Plan.SAMPLE:
                self._samples_put_off.discard(job.url)
                return await self._sample(job, old, reused)
        return reused if plan is Plan.REUSE else await load(job)

    async def _sample(self, job: Job, old: OldPage, reused: Snapshot) -> Snapshot | Failure:
        logger.debug("%s: loading in full, to check its old record", job.url)
        loaded = await self._loader.load(job)
        if isinstance(loaded, Failure) or may_pass(loaded) or loaded.passing_failures:
            return loaded
        kind = old.kind
        if not agrees_with(old.record, loaded):
            if not self._samples.has_disagreed(kind):
                self._samples.note_disagreement(kind)
                self._withdrawal.withdraw(kind, job.url)
            return loaded
        self._samples.note_agreement(kind)
        # The load is recorded if it wrote, so that it passes that on.
        return reused if loaded.state_after is None else loaded


async def _ask_for_whole_state(job: Job) -> TryAgain:
    return _NEEDS_WHOLE_STATE


def _not_reused(job: Job, reason: str) -> Snapshot | None:
    logger.debug("%s: its old record is not reused, because %s", job.url, reason)
    return None
