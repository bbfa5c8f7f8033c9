"""One page's way from the queue to the log."""

import asyncio
import time

from msgspec.structs import replace

from render_crawler._engine.outages import Health
from render_crawler._engine.probes import Probes
from render_crawler._engine.saved_files import Files
from render_crawler._engine.state import Run, timestamp
from render_crawler._frontier.admission import Admission, skipped
from render_crawler._frontier.cookie_redirects import Bounces
from render_crawler._frontier.entry import Entry
from render_crawler._http.robots_cache import RobotsCache
from render_crawler._model.enums import SkipReason
from render_crawler._model.loading import Failure, Job, Snapshot
from render_crawler._model.records import Link, Page, Queued, Record, Skipped
from render_crawler._model.refusal import Refusal

_SHARED_FIELDS = [name for name in Page.__struct_fields__ if name in Snapshot.__struct_fields__]


class Visits:
    def __init__(self, run: Run, permissions: RobotsCache, admission: Admission) -> None:
        self._run, self._permissions, self._admission = run, permissions, admission
        self._health, self._bounces, self._files = Health(run), Bounces(run.frontier), Files(run)
        self._probes = Probes(run, permissions, admission)
        # Visits that may yet add a page, in all and on the start origins.
        self.open = self.open_at_home = 0

    def begin(self, entry: Entry, now: float) -> None:
        run, own = self._run, self._run.frontier.scope.is_own(entry.url)
        run.pace.begin_request(run.pace.of(entry.url), now)
        entry.ticket, entry.in_flight = 0, True
        self.open += 1
        self.open_at_home += own
        run.spawn(self._visit(entry, own))

    async def second_look(self, url: str) -> None:
        """Check a page that took a shortcut against a full load, recording nothing if they agree."""
        run = self._run
        async with run.turn(run.pace.of(url)):
            result = await run.loader.load(self._job(url, verify_only=True))
        if isinstance(result, Snapshot):
            self._withdraw(run.shortcuts.learn(url, result))

    async def _visit(self, entry: Entry, own: bool) -> None:
        run, began = self._run, time.monotonic()
        try:
            try:
                result = await run.loader.load(self._job(entry.url))
            finally:
                run.pace.end_request(run.pace.of(entry.url))
            seconds = time.monotonic() - began
            wait = await self._health.wait_before_retry(entry, result)
            if wait is None:
                await self._conclude(entry, result, seconds)
            if entry.state == "queued":
                run.frontier.line_up(entry, time.monotonic() + wait if wait else 0.0)
        finally:
            entry.in_flight = False
            self.open -= 1
            self.open_at_home -= own

    def _job(self, url: str, verify_only: bool = False) -> Job:
        run = self._run
        shortcuts = run.shortcuts.plan(url, check=verify_only)
        return run.job(url, self._permissions.known_rules(url), shortcuts=shortcuts, verify_only=verify_only)

    async def _conclude(self, entry: Entry, result: Snapshot | Failure, seconds: float) -> None:
        """Record the result, unless it turns out that the page must be loaded again."""
        run = self._run
        page = Page(url=entry.url, outcome="failed", depth=entry.depth, parent=entry.parent_url, time=timestamp())
        if isinstance(result, Failure):
            if result.error == "private":
                run.record([skipped(entry, Refusal(SkipReason.PRIVATE, f"{result.detail}; see --allow-private"))])
            else:
                loaded = "http" if result.fault == "server" or result.error == "too_large" else "browser"
                failed = replace(page, error=result.error, detail=result.detail, loaded=loaded, settled=False)
                run.record([replace(failed, seconds=round(seconds, 3))])
            return
        doubtful = run.shortcuts.learn(entry.url, result)
        again = self._bounces.after(entry, result.redirect_to, result.cookies_changed) if result.redirect_to else []
        self._withdraw(doubtful)
        reloads = [other.queued() for other in again if other.state == "redirect"]
        if entry.url in doubtful or entry in again:
            run.record(reloads)
            return
        page = await self._page(replace(page, seconds=round(seconds, 3)), result)
        run.record([*self._admit(entry, page), *reloads, page])
        if page.outcome == "ok":
            self._probes.see_good_page(page.url, result)

    async def _page(self, blank: Page, seen: Snapshot) -> Page:
        outcome = "redirect" if seen.redirect_to else "ok" if seen.is_html else "not_html"
        if seen.status >= 300 and outcome != "redirect":
            real = seen.status == 404 and await self._probes.is_real_page(blank.url, seen)
            outcome = "ok" if real else "http_error"
        facts = seen.live or seen.served
        page = replace(blank, **{name: getattr(seen, name) for name in _SHARED_FIELDS})
        page = replace(page, outcome=outcome, title=facts.title if facts else None)
        if outcome == "http_error":
            return replace(page, links=[], final_url=None, gist_hash=None)
        if outcome == "ok" and self._run.options.save:
            return replace(page, files=await asyncio.to_thread(self._files.save, page.url, seen))
        return page

    def _admit(self, entry: Entry, page: Page) -> list[Record]:
        frontier, moved_to = self._run.frontier, page.redirect_to or page.final_url
        records: dict[str, Queued | Skipped] = {}
        size = frontier.scope.size
        if moved_to and frontier.follow_start(page.url, moved_to):
            # A list may have thousands of start URLs that redirect, but few of them widen the scope.
            affected = frontier.entries.values() if frontier.scope.size > size else [frontier.entries.get(moved_to)]
            refused = (known for known in affected if known and known.note in ("scope", "excluded"))
            records = {record.url: record for record in self._admission.changed_verdicts(refused)}
        for record in self._admission.of_links(entry, page.links, redirected=bool(moved_to), links_of=self._links_of):
            records[record.url] = record
        return list(records.values())

    def _links_of(self, entry: Entry) -> list[Link]:
        page = self._run.log.record_at(entry.offset)
        return page.links if isinstance(page, Page) else []

    def _withdraw(self, urls: list[str]) -> None:
        entries = (self._run.frontier.entries[url] for url in dict.fromkeys(urls))
        if records := [entry.queued() for entry in entries if entry.state == "ok"]:
            self._run.observer.notice(f"A shortcut disagreed with a full load; loading {len(records)} pages again.")
            self._run.record(records)
