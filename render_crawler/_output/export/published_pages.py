"""The pages that belong in a list which a site publishes: its sitemap or its llms.txt."""

from collections import Counter
from collections.abc import Iterator, Mapping

from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.indexability import why_not_indexable
from render_crawler._analysis.derived.search_signals import canonical_of, comparable
from render_crawler._model.records import Page


class PublishedPages:
    def __init__(self, index: CrawlIndex, list_name: str, among: Mapping[int, Page] | None = None) -> None:
        """`among` are the pages to choose from, by node, if not all good ones."""
        self._index = index
        self._list_name = list_name
        self._left_out: Counter[str] = Counter()
        # By URL, in the order in which they came.
        self.pages: dict[str, Page] = {}
        addresses = set()
        for node, page in (index.ok_pages if among is None else among).items():
            if reason := _reason_to_leave_out(node, page, index):
                self._left_out[reason] += 1
            elif (address := comparable(page.url, index)) not in addresses:
                addresses.add(address)
                self.pages[page.url] = page

    def leave_out(self, page: Page, reason: str) -> None:
        del self.pages[page.url]
        self._left_out[reason] += 1

    def address_of(self, page: Page) -> str:
        """A folder's page is listed with or without a slash as its canonical link has it."""
        index = self._index
        canonical = canonical_of(shown_facts(page), index)
        return canonical if canonical and comparable(canonical, index) == comparable(page.url, index) else page.url

    def notices(self) -> Iterator[str]:
        name = self._list_name
        if self._left_out:
            reasons = ", ".join(f"{count:,} {reason}" for reason, count in self._left_out.most_common())
            yield f"Pages left out of the {name}: {reasons}."
        if not self.pages:
            yield f"The {name} is empty. For a build folder, crawl with --base-url to get its public URLs."
        coverage = Coverage(self._index)
        if not coverage.complete:
            yield f"The crawl is incomplete ({coverage.shortfall}), so the {name} may lack pages."
        if coverage.traps_cut:
            yield coverage.traps_cut


def _reason_to_leave_out(node: int, page: Page, index: CrawlIndex) -> str | None:
    if reason := why_not_indexable(page, index):
        return reason
    if index.reach.needs_form(node) and node not in index.sitemaps.listed:
        return "behind a form"
    return None
