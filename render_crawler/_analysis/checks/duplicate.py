"""Pages with the same text that leave it to search engines to pick one."""

from collections import defaultdict
from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.search_signals import comparable, defers_to_another_page, has_rule
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.results import Finding
from render_crawler._model.records import Page
from render_crawler._policy.not_found import SHELL_WORDS

# Below this, pages are the same because they say nothing.
_LEAST_WORDS = 20


def find(index: CrawlIndex) -> Iterator[Finding]:
    pages_by_text: dict[str, list[Page]] = defaultdict(list)
    for page in real_pages(index).values():
        if _competes_in_search(page):
            pages_by_text[shown_facts(page).text_hash].append(page)
    for pages in pages_by_text.values():
        if len(pages) > 1:
            yield from _copies_among(pages, index)


def _copies_among(pages: list[Page], index: CrawlIndex) -> Iterator[Finding]:
    contenders = [page for page in pages if not defers_to_another_page(page, index)]
    if not contenders:
        return
    original, *copies = sorted(contenders, key=lambda page: (page.depth, len(page.url), page.url))
    for copy in copies:
        if comparable(copy.url, index) != comparable(original.url, index):
            text = "text" if copy.live else "served text"
            detail = f"the same {text} as {index.short_url(original.url)}"
            yield Finding(CHECK.kind, copy.url, detail, cause=detail)


def _competes_in_search(page: Page) -> bool:
    facts = shown_facts(page)
    # Before scripts, all pages of an app have the text of its shell.
    least_words = _LEAST_WORDS if page.live else SHELL_WORDS
    if facts.words < least_words or not facts.text_hash:
        return False
    return not page.final_url and not has_rule(page, "noindex") and not page.audit.line_against_google


CHECK = Check(
    kind="duplicate",
    severity=Severity.LOW,
    rank=500,
    label="Duplicate pages",
    why="The copies compete in search results and share out the links that one page could have.",
    mend="Redirect the copy, or give it a canonical link to the original.",
    find=find,
)
