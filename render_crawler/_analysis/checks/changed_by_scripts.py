"""Facts for search engines and previews that scripts change. There is a kind for each fact."""

from collections.abc import Iterator
from functools import partial

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.causes import why_scripts_change
from render_crawler._analysis.derived.fact_changes import ComparedFact, changed_robots_rules, has_changed
from render_crawler._analysis.derived.search_signals import canonical_of, is_own_address, robots_rules
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import quoted
from render_crawler._model.records import Facts, Page
from render_crawler._urls.placeholders import is_placeholder

_MISSING_DATA = {"status 404", "status 410"}
_INDEXING_RULES = {"noindex", "nofollow"}


def find(fact: ComparedFact, index: CrawlIndex) -> Iterator[Finding]:
    """Soft 404s are left out. Google even recommends a script that makes such a view `noindex`."""
    for node, page in real_pages(index).items():
        served, live = page.served, page.live
        if not served or not live or served is live or not has_changed(fact, served, live, index):
            continue
        detail = f"{quoted(fact.read(served))} → {quoted(fact.read(live))}"
        if fact is ComparedFact.ROBOTS:
            detail = " → ".join(quoted(facts.robots) if facts.robots else "no rules" for facts in (served, live))
            severity = _severity_of_robots_change(page, served, live)
            yield Finding(
                ROBOTS_CHANGED.kind, page.url, detail, severity=severity, cause=f"JavaScript changes {detail}"
            )
        elif fact is ComparedFact.CANONICAL:
            severity = _severity_of_canonical_change(page, served, live, index)
            cause = why_scripts_change(node, index)
            yield Finding(CANONICAL_CHANGED.kind, page.url, detail, severity=severity, cause=cause)
        else:
            yield Finding(f"{fact}_changed", page.url, detail, cause=why_scripts_change(node, index))


def _severity_of_robots_change(page: Page, served: Facts, live: Facts) -> Severity:
    lacks_its_data = not _MISSING_DATA.isdisjoint(page.audit.failed_requests.values())
    # That is how Google advises an app to say that it has no such page.
    if lacks_its_data and "noindex" in robots_rules(live) - robots_rules(served):
        return Severity.MEDIUM
    if _INDEXING_RULES & (robots_rules(served) ^ robots_rules(live)):
        return Severity.HIGH
    # For some other robot.
    return Severity.MEDIUM if _INDEXING_RULES & changed_robots_rules(served, live) else Severity.LOW


def _severity_of_canonical_change(page: Page, served: Facts, live: Facts, index: CrawlIndex) -> Severity:
    """Google allows a canonical that only a script sets. It warns against one that contradicts the served one."""
    canonical = canonical_of(live, index)
    if served.canonical and not is_placeholder(served.canonical):
        return Severity.HIGH
    return Severity.LOW if canonical and is_own_address(canonical, page, index) else Severity.MEDIUM


ROBOTS_CHANGED = Check(
    kind="robots_changed",
    severity=Severity.HIGH,
    rank=500,
    label="Robots rules changed by JavaScript",
    why="Bots get conflicting rules, and one that is served noindex may never run the JavaScript that removes it.",
    mend="Serve the final robots rules, and leave them alone in JavaScript.",
    find=partial(find, ComparedFact.ROBOTS),
    needs=[scripts_ran],
)

CANONICAL_CHANGED = Check(
    kind="canonical_changed",
    severity=Severity.HIGH,
    rank=600,
    label="Canonical URLs changed by JavaScript",
    why="Bots disagree on which address to index, and may pick the wrong one.",
    mend="Serve the final canonical link, and leave it alone in JavaScript.",
    find=partial(find, ComparedFact.CANONICAL),
    needs=[scripts_ran],
)

TITLE_CHANGED = Check(
    kind="title_changed",
    severity=Severity.MEDIUM,
    rank=700,
    label="Titles changed by JavaScript",
    why="Link previews and bots that run no JavaScript show the served title.",
    mend="Serve the final title.",
    find=partial(find, ComparedFact.TITLE),
    needs=[scripts_ran],
)

DESCRIPTION_CHANGED = Check(
    kind="description_changed",
    severity=Severity.LOW,
    rank=100,
    label="Descriptions changed by JavaScript",
    why="Link previews and bots that run no JavaScript show the served description.",
    mend="Serve the final meta description.",
    find=partial(find, ComparedFact.DESCRIPTION),
    needs=[scripts_ran],
)

H1_CHANGED = Check(
    kind="h1_changed",
    severity=Severity.LOW,
    rank=200,
    label="Main headings changed by JavaScript",
    why="Without JavaScript the page seems to be about something else, or about nothing.",
    mend="Serve the final <h1>.",
    find=partial(find, ComparedFact.H1),
    needs=[scripts_ran],
)
