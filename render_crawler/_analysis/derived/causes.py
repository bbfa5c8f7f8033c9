"""The causes that findings of several kinds can share."""

from http import HTTPStatus

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.answers import answer_at
from render_crawler._analysis.derived.page_text import loses_its_text
from render_crawler._analysis.derived.shells import shells
from render_crawler._analysis.wording import quoted

EMPTY_SHELL = "pages are served as empty shells that JavaScript fills"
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
        return f"JavaScript replaces the text with {quoted(written[0])}" if written else "JavaScript wipes the text"
    return None


def missing(url: str, index: CrawlIndex) -> str:
    """For an address that gives an error or a soft 404."""
    answer = answer_at(url, index)
    is_failing = answer is not None and (answer.status is None or answer.status >= HTTPStatus.INTERNAL_SERVER_ERROR)
    return f"{index.short_url(url)} {'does not load' if is_failing else 'is missing'}"


def wrong_canonical(canonical: str, index: CrawlIndex) -> str:
    return f"the canonical link to {index.short_url(canonical)}"
