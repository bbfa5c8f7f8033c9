"""When a crawl was made."""

from render_crawler._analysis.crawl_index import CrawlIndex


def date_of_last_page(index: CrawlIndex) -> str:
    last_time = max((page.time for page in index.pages.values()), default="")
    date, _, _ = last_time.partition("T")
    return date
