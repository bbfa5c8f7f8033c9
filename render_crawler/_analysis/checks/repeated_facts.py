"""Advice on indexable pages that share a title or a description."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.fact_changes import ComparedFact
from render_crawler._analysis.derived.indexability import pages_meant_for_search
from render_crawler._analysis.derived.search_signals import comparable
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import listed, quoted
from render_crawler._model.records import Page


def find(fact: ComparedFact, index: CrawlIndex) -> Iterator[Finding]:
    # A folder may serve one page with and without a slash.
    distinct_pages = {comparable(page.url, index): page for page in pages_meant_for_search(index)}
    pages_by_value: dict[str, list[Page]] = defaultdict(list)
    for page in distinct_pages.values():
        if value := fact.read(shown_facts(page)):
            pages_by_value[value].append(page)
    for value, pages in pages_by_value.items():
        if len(pages) == 1:
            continue
        for page in pages:
            other = pages[1] if page is pages[0] else pages[0]
            others = listed([index.short_url(other.url)], unlisted=len(pages) - 2)
            detail = f"{quoted(value)}, as on {others}"
            yield Finding(f"{fact}_duplicate", page.url, detail, cause=f"the {fact} {quoted(value)}")


TITLE_DUPLICATE = Check(
    kind="title_duplicate",
    severity=Severity.ADVICE,
    rank=200,
    label="Pages with the same title",
    why="Nobody can tell them apart in search results or tabs.",
    mend="Give each page a title of its own.",
    find=partial(find, ComparedFact.TITLE),
)

DESCRIPTION_DUPLICATE = Check(
    kind="description_duplicate",
    severity=Severity.ADVICE,
    rank=400,
    label="Pages with the same description",
    why="Search engines often ignore a description that several pages share.",
    mend="Describe each page, or leave the description out.",
    find=partial(find, ComparedFact.DESCRIPTION),
)
