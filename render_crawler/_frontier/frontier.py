"""The crawl's state, built from records alone. A resumed crawl applies the log in the same way."""

import sys
from collections import Counter

from render_crawler._frontier.entry import NO_TRAIL, SIGN_OUT, Entry
from render_crawler._frontier.queue import OUTSIDE, OWN, SITEMAP_ONLY, START, Queue
from render_crawler._frontier.traps import Traps
from render_crawler._model.enums import REDIRECT_VIAS
from render_crawler._model.limits import REDIRECT_HOPS
from render_crawler._model.records import Page, Probe, Queued, Record, Skipped
from render_crawler._model.settings import Settings
from render_crawler._policy.not_found import probe_key
from render_crawler._urls.scope import Scope


class Frontier:
    def __init__(self, settings: Settings) -> None:
        self.scope = Scope(settings.options.scope, settings.seeds)
        self.queue = Queue(settings.options.order)
        self.traps = Traps()
        self._reads_sitemaps = settings.options.sitemaps
        self.entries: dict[str, Entry] = {}
        # Distinct URLs in each state.
        self.counts: Counter[str] = Counter()
        self.probes: dict[str, Probe] = {}
        # Redirects that were seen to set a cookie and send the visitor back.
        self.cookie_gates: set[str] = set()

    def apply(self, record: Record, offset: int) -> None:
        if isinstance(record, Queued):
            entry = self._place(record)
            self._move(entry, "queued")
            if not entry.in_flight:
                self.line_up(entry)
        elif isinstance(record, Skipped):
            entry = self._place(record)
            entry.signs_out |= record.detail == SIGN_OUT
            self._move(entry, "skipped", sys.intern(str(record.reason)))
        elif isinstance(record, Page):
            self._apply_page(record, offset)
        elif isinstance(record, Probe):
            self.probes[probe_key(record.url)] = record

    def line_up(self, entry: Entry, not_before: float = 0.0) -> None:
        self.queue.add(entry, self._tier(entry), not_before)

    def _tier(self, entry: Entry) -> int:
        if not self.scope.is_own(entry.url):
            return OUTSIDE
        # Sitemaps are read once the start URLs have shown where the site is.
        if self._reads_sitemaps and entry.url in self.scope.starts:
            return START
        # Pages that only a sitemap names go late, so that those which are linked too keep their true depth and parent.
        return SITEMAP_ONLY if entry.via == "sitemap" else OWN

    def _apply_page(self, page: Page, offset: int) -> None:
        entry = self.entries.get(page.url) or self.entries.setdefault(page.url, Entry(page.url, page.depth))
        entry.offset, entry.status = offset, page.status
        entry.trail = self.traps.see_page(page, entry.parent.trail if entry.parent else NO_TRAIL)
        self._move(entry, sys.intern(page.outcome), page.redirect_to)
        if moved_to := page.redirect_to or page.final_url:
            self.follow_start(page.url, moved_to)
        if page.redirect_to and _sent_back_for_another_try(entry, page.redirect_to):
            self.cookie_gates.add(page.url)

    def follow_start(self, start: str, target: str) -> bool:
        followed = self.scope.follow_start(start, target)
        if followed and (entry := self.entries.get(target)) and entry.ticket:
            self.line_up(entry)
        return followed

    def _place(self, record: Queued | Skipped) -> Entry:
        entry = self.entries.get(record.url)
        if entry is None:
            entry = self.entries[record.url] = Entry(record.url)
            if record.parent and isinstance(record, Queued):
                self.traps.see_link(record.url, record.parent)
        entry.depth, entry.via = record.depth, sys.intern(record.via)
        entry.parent = self.entries.get(record.parent or "")
        return entry

    def _move(self, entry: Entry, state: str, note: str | None = None) -> None:
        self.counts[entry.state] -= entry.state != "new"
        self.counts[state] += 1
        entry.state, entry.note, entry.ticket = state, note, 0


def _sent_back_for_another_try(entry: Entry, target: str) -> bool:
    for _ in range(REDIRECT_HOPS):
        if entry.via not in REDIRECT_VIAS or entry.parent is None:
            break
        entry = entry.parent
        if entry.url == target:
            return entry.state == "queued"
    return False
