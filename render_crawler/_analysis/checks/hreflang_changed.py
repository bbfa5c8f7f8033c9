"""Pages whose scripts change their set of hreflang links."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.causes import why_scripts_change
from render_crawler._analysis.derived.search_signals import comparable, spelled_as_a_page
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import fact_recorded, scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import listed
from render_crawler._model.records import Facts

_MOST_NAMED = 3


def find(index: CrawlIndex) -> Iterator[Finding]:
    for node, page in real_pages(index).items():
        if not page.served or not page.live or page.served.hreflang == page.live.hreflang:
            continue
        served = _alternates(page.served, index)
        live = _alternates(page.live, index)
        changes = {
            "add": [name for key, name in live.items() if key not in served],
            "remove": [name for key, name in served.items() if key not in live],
        }
        if parts := [f"{verb} {listed(names, _MOST_NAMED)}" for verb, names in changes.items() if names]:
            detail = f"scripts {', and '.join(parts)}"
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
