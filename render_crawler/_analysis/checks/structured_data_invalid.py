"""Pages with JSON-LD that does not parse."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import fact_recorded
from render_crawler._analysis.results import Finding


def find(index: CrawlIndex) -> Iterator[Finding]:
    for page in real_pages(index).values():
        if error := shown_facts(page).structured_data_error:
            yield Finding(CHECK.kind, page.url, error, cause=error)


CHECK = Check(
    kind="structured_data_invalid",
    severity=Severity.MEDIUM,
    rank=900,
    label="Structured data that does not parse",
    why="Search engines drop the whole block, and the page loses its rich results.",
    mend="Write the block with a JSON encoder instead of a text template.",
    find=find,
    needs=[fact_recorded("structured_data_error")],
)
