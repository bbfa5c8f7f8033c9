"""One page's way from the queue to the log."""

import time
from dataclasses import dataclass, field

from msgspec.structs import replace

from render_crawler._engine.bot_rules import BotRules
from render_crawler._engine.demand import Demand
from render_crawler._engine.exchange_keeper import ExchangeKeeper, KeptExchanges
from render_crawler._engine.fragment_routes import FragmentRoutes
from render_crawler._engine.jobs import Jobs
from render_crawler._engine.page_contents import PageContents
from render_crawler._engine.page_records import failure_record, outcome_of, page_record
from render_crawler._engine.page_writer import PageWriter
from render_crawler._engine.previous.reuse import Reuse
from render_crawler._engine.probes import Probes
from render_crawler._engine.retries import Retries
from render_crawler._engine.robots_records import RobotsRecords
from render_crawler._engine.saved_files import SavedFiles
from render_crawler._engine.shortcuts import Shortcuts
from render_crawler._engine.try_again import TryAgain
from render_crawler._engine.visitor_states import VisitorStates
from render_crawler._frontier.cookie_gates import CookieGates
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.host_limits import HostLimits
from render_crawler._model.enums import Outcome
from render_crawler._model.loading import Failure, Job, Loader, Snapshot
from render_crawler._model.records import Page
from render_crawler._policy.state_digests import digest_of_state


@dataclass(frozen=True, kw_only=True)
class Visitor:
    """Makes one attempt at a URL. Each step is one part's job; a new step is one more part and one more line."""

    jobs: Jobs
    states: VisitorStates
    loader: Loader
    hosts: HostLimits
    retries: Retries
    shortcuts: Shortcuts
    cookie_gates: CookieGates
    probes: Probes
    fragment_routes: FragmentRoutes
    bot_rules: BotRules
    robots_records: RobotsRecords
    contents: PageContents
    saved_files: SavedFiles
    writer: PageWriter
    # As in `Settings`.
    content_in_records: bool
    # Only with --save warc or --capture.
    exchanges: ExchangeKeeper | None
    # Only with --previous.
    reuse: Reuse | None
    demand: Demand = field(default_factory=Demand)

    @property
    def capacity(self) -> int:
        """How many pages can usefully be under way, just now."""
        return self.loader.capacity + (self.reuse.extra_capacity if self.reuse else 0)

    async def visit(self, entry: Entry) -> TryAgain | None:
        """Returns None once a result is in the log."""
        began = time.monotonic()
        result = await self._load(entry)
        if isinstance(result, TryAgain):
            return result
        seconds = time.monotonic() - began

        wait = await self.retries.delay_until_next_attempt(entry.url, result, began)
        if wait is not None:
            return TryAgain(_trouble(result), wait)
        if isinstance(result, Failure):
            self.writer.write_failure(failure_record(entry, result, seconds))
            self.states.pass_on(entry, None)
            return None
        if not self.shortcuts.accept(entry.url, result):
            return TryAgain("its shortcut is no longer trusted")
        if self.cookie_gates.should_reload(entry, result):
            self.states.share_cookies_of([entry])
            return TryAgain("it set a cookie and redirected to itself")
        return await self._complete(entry, result, seconds)

    async def _complete(self, entry: Entry, snapshot: Snapshot, seconds: float) -> TryAgain | None:
        """Adds to an accepted answer what its record needs. Other visits run meanwhile, and may withdraw it."""
        is_real_page = await self.probes.is_real_page_despite_404(entry.url, snapshot)
        outcome = outcome_of(snapshot, is_real_page=is_real_page)
        files: dict[str, str] = {}
        if outcome is Outcome.OK:
            snapshot = await self.contents.read(entry.url, snapshot)
            files = await self.saved_files.save(entry.url, snapshot)
        kept = await self._keep_exchanges(entry, snapshot, outcome)
        if outcome is Outcome.OK or (outcome is Outcome.REDIRECT and snapshot.dependencies):
            snapshot = await self.bot_rules.with_refusals(entry.url, snapshot)
        if outcome is Outcome.OK:
            if self.cookie_gates.was_sent_to_a_gate(entry):
                snapshot = replace(snapshot, audit=replace(snapshot.audit, behind_cookie_gate=True))
            await self.demand.until_page_is_wanted()
        if not self.shortcuts.is_still_accepted(entry.url):
            return TryAgain("its shortcut is no longer trusted")
        if self.reuse and self.reuse.is_withdrawn(entry.url, snapshot):
            return TryAgain("its old record is no longer trusted")
        page = page_record(entry, snapshot, outcome, files, seconds)
        if kept:
            page = kept.added_to(page)
        if self.content_in_records:
            page = replace(page, content=snapshot.content)
        self._record(entry, page, snapshot)
        return None

    def _record(self, entry: Entry, page: Page, snapshot: Snapshot) -> None:
        self.robots_records.record_for(entry.url)
        gate = self.cookie_gates.after_answer(entry, snapshot)
        self.states.share_cookies_of(gate.hops)
        self.fragment_routes.queue_routes(entry.url, snapshot)
        self.writer.write_page(entry, page, snapshot.gist, gate.urls_to_queue_again)
        self.states.pass_on(entry, page)
        if page.outcome == Outcome.OK:
            self.jobs.note_good_page(entry)
        self.fragment_routes.queue_documents_again(page)
        self.probes.start_probes_for(page)

    async def _load(self, entry: Entry) -> Snapshot | Failure | TryAgain:
        """Fetches and renders the page. Then frees the place on its host that the dispatcher took for it."""
        try:
            arrival = self.states.arrive(entry)
            job = self.fragment_routes.with_fragments(self.jobs.for_visit(entry, arrival.state))
            result = await (self.reuse.load(entry, job, self._load_anew) if self.reuse else self._load_anew(job))
            if isinstance(result, TryAgain):
                return result
            if self.exchanges:
                self.exchanges.note_attempt(job, result)
            self.states.leave(arrival, result.state_after)
            if not self.states.keeps_writes:
                result = replace(result, state_after=None)
            return _with_state_digests(result, job)
        finally:
            # The later steps ask nothing of the host for this page, so its next page need not wait for them.
            self.hosts.end_request(self.hosts.of(entry.url))

    async def _keep_exchanges(self, entry: Entry, snapshot: Snapshot, outcome: Outcome) -> KeptExchanges | None:
        if self.exchanges is None:
            return None
        state = snapshot.state_after or self.states.coming_from(entry.parent, entry.url)
        return await self.exchanges.keep(self.jobs.for_visit(entry, state), snapshot, outcome)

    async def _load_anew(self, job: Job) -> Snapshot | Failure:
        return await self.loader.load(replace(job, shortcuts=self.shortcuts.allowed_for(job.url)))


def _with_state_digests(result: Snapshot | Failure, job: Job) -> Snapshot | Failure:
    if isinstance(result, Failure) or result.reused or not (result.sources and result.sources.scripts):
        return result
    after = None if result.state_after is None else digest_of_state(result.state_after)
    return replace(result, sources=replace(result.sources, state_before=digest_of_state(job.state), state_after=after))


def _trouble(result: Snapshot | Failure) -> str:
    return result.detail if isinstance(result, Failure) else f"status {result.status}"
