"""Advice on indexable pages without a title, a description or a main heading."""

from collections.abc import Iterator
from functools import partial

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.fact_changes import ComparedFact
from render_crawler._analysis.derived.indexability import pages_meant_for_search
from render_crawler._analysis.results import Finding


def find(fact: ComparedFact, index: CrawlIndex) -> Iterator[Finding]:
    for page in pages_meant_for_search(index):
        if not fact.read(shown_facts(page)):
            where = "" if page.live else " in the served HTML"
            yield Finding(f"{fact}_missing", page.url, f"no {fact}{where}")


TITLE_MISSING = Check(
    kind="title_missing",
    severity=Severity.ADVICE,
    rank=100,
    label="Pages without a title",
    why="Search engines make up a title, and browser tabs show the address.",
    mend="Give the page a <title> that says what it is about.",
    find=partial(find, ComparedFact.TITLE),
)

DESCRIPTION_MISSING = Check(
    kind="description_missing",
    severity=Severity.ADVICE,
    rank=300,
    label="Pages without a description",
    why="Search results show whichever sentence the search engine picks.",
    mend="Give the page a meta description.",
    find=partial(find, ComparedFact.DESCRIPTION),
)

H1_MISSING = Check(
    kind="h1_missing",
    severity=Severity.ADVICE,
    rank=500,
    label="Pages without a main heading",
    why="Readers, screen readers and search engines use it to tell what the page is about.",
    mend="Give the page an <h1>.",
    find=partial(find, ComparedFact.H1),
)
