"""Pages that are served as an empty shell, which scripts fill. Single links do little for them; prerendering does."""

from collections import Counter

from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index
from render_crawler._analysis.derived.page_text import added_words, counts_main_text, needs_scripts_to_read
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.page_links import PageLinks
from render_crawler._model.records import Facts, Page
from render_crawler._policy.not_found import SHELL_WORDS

# One document that turns into this many different pages is a shell, however long its menu and footer are.
_LEAST_VIEWS = 3


@once_per_index
def shells(index: CrawlIndex) -> dict[int, None]:
    """Their nodes, as an ordered set. Hash routes cannot be prerendered, so they are left out."""
    rewritten = {
        node: (page.served, page.live)
        for node, page in real_pages(index).items()
        if page.served and page.live and page.served.text_hash != page.live.text_hash and not index.graph.is_route(node)
    }
    distinct_views = {(served.text_hash, live.text_hash) for served, live in rewritten.values()}
    views_by_document = Counter(served_hash for served_hash, _ in distinct_views)
    found: dict[int, None] = {}
    for node, (served, live) in rewritten.items():
        page = index.pages[node]
        has_many_views = views_by_document[served.text_hash] >= _LEAST_VIEWS
        if counts_main_text(page):
            is_shell = needs_scripts_to_read(page) and (has_many_views or _serves_few_words(page))
        else:
            is_shell = has_many_views or _is_nearly_empty(served, live, index.links[node])
        if is_shell:
            found[node] = None
    return found


def _serves_few_words(page: Page) -> bool:
    added, total = added_words(page)
    return total - added < SHELL_WORDS


def _is_nearly_empty(served: Facts, live: Facts, links: PageLinks) -> bool:
    """From the counts of whole pages, which are all that release 0.1.0 recorded."""
    scripts_double_the_text = live.words >= 2 * served.words
    scripts_add_most_links = links.js_only > links.both
    return served.words < SHELL_WORDS and scripts_double_the_text and scripts_add_most_links
