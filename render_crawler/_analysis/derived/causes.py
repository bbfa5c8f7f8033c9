"""The causes that findings of several kinds can share."""

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.shells import shells

EMPTY_SHELL = "served as an empty shell, which scripts fill"
HASH_ROUTES = "the router uses hash routes"


def why_scripts_change(node: int, index: CrawlIndex) -> str | None:
    """The cause of whatever scripts change on a page, where the server sends nothing of the page's own."""
    if index.graph.is_route(node):
        return HASH_ROUTES
    return EMPTY_SHELL if node in shells(index) else None


def missing(url: str, index: CrawlIndex) -> str:
    """For an address that gives an error or a soft 404."""
    return f"{index.short_url(url)} is missing"
