"""Pages with the same text that leave it to search engines to pick one."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.copies import copies_and_originals
from render_crawler._analysis.derived.search_signals import comparable
from render_crawler._analysis.results import Finding


def find(index: CrawlIndex) -> Iterator[Finding]:
    for copy, original in copies_and_originals(index):
        if comparable(copy.url, index) != comparable(original.url, index):
            text = "text" if copy.live else "served text"
            detail = f"the same {text} as {index.short_url(original.url)}"
            yield Finding(CHECK.kind, copy.url, detail, cause=detail)


CHECK = Check(
    kind="duplicate",
    severity=Severity.LOW,
    rank=500,
    label="Duplicate pages",
    why="The copies compete in search results and split the links that could all lead to one page.",
    mend="Redirect the copy, or give it a canonical link to the original.",
    find=find,
)
