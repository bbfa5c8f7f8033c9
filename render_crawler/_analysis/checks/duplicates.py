"""Pages with the same text that leave it to search engines to pick one."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from render_crawler._analysis.checks.script_effects import canonical_of, robots_rules
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.results import Finding
from render_crawler._model.records import Page
from render_crawler._policy.not_found import SHELL_WORDS
from render_crawler._urls.parts import target_of

# Below this, pages are the same because they say nothing.
_LEAST_WORDS = 20


def find_duplicates(survey: CrawlIndex, soft_404s: Collection[str]) -> Iterator[Finding]:
    groups: dict[str, list[Page]] = defaultdict(list)
    for page in survey.ok.values():
        if page.url not in soft_404s and _competes(page):
            groups[shown_facts(page).text_hash].append(page)
    for pages in groups.values():
        if len(pages) == 1:
            continue
        original, *copies = sorted(pages, key=lambda page: (_defers(page, survey), page.depth, len(page.url), page.url))
        for copy in copies:
            if not _defers(copy, survey):
                text = "text" if copy.live else "served text"
                yield Finding("duplicate", copy.url, f"the same {text} as {survey.short(original.url)}")


def _competes(page: Page) -> bool:
    facts = shown_facts(page)
    enough = facts.words >= (_LEAST_WORDS if page.live else SHELL_WORDS)
    return enough and bool(facts.text_hash) and not page.final_url and "noindex" not in robots_rules(facts)


def _defers(page: Page, survey: CrawlIndex) -> bool:
    """True if the page names another as the one to index. A staging site's canonical links name production."""
    canonical = canonical_of(shown_facts(page), survey)
    if canonical is None:
        return False
    return canonical != page.url and (target_of(canonical) != target_of(page.url) or canonical in survey.graph.nodes)
