"""URLs that a sitemap lists, though they are not to be indexed."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.answers import answer_at, fault_of_target
from render_crawler._analysis.derived.causes import missing, wrong_canonical
from render_crawler._analysis.derived.search_signals import defers_to_another_page, other_canonical
from render_crawler._analysis.derived.soft_404s import soft_404s
from render_crawler._analysis.requirements import audit_recorded, sitemaps_were_read
from render_crawler._analysis.results import Finding
from render_crawler._model.enums import Outcome


def find(index: CrawlIndex) -> Iterator[Finding]:
    for node in index.sitemaps.listed & index.pages.keys():
        url = index.graph.urls[node]
        answer = answer_at(url, index)
        page = answer and index.page_at(answer.url)
        if answer is None or page is None:
            continue
        if fault := fault_of_target(url, index):
            is_missing = answer.error or answer.url in soft_404s(index)
            cause = missing(url, index) if is_missing else None
            yield Finding(CHECK.kind, url, f"is listed, but {fault}", cause=cause)
        elif page.outcome == Outcome.OK and defers_to_another_page(page, index):
            canonical = other_canonical(page, index) or ""
            detail = f"is listed, but its canonical is {index.short_url(canonical)}"
            yield Finding(CHECK.kind, url, detail, cause=wrong_canonical(canonical, index))


def _some_listed_url_was_loaded(index: CrawlIndex) -> str | None:
    if index.sitemaps.listed.isdisjoint(index.pages):
        return "no sitemap lists a URL of this crawl; give the sitemap as a start URL, or for a folder --base-url"
    return None


CHECK = Check(
    kind="sitemap_conflict",
    severity=Severity.MEDIUM,
    rank=650,
    label="Sitemap entries that cannot be indexed",
    why="The sitemap lists an address that cannot be indexed, so search engines trust the sitemap less.",
    mend="List only canonical pages that answer 200 and may be indexed.",
    find=find,
    needs=[audit_recorded],
    needs_for_all_clear=[sitemaps_were_read, _some_listed_url_was_loaded],
)
