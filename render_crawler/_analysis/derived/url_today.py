"""Which URL of this log stands for a page of an earlier one."""

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.search_signals import comparable


def url_today(earlier_url: str, portable_url: str, index: CrawlIndex) -> str:
    """The very address if the crawl asked for it, as it does after a move to another domain. Else the same path."""
    if index.page_at(earlier_url):
        return earlier_url
    urls = index.urls_for(portable_url)
    if index.runs.from_folder:
        urls += [comparable(urls[0], index), f"{urls[0]}/"]
    return next((url for url in urls if url in index.graph.nodes), urls[0])
