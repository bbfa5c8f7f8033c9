"""A row for each address that the report names, and the filters of the table of pages."""

from collections import Counter

from msgspec import Struct

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.answers import answer_at
from render_crawler._analysis.derived.soft_404s import real_pages, soft_404s
from render_crawler._model.bots import BOTS
from render_crawler._model.enums import Outcome, SkipReason, UrlState
from render_crawler._output.html.data.bot_answers import BotAnswers
from render_crawler._output.html.listed_findings import ListedFindings, urls_to_edit
from render_crawler._output.html.page_filters import PageFilters
from render_crawler._output.html.readable_urls import readable_url

_SKIP_WORDINGS: dict[str, str] = {
    SkipReason.SCOPE: "outside the crawl",
    SkipReason.ROBOTS: "robots.txt forbids it",
    SkipReason.ROBOTS_UNREACHABLE: "robots.txt could not be read",
    SkipReason.DEPTH: "beyond the depth limit",
    SkipReason.TRAP: "part of an endless series",
}


class _AddressRow(Struct, array_like=True, gc=False):
    # Only a path, if it is on the site's origin.
    url: str
    # None if that is the same.
    readable_url: str | None
    # What the address is, if it is no good page.
    status: str | None
    title: str | None
    depth: int | None
    served_words: int | None
    live_words: int | None
    # How many findings are fixed here.
    edit_count: int
    # A position in the block's "botAnswers".
    bots: int | None


def addresses_block(
    urls: list[str], findings: ListedFindings, filters: PageFilters, bots: BotAnswers, index: CrawlIndex
) -> dict[str, object]:
    edit_counts = Counter(url for finding in findings.present for url in urls_to_edit(finding, index))
    rows = [_row(url, edit_counts[url], bots, index) for url in urls]
    return {
        "origin": index.origin,
        "readableOrigin": readable_url(index.origin),
        "originIsGone": index.has_temporary_urls,
        "rows": rows,
        "botNames": list(BOTS),
        "botAnswers": bots.rows(),
        "nearestFirst": list(index.reach.by_any_means.nearest_first),
        "filters": {name: list(choices.values()) for name, choices in filters.choices.items()},
    }


def _row(url: str, edit_count: int, bots: BotAnswers, index: CrawlIndex) -> _AddressRow:
    node = index.graph.nodes.get(url)
    page = None if node is None else index.ok_pages.get(node)
    short_url = index.short_url(url)
    readable = readable_url(short_url)
    return _AddressRow(
        url=short_url,
        readable_url=None if readable == short_url else readable,
        status=None if node in real_pages(index) else _status_of(url, index),
        title=page.title if page else None,
        depth=None if node is None else index.reach.by_links.depth(node),
        served_words=page.served.words if page and page.served else None,
        live_words=page.live.words if page and page.live else None,
        edit_count=edit_count,
        bots=bots.position_of(node),
    )


def _status_of(url: str, index: CrawlIndex) -> str:
    if url in soft_404s(index):
        return "Soft 404"
    page = index.page_at(url)
    if page and page.redirect_to:
        return f"Redirects to {readable_url(index.short_url(page.redirect_to))}"
    if page and page.outcome == Outcome.NOT_HTML:
        return f"A file ({page.content_type or 'empty'})"
    if page and page.outcome == Outcome.FAILED:
        return f"Failed to load ({page.error})"
    if answer := answer_at(url, index):
        return f"Status {answer.status}" if answer.status else "No answer"
    node = index.graph.nodes.get(url)
    if node is not None and node in index.skips:
        reason = index.skips[node].reason
        return f"Not loaded: {_SKIP_WORDINGS.get(reason, reason)}"
    if node is not None and index.graph.states[node] is UrlState.QUEUED:
        return "Not loaded: still queued"
    return "Not a page of this crawl"
