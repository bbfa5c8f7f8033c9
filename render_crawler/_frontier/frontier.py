"""Every URL that the crawl has seen, where it stands, and the queue of those that wait."""

import sys
from collections import Counter

from render_crawler._frontier.entry import Entry
from render_crawler._frontier.queue import Queue, Tier
from render_crawler._frontier.traps import Traps
from render_crawler._model.enums import UrlState, Via
from render_crawler._model.records import (
    Listed,
    Page,
    Queued,
    Record,
    ShorterPath,
    Skipped,
    Start,
    StartMoved,
    moved_to,
)
from render_crawler._model.settings import Settings
from render_crawler._policy.unsafe_actions import is_sign_out_label, is_unsafe_link
from render_crawler._policy.url_rules import SIGN_OUT_DETAIL, UNSAFE_LINK_DETAIL
from render_crawler._urls.scope import Scope


class Frontier:
    """Changed by `apply` alone, apart from which URLs are in flight just now."""

    def __init__(self, settings: Settings) -> None:
        self.scope = Scope(settings.options.scope, settings.seeds)
        self.queue = Queue(settings.options.order)
        self.entries: dict[str, Entry] = {}
        self.traps = Traps(self.entries)
        # Distinct URLs in each state.
        self.counts: Counter[UrlState] = Counter()
        # Good pages that are queued again. Each keeps its place under --max-pages.
        self.reloads: set[Entry] = set()
        self._reads_sitemaps = settings.options.sitemaps
        self._signed_in = settings.signed_in
        # The page whose links have been recorded, while its own record has yet to follow.
        self._half_recorded: Entry | None = None

    def apply(self, record: Record, offset: int) -> None:
        """`offset` is where the record is in the log."""
        match record:
            case Queued():
                self._apply_queued(record)
            case Skipped():
                self._apply_skipped(record)
            case Page():
                self._apply_page(record, offset)
            case ShorterPath():
                self._set_path(self._entry(record.target), record)
            case Listed():
                self._apply_listed(record)
            case StartMoved():
                self._follow_start(record.start_url, record.moved_to)
            case Start():
                self._begin_run()

    def begin_attempt(self, entry: Entry) -> None:
        entry.in_flight = True
        self.queue.remove(entry)

    def end_attempt(self, entry: Entry, not_before: float = 0.0) -> None:
        """An entry for which no result was recorded goes back into the queue."""
        entry.in_flight = False
        if entry.state is UrlState.QUEUED:
            self.queue.add(entry, self._tier(entry), not_before)

    def _apply_queued(self, record: Queued) -> None:
        entry = self._entry(record.url)
        if entry.state is UrlState.QUEUED and entry.parent_url != record.parent and not entry.parent_trail.repeats:
            # A nearer parent that shows nothing new takes nothing away from the first.
            entry.is_never_a_trap = True
        self._set_path(entry, record)
        self._set_state(entry, UrlState.QUEUED)
        entry.labelled_unsafe = False
        entry.is_listed |= record.via == Via.SITEMAP
        if not entry.in_flight:
            self.queue.add(entry, self._tier(entry))

    def _apply_skipped(self, record: Skipped) -> None:
        entry = self._entry(record.url)
        self._set_path(entry, record)
        self._set_state(entry, UrlState.SKIPPED)
        entry.skip_reason = _shared(record.reason)
        self.traps.note_refusal(entry, record.detail)
        if record.detail == SIGN_OUT_DETAIL:
            entry.labelled_sign_out = True
        elif record.detail == UNSAFE_LINK_DETAIL:
            entry.labelled_unsafe = True

    def _apply_listed(self, record: Listed) -> None:
        for url in record.pages.keys() & self.entries.keys():
            self.entries[url].is_listed = True

    def _apply_page(self, page: Page, offset: int) -> None:
        entry = self._entry(page.url)
        self._set_state(entry, UrlState.of_outcome(page.outcome))
        entry.depth = page.depth
        entry.redirect_to = page.redirect_to
        entry.status = page.status
        entry.offset = offset
        entry.trail = self.traps.note_page(entry, page)
        self._half_recorded = None
        if self._signed_in:
            self._note_harmful_links(page)
        if target := moved_to(page):
            # Logs of release 0.1.0 have no `start_moved` records.
            self._follow_start(page.url, target)

    def _begin_run(self) -> None:
        """A page that was cut off among its links goes first, so that the crawl goes on in the order that it had."""
        entry = self._half_recorded
        if entry is not None and entry.state is UrlState.QUEUED:
            self.queue.add_first(entry, self._tier(entry))

    def _note_harmful_links(self, page: Page) -> None:
        """They may have been queued by a run that was not signed in, or through a link with other words."""
        for link in page.links:
            target = self.entries.get(link.url)
            if target is None or not target.is_undecided:
                continue
            if is_sign_out_label(link.text):
                target.labelled_sign_out = True
            if target.parent_url == page.url and is_unsafe_link(link):
                target.labelled_unsafe = True

    def _follow_start(self, start: str, target: str) -> None:
        if not self.scope.follow_start(start, target):
            return
        entry = self.entries.get(target)
        if entry is not None and entry in self.queue:
            # As a start URL, it may belong in an earlier tier.
            self.queue.add(entry, self._tier(entry))

    def _entry(self, url: str) -> Entry:
        entry = self.entries.get(url)
        if entry is None:
            entry = Entry(url)
            self.entries[url] = entry
        return entry

    def _set_path(self, entry: Entry, record: Queued | Skipped | ShorterPath) -> None:
        entry.depth = record.depth
        entry.via = _shared(record.via)
        entry.parent = self.entries.get(record.parent) if record.parent else None
        if entry.parent is not None and entry.parent.state is UrlState.QUEUED:
            self._half_recorded = entry.parent

    def _set_state(self, entry: Entry, state: UrlState) -> None:
        if state is not UrlState.QUEUED:
            self.reloads.discard(entry)
        elif entry.state is UrlState.OK:
            self.reloads.add(entry)
        if entry.state is not UrlState.NEW:
            self.counts[entry.state] -= 1
        self.counts[state] += 1
        entry.state = state
        entry.skip_reason = None
        entry.redirect_to = None
        self.queue.remove(entry)

    def _tier(self, entry: Entry) -> Tier:
        if entry in self.reloads:
            return Tier.RELOAD
        if not self.scope.is_start_origin(entry.url):
            return Tier.OTHER_ORIGINS
        if self._reads_sitemaps and entry.url in self.scope.starts:
            return Tier.START
        if entry.via == Via.SITEMAP:
            return Tier.SITEMAP_ONLY
        return Tier.START_ORIGINS


def _shared(text: str) -> str:
    """One copy for all entries, of a value that each record read from the log has a copy of."""
    return sys.intern(str(text))
