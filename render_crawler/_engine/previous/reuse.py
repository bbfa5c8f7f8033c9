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
from render_crawler._engine.previous.source_rules import SourceRules
from render_crawler._engine.previous.withdrawal import Withdrawal, kind_of
from render_crawler._frontier.entry import Entry
from render_crawler._http.cookies import CookieJar
from render_crawler._http.visitor_fetch import state_with_cookies, with_state_after
from render_crawler._model.loading import Failure, Job, Loader, Snapshot
from render_crawler._model.options import Options
from render_crawler._model.visitor_state import VisitorState
from render_crawler._policy.retries import may_pass

logger = logging.getLogger(__name__)

# A page that only asks for its sources needs no tab, so this many do so beside the loader's own pages.
_MOST_REVALIDATING = 32

Load = Callable[[Job], Awaitable[Snapshot | Failure]]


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
        withdrawal: Withdrawal,
    ) -> None:
        self._options = options
        self._old_log = old_log
        self._loader = loader
        self._revalidation = revalidation
        self._source_rules = source_rules
        self._withdrawal = withdrawal
        self._samples = Samples(random.Random())
        self._revalidating_count = 0
        # The changed pages that pass on storage, from which their children may show something new without a request.
        self._passing_on_news: set[Entry] = set()

    @property
    def extra_capacity(self) -> int:
        """How many of the pages under way do not count against the loader's capacity."""
        return 0 if self._options.concurrency else min(self._revalidating_count, _MOST_REVALIDATING)

    async def load(self, entry: Entry, job: Job, load_anew: Load) -> Snapshot | Failure:
        old = self._old_log.page(job.url)
        if old is None or self._samples.has_disagreed(kind_of(old)) or entry.parent in self._passing_on_news:
            result = await load_anew(job)
            if old is None or isinstance(result, Failure) or not agrees_with(old.record, result):
                self._note_changed(entry, job, result)
            return result

        self._revalidating_count += 1
        try:
            asked = await self._ask(job, old)
        finally:
            self._revalidating_count -= 1
        if isinstance(asked, Failure):
            return asked
        if asked.reused is None:
            result = await load_anew(asked.job)
            self._note_changed(entry, job, result)
        else:
            result = await self._reuse_or_sample(asked.job, old, asked.reused, load_anew)
        return with_state_after(result, job, asked.job.state)

    def is_withdrawn(self, url: str, snapshot: Snapshot) -> bool:
        """True for an old record whose kind of page has disagreed since it was given."""
        if snapshot.reused is None or not self._withdrawal.has_happened:
            return False
        old = self._old_log.page(url)
        return old is not None and self._samples.has_disagreed(kind_of(old))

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

    async def _reuse_or_sample(self, job: Job, old: OldPage, reused: Snapshot, load_anew: Load) -> Snapshot | Failure:
        # The same bytes without scripts make the same page.
        if job.fetched and not old.scripts:
            return reused
        async with self._samples.plan(kind_of(old)) as plan:
            if plan is Plan.SAMPLE:
                return await self._sample(job, old, reused)
        return reused if plan is Plan.REUSE else await load_anew(job)

    async def _sample(self, job: Job, old: OldPage, reused: Snapshot) -> Snapshot | Failure:
        logger.debug("%s: loading in full, to check its old record", job.url)
        loaded = await self._loader.load(job)
        if isinstance(loaded, Failure) or may_pass(loaded) or loaded.passing_failures:
            return loaded
        kind = kind_of(old)
        if not agrees_with(old.record, loaded):
            if not self._samples.has_disagreed(kind):
                self._samples.note_disagreement(kind)
                self._withdrawal.withdraw(kind, job.url)
            return loaded
        self._samples.note_agreement(kind)
        # A reused page passes on no state, which the samples among its children may need.
        has_state = loaded.state_after is not None or job.state != VisitorState()
        return loaded if has_state else reused

    def _note_changed(self, entry: Entry, job: Job, result: Snapshot | Failure) -> None:
        has_stored = result.state_after is not None and result.state_after.storage != job.state.storage
        if has_stored or entry.parent in self._passing_on_news:
            self._passing_on_news.add(entry)


def _not_reused(job: Job, reason: str) -> Snapshot | None:
    logger.debug("%s: its old record is not reused, because %s", job.url, reason)
    return None
