"""Whether a page that an earlier crawl found in a sitemap may be missing only because that could not be read now."""

from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index
from render_crawler._model.enums import EndReason
from render_crawler._policy.unread_pages import is_unread


@once_per_index
def sitemap_troubles(index: CrawlIndex) -> frozenset[str]:
    """Only for comparing two crawls. Any start URL that could not be read may be a sitemap."""
    start_pages = (index.pages[node] for node in index.graph.seeds if node in index.pages)
    troubles = [index.portable_url(page.url) for page in start_pages if is_unread(page)]
    if end := index.runs.end:
        troubles += [f"{index.portable_url(url)} {trouble}" for url, trouble in end.unread_sitemaps.items()]
    return frozenset(troubles)


def may_lack_listed_pages(index: CrawlIndex, earlier_troubles: frozenset[str]) -> bool:
    """Trouble that the earlier crawl had too does not count, or one broken sitemap would hide every loss for good."""
    end = index.runs.end
    may_have_been_reading = end is None or end.reason != EndReason.FINISHED
    return may_have_been_reading or not sitemap_troubles(index) <= earlier_troubles
