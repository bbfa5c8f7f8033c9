"""Pages that are served as an empty shell, which scripts fill. Single links do little for them; prerendering does."""

from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index
from render_crawler._analysis.derived.page_text import (
    added_words,
    counts_main_text,
    has_many_views,
    is_redirect_for_all,
    needs_scripts_to_read,
)
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.page_links import PageLinks
from render_crawler._model.records import Facts, Page
from render_crawler._policy.not_found import SHELL_WORDS


@once_per_index
def shells(index: CrawlIndex) -> dict[int, None]:
    """Their nodes, as an ordered set. Hash routes cannot be prerendered, so they are left out."""
    return {node: None for node, page in real_pages(index).items() if _is_shell(node, page, index)}


def _is_shell(node: int, page: Page, index: CrawlIndex) -> bool:
    if not page.served or not page.live or page.served.text_hash == page.live.text_hash or index.graph.is_route(node):
        return False
    if is_redirect_for_all(page, index):
        return False
    if counts_main_text(page):
        return needs_scripts_to_read(page, index) and (has_many_views(page, index) or _serves_few_words(page))
    return has_many_views(page, index) or _is_nearly_empty(page.served, page.live, index.links[node])


def _serves_few_words(page: Page) -> bool:
    added, total = added_words(page)
    return total - added < SHELL_WORDS


def _is_nearly_empty(served: Facts, live: Facts, links: PageLinks) -> bool:
    """From the counts of whole pages, which are all that release 0.1.0 recorded."""
    scripts_double_the_text = live.words >= 2 * served.words
    scripts_add_most_links = links.js_only > links.both
    return served.words < SHELL_WORDS and scripts_double_the_text and scripts_add_most_links
