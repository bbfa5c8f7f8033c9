"""Served links that nobody follows, because scripts give them another address first."""

from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index
from render_crawler._urls.placeholders import is_placeholder


def is_replaced(source: int, target: int, index: CrawlIndex) -> bool:
    if source not in index.links:
        return False
    url = index.graph.urls[target]
    if index.pages[source].live is not None:
        return url in index.links[source].replaced
    # Its scripts were not run, so other pages and the address itself must tell.
    return url in _replaced_anywhere(index) or is_placeholder(url)


@once_per_index
def _replaced_anywhere(index: CrawlIndex) -> set[str]:
    return {url for links in index.links.values() for url in links.replaced}
