"""Pages that name two different canonical URLs."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.causes import wrong_canonical
from render_crawler._analysis.derived.search_signals import comparable, distinct_canonicals
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import fact_recorded
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import listed


def find(index: CrawlIndex) -> Iterator[Finding]:
    for page in real_pages(index).values():
        served = distinct_canonicals(page.served, index) if page.served and page.served.other_canonicals else []
        live = distinct_canonicals(page.live, index) if page.live and page.live.other_canonicals else []
        canonicals = served if len(served) > 1 else live
        if len(canonicals) <= 1:
            continue
        when = "" if canonicals is served else " with JavaScript"
        detail = f"names {listed([index.short_url(url) for url in canonicals], separator=' and ')}{when}"
        stray = next(url for url in reversed(canonicals) if comparable(url, index) != comparable(page.url, index))
        yield Finding(CHECK.kind, page.url, detail, cause=wrong_canonical(stray, index))


CHECK = Check(
    kind="canonical_conflict",
    severity=Severity.HIGH,
    rank=700,
    label="Conflicting canonical URLs",
    why="Google ignores them all, and picks an address by itself.",
    mend="Keep one canonical link, in the head or in the Link header.",
    find=find,
    needs=[fact_recorded("other_canonicals")],
)
