"""Pages whose scripts failed while they loaded."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.requirements import every_page_rendered, scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import listed


def find(index: CrawlIndex) -> Iterator[Finding]:
    for page in index.ok_pages.values():
        if page.js_errors:
            yield Finding(CHECK.kind, page.url, listed(page.js_errors, separator="; "))


CHECK = Check(
    kind="js_error",
    severity=Severity.MEDIUM,
    rank=400,
    label="Script errors",
    why="An uncaught error can stop a page before its text and links are in place.",
    mend="Open the page with the browser's console showing, and mend the error.",
    find=find,
    needs=[scripts_ran],
    needs_for_all_clear=[every_page_rendered],
)
