"""Facts for search engines and previews that scripts change. There is a kind for each fact."""

from collections.abc import Iterator
from functools import partial

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.fact_changes import ComparedFact, has_changed
from render_crawler._analysis.requirements import scripts_ran
from render_crawler._analysis.results import Finding


def find(fact: ComparedFact, index: CrawlIndex) -> Iterator[Finding]:
    kind = f"{fact}_changed"
    for page in index.ok_pages.values():
        if not page.served or not page.live or page.served == page.live:
            continue
        if has_changed(fact, page.served, page.live, index):
            before = _quoted(fact.read(page.served))
            after = _quoted(fact.read(page.live))
            yield Finding(kind, page.url, f"{before} → {after}")


def _quoted(value: str | None) -> str:
    return f'"{value}"' if value else "none"


ROBOTS_CHANGED = Check(
    kind="robots_changed",
    severity=Severity.HIGH,
    rank=500,
    label="Robots rules changed by scripts",
    why="Crawlers get opposite orders, and one that is served noindex may never run the script that lifts it.",
    mend="Serve the final robots rules, and leave them alone in scripts.",
    find=partial(find, ComparedFact.ROBOTS),
    needs=[scripts_ran],
)

CANONICAL_CHANGED = Check(
    kind="canonical_changed",
    severity=Severity.HIGH,
    rank=600,
    label="Canonical URLs changed by scripts",
    why="Crawlers disagree on which address to index, and may pick the wrong one.",
    mend="Serve the final canonical link, and leave it alone in scripts.",
    find=partial(find, ComparedFact.CANONICAL),
    needs=[scripts_ran],
)

TITLE_CHANGED = Check(
    kind="title_changed",
    severity=Severity.MEDIUM,
    rank=700,
    label="Titles changed by scripts",
    why="Link previews and crawlers that run no scripts show the served title.",
    mend="Serve the final title.",
    find=partial(find, ComparedFact.TITLE),
    needs=[scripts_ran],
)

DESCRIPTION_CHANGED = Check(
    kind="description_changed",
    severity=Severity.LOW,
    rank=100,
    label="Descriptions changed by scripts",
    why="Link previews and crawlers that run no scripts show the served description.",
    mend="Serve the final meta description.",
    find=partial(find, ComparedFact.DESCRIPTION),
    needs=[scripts_ran],
)

H1_CHANGED = Check(
    kind="h1_changed",
    severity=Severity.LOW,
    rank=200,
    label="Main headings changed by scripts",
    why="Without scripts the page seems to be about something else, or about nothing.",
    mend="Serve the final <h1>.",
    find=partial(find, ComparedFact.H1),
    needs=[scripts_ran],
)
