"""Whether Google would index a page at its address."""

from http import HTTPStatus

from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index, shown_facts
from render_crawler._analysis.derived.search_signals import (
    defers_to_another_page,
    has_expired,
    has_rule,
    other_canonical,
)
from render_crawler._analysis.derived.soft_404s import soft_404s
from render_crawler._model.records import Page
from render_crawler._urls.parts import is_hash_route


def why_not_indexable(page: Page, index: CrawlIndex) -> str | None:
    """In a word or two. `page` is a good one."""
    if reason := _reason_apart_from_canonical(page, index):
        return reason
    return "not canonical" if other_canonical(page, index) else None


@once_per_index
def pages_meant_for_search(index: CrawlIndex) -> list[Page]:
    """The indexable pages, and on a staging site those that will be in production."""
    return [
        page
        for page in index.ok_pages.values()
        if not _reason_apart_from_canonical(page, index) and not defers_to_another_page(page, index)
    ]


def _reason_apart_from_canonical(page: Page, index: CrawlIndex) -> str | None:
    if is_hash_route(page.url):
        return "hash route"
    if page.status == HTTPStatus.NOT_FOUND or page.url in soft_404s(index):
        return "not found"
    if page.audit.line_against_google:
        return "forbidden to Googlebot"
    if has_rule(page, "noindex"):
        return "noindex"
    if has_expired(page):
        return "past its unavailable_after"
    # Where a script moves the address to another page of the crawl, that one is indexed instead.
    is_moved = page.final_url and not is_hash_route(page.final_url) and index.page_at(page.final_url)
    return "moved by JavaScript" if is_moved and not shown_facts(page).canonical else None
