"""Pages whose scripts change their set of hreflang links."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.causes import why_scripts_change
from render_crawler._analysis.derived.search_signals import comparable, spelled_as_a_page
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import fact_recorded, scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import describe_changes_by_javascript
from render_crawler._model.records import Facts


def find(index: CrawlIndex) -> Iterator[Finding]:
    for node, page in real_pages(index).items():
        if not page.served or not page.live or page.served.hreflang == page.live.hreflang:
            continue
        served = _alternates(page.served, index)
        live = _alternates(page.live, index)
        changes = {
            "adds": [name for key, name in live.items() if key not in served],
            "removes": [name for key, name in served.items() if key not in live],
        }
        if detail := describe_changes_by_javascript(changes):
            yield Finding(CHECK.kind, page.url, detail, cause=why_scripts_change(node, index))


def _alternates(facts: Facts, index: CrawlIndex) -> dict[tuple[str, str], str]:
    """Each in words, by a key that is the same for all its spellings."""
    return {
        (code.lower(), comparable(spelled_as_a_page(url, index), index)): f"{code} → {index.short_url(url)}"
        for code, url in facts.hreflang
    }


CHECK = Check(
    kind="hreflang_changed",
    severity=Severity.MEDIUM,
    rank=710,
    label="Language versions changed by JavaScript",
    why="A bot that runs no JavaScript does not learn which page is for which language.",
    mend="Serve the final hreflang links, in the head or in a Link header.",
    find=find,
    needs=[scripts_ran, fact_recorded("hreflang")],
)
