"""Pages whose scripts take served links away."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.requirements import scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import listed


def find(index: CrawlIndex) -> Iterator[Finding]:
    for node, page in index.ok_pages.items():
        if removed := index.links[node].removed:
            addresses = [index.short_url(url) for url in removed]
            yield Finding(CHECK.kind, page.url, listed(addresses))


CHECK = Check(
    kind="link_removed",
    severity=Severity.LOW,
    rank=300,
    label="Links removed by scripts",
    why="Crawlers follow links that visitors never see, so the two get different sites.",
    mend="Keep the link in the live page, or stop serving it.",
    find=find,
    needs=[scripts_ran],
)
