"""What the closing summary needs to know about a log, gathered in one pass."""

import sys
from collections import deque
from http import HTTPStatus

from render_crawler._analysis.derived.dead_ends import REFUSAL_STATUSES
from render_crawler._cli.data_totals import DataTotals
from render_crawler._cli.exchange_totals import ExchangeTotals
from render_crawler._frontier.start_sitemaps import SITEMAP_DETAIL
from render_crawler._model.enums import LoadedBy, Outcome, SkipReason
from render_crawler._model.limits import REDIRECT_HOPS
from render_crawler._model.records import Checked, End, Page, Record, Skipped, moved_to
from render_crawler._policy.read_only import had_writes_held_back
from render_crawler._policy.sign_in import is_sign_in_page
from render_crawler._policy.url_rules import is_about_harm

_RECENT_PAGES = 20
_FEW_LINKS = 5
_MANY_CLICKABLES = 5


class LogTotals:
    def __init__(self) -> None:
        self.end_reason = ""
        self.withheld: tuple[str, ...] = ()
        self.first_page: Page | None = None
        # By rule: the first URL that it stopped.
        self.trap_examples: dict[str, str] = {}
        # Good pages that were still loading, each with its `detail`.
        self.unsettled: dict[str, str | None] = {}
        # Good pages that took in-app navigation, and those whose scripts were not run.
        self.routed: set[str] = set()
        self.unrendered: set[str] = set()
        # Good pages whose record came from --previous.
        self.reused: set[str] = set()
        # Good pages that sent something which --read-only held back.
        self.held_back: set[str] = set()
        # By the URL of a good page: the first of its requests that robots.txt forbids.
        self.forbidden_requests: dict[str, str] = {}
        # The first URL that was skipped because it may change something.
        self.harmful_example: str | None = None
        # By URL: why a page was loaded in plain mode.
        self.plain_reasons: dict[str, str] = {}
        self.data = DataTotals()
        self.exchanges = ExchangeTotals()
        self.sitemaps: set[str] = set()
        self.not_found = 0
        # The URLs whose status turned the crawler away.
        self.refused: set[str] = set()
        # By the address that --check asked for.
        self.check_outcomes: dict[str, str] = {}
        # The same for the old pages that --previous asked for, and for where they redirect.
        self.unlinked_outcomes: dict[str, str] = {}
        self._redirects: dict[str, str] = {}
        self._recently_sent_to_sign_in: deque[bool] = deque(maxlen=_RECENT_PAGES)
        self._good_pages = 0
        self._clickable_pages = 0

    def count(self, record: Record) -> None:
        if isinstance(record, Page):
            self._count_page(record)
        elif isinstance(record, Skipped) and record.reason == SkipReason.TRAP:
            self.trap_examples.setdefault(record.detail, record.url)
        elif isinstance(record, Skipped) and is_about_harm(record.detail):
            self.harmful_example = self.harmful_example or record.url
        elif isinstance(record, Checked) and record.no_longer_linked:
            self.unlinked_outcomes[record.target] = record.outcome
        elif isinstance(record, Checked):
            self.check_outcomes[record.target] = record.outcome
        elif isinstance(record, End):
            self.end_reason = record.reason
            self.withheld = record.withheld

    @property
    def mostly_clickable(self) -> bool:
        return _at_least_half(self._clickable_pages, self._good_pages)

    @property
    def mostly_sent_to_sign_in(self) -> bool:
        recent = self._recently_sent_to_sign_in
        return _at_least_half(recent.count(True), len(recent))

    def redirect_loops(self) -> list[str]:
        return [url for url in self._redirects if self._comes_back(url)]

    def _comes_back(self, url: str) -> bool:
        hop = url
        for _ in range(REDIRECT_HOPS):
            if hop not in self._redirects:
                return False
            hop = self._redirects[hop]
            if hop == url:
                return True
        return False

    def _count_page(self, page: Page) -> None:
        if page.detail == SITEMAP_DETAIL:
            self.sitemaps.add(page.url)
        self._forget_earlier_record(page.url)
        self.data.count(page)
        self.exchanges.count(page)
        if page.redirect_to:
            self._redirects[page.url] = page.redirect_to
        # The sign-in pages themselves, one per address to return to, would water the share down.
        if not is_sign_in_page(page.url, coming_from=page.parent or page.url):
            target = moved_to(page)
            self._recently_sent_to_sign_in.append(target is not None and is_sign_in_page(target, coming_from=page.url))
        if page.outcome == Outcome.OK:
            self._count_good_page(page)
        elif page.status == HTTPStatus.NOT_FOUND:
            self.not_found += 1
        elif page.status in REFUSAL_STATUSES:
            self.refused.add(page.url)

    def _forget_earlier_record(self, url: str) -> None:
        self.unsettled.pop(url, None)
        self.routed.discard(url)
        self.forbidden_requests.pop(url, None)
        self.refused.discard(url)
        self.reused.discard(url)
        self.held_back.discard(url)
        self.plain_reasons.pop(url, None)
        self.unrendered.discard(url)
        self._redirects.pop(url, None)

    def _count_good_page(self, page: Page) -> None:
        self.first_page = self.first_page or page
        self._good_pages += 1
        if had_writes_held_back(page):
            self.held_back.add(page.url)
        elif not page.settled:
            self.unsettled[page.url] = page.detail
        if page.loaded == LoadedBy.PREVIOUS:
            self.reused.add(page.url)
        if page.loaded == LoadedBy.ROUTE:
            self.routed.add(page.url)
        if page.plain and page.loaded != LoadedBy.PREVIOUS:
            self.plain_reasons[page.url] = sys.intern(page.plain)
        if page.blocked:
            self.forbidden_requests[page.url] = page.blocked[0]
        if page.live is None:
            self.unrendered.add(page.url)
        if len(page.links) < _FEW_LINKS and page.clickables >= _MANY_CLICKABLES:
            self._clickable_pages += 1


def _at_least_half(part: int, whole: int) -> bool:
    return whole > 0 and 2 * part >= whole
