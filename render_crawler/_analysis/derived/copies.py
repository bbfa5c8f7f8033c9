"""Pages with the same text as another, where no canonical link says which of them counts."""

from collections import defaultdict

from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.refused_requests import may_lack_its_text
from render_crawler._analysis.derived.search_signals import defers_to_another_page, has_rule
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._model.records import Page
from render_crawler._policy.not_found import SHELL_WORDS

# Below this, pages are the same because they say nothing.
_LEAST_WORDS = 20


def copies_and_originals(index: CrawlIndex) -> list[tuple[Page, Page]]:
    pages_by_text: dict[str, list[Page]] = defaultdict(list)
    for page in real_pages(index).values():
        if _competes_in_search(page) and not may_lack_its_text(page, index):
            pages_by_text[shown_facts(page).text_hash].append(page)
    pairs = []
    for pages in pages_by_text.values():
        if len(pages) > 1:
            contenders = [page for page in pages if not defers_to_another_page(page, index)]
            contenders.sort(key=original_first)
            pairs += [(copy, contenders[0]) for copy in contenders[1:]]
    return pairs


def original_first(page: Page) -> tuple[int, int, str]:
    """A key to sort by. Of pages with the same text, the one nearest to a start URL counts as the original."""
    return page.depth, len(page.url), page.url


def _competes_in_search(page: Page) -> bool:
    facts = shown_facts(page)
    # Before scripts, all pages of an app have the text of its shell.
    least_words = _LEAST_WORDS if page.live else SHELL_WORDS
    if facts.words < least_words or not facts.text_hash:
        return False
    return not page.final_url and not has_rule(page, "noindex") and not page.audit.line_against_google
