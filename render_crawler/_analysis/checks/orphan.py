"""Pages that only a sitemap leads to."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.causes import missing
from render_crawler._analysis.derived.refused_requests import pages_left_blank
from render_crawler._analysis.derived.soft_404s import soft_404s
from render_crawler._analysis.reach import ReachClass
from render_crawler._analysis.requirements import no_page_left_blank, sitemaps_were_read
from render_crawler._analysis.results import Finding


def find(index: CrawlIndex) -> Iterator[Finding]:
    if not index.sitemaps.listed:
        return
    detail = "no chain of links leads here" if index.ran_scripts else "no served links lead here"
    # Soft 404s too: the sitemap that lists one is at fault either way, and it may be a real page that is empty.
    for node, page in index.ok_pages.items():
        if index.reach.class_of(node) is ReachClass.UNLINKED:
            cause = missing(page.url, index) if page.url in soft_404s(index) else None
            yield Finding(CHECK.kind, page.url, detail, cause=cause)
        elif node in index.sitemaps.listed and index.reach.needs_form(node):
            yield Finding(CHECK.kind, page.url, f"{detail}, only a form")


def _linked_pages_showed_their_links(index: CrawlIndex) -> str | None:
    """The scripts that a blank page could not run may link to any other."""
    if any(index.reach.class_of(node) is not ReachClass.UNLINKED for node in pages_left_blank(index)):
        return no_page_left_blank(index)
    return None


def _has_a_home_page(index: CrawlIndex) -> str | None:
    if index.entry_points.listed_pages:
        return "it began at a sitemap and has no home page; give that as a start URL too"
    return None


CHECK = Check(
    kind="orphan",
    severity=Severity.MEDIUM,
    rank=600,
    label="Orphan pages",
    why="Only the sitemap leads there, so visitors miss the page and search engines give it little weight.",
    mend="Link to it from a related page, or take it out of the sitemap.",
    find=find,
    needs=[_linked_pages_showed_their_links],
    needs_for_all_clear=[_has_a_home_page, sitemaps_were_read],
)
