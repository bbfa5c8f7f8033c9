"""Pages whose canonical URL is no page that a search engine would index."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.answers import answer_at, fault_of_target
from render_crawler._analysis.derived.causes import wrong_canonical
from render_crawler._analysis.derived.search_signals import distinct_canonicals, has_rule, is_own_address
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import fact_recorded
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import quoted
from render_crawler._model.records import Page
from render_crawler._urls.parts import is_http
from render_crawler._urls.placeholders import is_placeholder


def find(index: CrawlIndex) -> Iterator[Finding]:
    for page in real_pages(index).values():
        for canonical in distinct_canonicals(shown_facts(page), index):
            if finding := _judge(canonical, page, index):
                yield finding
                break


def _judge(canonical: str, page: Page, index: CrawlIndex) -> Finding | None:
    # Scripts that were not run may have replaced it.
    if page.live is None and is_placeholder(canonical):
        return None
    if not is_http(canonical):
        detail = f"{quoted(canonical)} is no http(s) address"
        scheme, _, _rest = canonical.partition(":")
        return Finding(CHECK.kind, page.url, detail, cause=f"canonical links that begin with {scheme}:")
    answer = answer_at(canonical, index)
    if answer is None or answer.url == page.url:
        return None
    # A page that is new on a staging site is not in production yet.
    if answer.error and is_own_address(canonical, page, index):
        return None
    # Neither page is meant for search.
    if answer.is_noindex and has_rule(page, "noindex"):
        return None
    if fault := fault_of_target(canonical, index):
        cause = wrong_canonical(canonical, index)
        return Finding(CHECK.kind, page.url, f"the canonical {index.short_url(canonical)} {fault}", cause=cause)
    return None


CHECK = Check(
    kind="canonical_invalid",
    severity=Severity.HIGH,
    rank=800,
    label="Canonical URLs that cannot be indexed",
    why="Google ignores the link, or drops the page for one that it cannot index.",
    mend="Point the canonical link at the http(s) address of a page that answers 200 and may be indexed.",
    find=find,
    needs=[fact_recorded("other_canonicals")],
)
