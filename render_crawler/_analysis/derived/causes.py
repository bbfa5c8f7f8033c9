"""The causes that findings of several kinds can share."""

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.page_text import loses_its_text
from render_crawler._analysis.derived.shells import shells
from render_crawler._analysis.wording import quoted

EMPTY_SHELL = "they are empty shells that scripts fill, or lie behind one"
HASH_ROUTES = "the router uses hash routes"


def why_scripts_change(node: int, index: CrawlIndex) -> str | None:
    """The cause of whatever scripts change on a page, where they write or wipe all of it."""
    if index.graph.is_route(node):
        return HASH_ROUTES
    if node in shells(index):
        return EMPTY_SHELL
    page = index.pages.get(node)
    if page and loses_its_text(page, index):
        # Pages that show the same error message have the same trouble.
        written = page.audit.text_added
        return f"scripts replace the text with {quoted(written[0])}" if written else "scripts wipe the text"
    return None


def missing(url: str, index: CrawlIndex) -> str:
    """For an address that gives an error or a soft 404."""
    return f"{index.short_url(url)} is missing"


def wrong_canonical(canonical: str, index: CrawlIndex) -> str:
    return f"the canonical link to {index.short_url(canonical)}"
