"""Which pages of the baseline are gone, and which the new crawl only failed to see."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from http import HTTPStatus
from typing import NamedTuple

from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.answers import last_answer
from render_crawler._analysis.derived.dead_ends import is_forbidden_for_missing
from render_crawler._analysis.derived.sitemap_troubles import may_lack_listed_pages, sitemap_troubles
from render_crawler._analysis.derived.url_today import url_today
from render_crawler._analysis.edges import TARGET_SHIFT
from render_crawler._analysis.wording import clipped, counted, listed
from render_crawler._model.records import Checked, Page, Record
from render_crawler._policy.unread_pages import is_gone, is_unread, may_hide_links
from render_crawler._urls.parts import origin_of

_URLS_NAMED = 5
_URL_SHOWN_LENGTH = 100


class Removal(NamedTuple):
    url: str
    # None if the baseline did not read it either.
    old_page: Page | None
    # None if the new crawl did not ask for it.
    answer: Page | Checked | None


class Removals:
    def __init__(self, old: CrawlIndex, new: CrawlIndex, missing: list[Page]) -> None:
        """`missing` holds the good pages of `old` that are no good page in `new`."""
        self._old = old
        self._new = new
        self._coverage = Coverage(new)
        stopped_running_scripts = old.ran_scripts and not new.ran_scripts
        self._looked_everywhere = self._coverage.complete and not stopped_running_scripts
        self.found: list[Removal] = []
        # The missing pages that are not listed, by the reason.
        self._unread: list[str] = []
        self._cut_off: list[str] = []
        self._in_unread_sitemaps: list[str] = []
        self._not_reached: list[str] = []
        for page in missing:
            self._judge_good_page(page)
        self._judge_what_the_baseline_did_not_read()

    def notices(self) -> Iterator[str]:
        log = self._new.log
        shortfall = self._coverage.shortfall or "it ran no JavaScript"
        for urls, reason in (
            (self._unread, f"that {log} could not read"),
            (self._cut_off, f"behind a page that {log} could not read in full"),
            (self._in_unread_sitemaps, f"found through sitemaps, which {log} could not read in full"),
            (self._not_reached, f"that {log} did not get to ({shortfall})"),
        ):
            if urls:
                names = listed([clipped(url, _URL_SHOWN_LENGTH) for url in urls], _URLS_NAMED)
                yield f"Not listed as removed: {counted(len(urls), 'page')} {reason}: {names}"

    def _judge_good_page(self, page: Page) -> None:
        answer = self._answer_today(page.url)
        if answer and self._is_gone(answer):
            self.found.append(Removal(page.url, page, answer))
        elif answer and is_unread(answer):
            self._unread.append(page.url)
        elif not self._looked_everywhere:
            self._not_reached.append(page.url)
        elif page.url in self._behind_unread_pages:
            self._cut_off.append(page.url)
        elif page.url in self._behind_unread_sitemaps:
            self._in_unread_sitemaps.append(page.url)
        else:
            self.found.append(Removal(page.url, page, answer))

    def _judge_what_the_baseline_did_not_read(self) -> None:
        """These may have been good pages before it, whose removal no earlier list could show."""
        old_saw_all_links = _saw_all_links(self._old)
        new_saw_all_links = self._looked_everywhere and _saw_all_links(self._new)
        for url, old_answer in self._answers_of_the_baseline():
            answer = self._answer_today(url)
            if answer and self._is_gone(answer):
                self.found.append(Removal(url, None, answer))
                continue
            was_left_open = is_unread(old_answer) or not old_saw_all_links
            is_unlinked = answer is None or (isinstance(answer, Checked) and not is_unread(answer))
            if was_left_open and is_unlinked and new_saw_all_links:
                self.found.append(Removal(url, None, answer))

    def _answers_of_the_baseline(self) -> Iterator[tuple[str, Page | Checked]]:
        """Those that show neither a good page nor that there is none."""
        old = self._old
        for page in old.pages.values():
            if is_unread(page) and not is_forbidden_for_missing(page.url, page.status, old):
                yield page.url, page
        # A page that is no longer linked may redirect to another site, which is then asked too.
        crawled_origins = {origin_of(page.url) for page in old.pages.values()}
        for url, checked in old.checked.items():
            was_a_page = checked.no_longer_linked and origin_of(url) in crawled_origins
            if was_a_page and not is_gone(checked) and not old.page_at(url):
                yield url, checked

    @cached_property
    def _behind_unread_pages(self) -> set[str]:
        return self._urls_behind(node for node, page in self._old.pages.items() if self._has_lost_its_links(page))

    @cached_property
    def _behind_unread_sitemaps(self) -> set[str]:
        """A log does not say which sitemap listed a page, so this has those of all sitemaps."""
        if not may_lack_listed_pages(self._new, sitemap_troubles(self._old)):
            return set()
        urls = self._old.graph.urls
        missing = [
            node for node in self._old.sitemaps.listed if self._url_today(urls[node]) not in self._new.graph.nodes
        ]
        return {urls[node] for node in missing} | self._urls_behind(missing)

    def _urls_behind(self, old_nodes: Iterable[int]) -> set[str]:
        """Those that the baseline's links lead to from these, without passing a page that was read today."""
        graph = self._old.graph
        waiting = list(old_nodes)
        behind = set()
        while waiting:
            for edge in graph.edges(waiting.pop()):
                node = edge >> TARGET_SHIFT
                url = graph.urls[node]
                if url not in behind and not self._new.page_at(self._url_today(url)):
                    behind.add(url)
                    waiting.append(node)
        return behind

    def _has_lost_its_links(self, old_page: Page) -> bool:
        """True if the page, or the one that it now redirects to, was not read as fully as in the baseline."""
        answer = last_answer(self._url_today(old_page.url), self._new)
        page = answer and self._new.page_at(answer.url)
        if not page:
            return False
        if is_unread(page):
            return not self._is_gone(page)
        return old_page.settled and not page.settled

    def _is_gone(self, answer: Page | Checked) -> bool:
        url = answer.url if isinstance(answer, Page) else answer.target
        if is_gone(answer) or is_forbidden_for_missing(url, answer.status, self._new):
            return True
        # A crawl with --as is made to learn where the bot is turned away.
        is_refusal = answer.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
        return is_refusal and self._new.runs.bot is not None

    def _answer_today(self, old_url: str) -> Page | Checked | None:
        url = self._url_today(old_url)
        return self._new.page_at(url) or self._new.checked.get(url)

    def _url_today(self, old_url: str) -> str:
        return url_today(old_url, self._old.portable_url(old_url), self._new)


def _saw_all_links(index: CrawlIndex) -> bool:
    records: list[Record] = [*index.pages.values(), *index.skips.values()]
    if index.runs.end:
        records.append(index.runs.end)
    return not any(map(may_hide_links, records))
