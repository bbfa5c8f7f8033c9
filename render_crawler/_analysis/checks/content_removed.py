"""Pages whose scripts take away most of the served main text and put little or only an error in its place."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.causes import why_scripts_change
from render_crawler._analysis.derived.page_text import loses_its_text
from render_crawler._analysis.derived.refused_requests import refused_requests
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import audit_recorded, scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import counted, quoted
from render_crawler._model.records import Facts, Page
from render_crawler._policy.not_found import main_words_of
from render_crawler._policy.read_only import had_writes_held_back


def find(index: CrawlIndex) -> Iterator[Finding]:
    for node, page in real_pages(index).items():
        # What --read-only held back is not the page's fault.
        if loses_its_text(page, index) and not had_writes_held_back(page):
            yield Finding(CHECK.kind, page.url, _describe(page, index), cause=why_scripts_change(node, index))


def _describe(page: Page, index: CrawlIndex) -> str:
    audit = page.audit
    served_words = main_words_of(page.served or Facts())
    detail = f"JavaScript removes {min(audit.words_removed, served_words):,} of {counted(served_words, 'word')}"
    if audit.text_added:
        detail += f" and writes {quoted(audit.text_added[0])}"
    if audit.text_removed:
        detail += f"; the removed text includes {quoted(audit.text_removed[0])}"
    if refused := refused_requests(page, index):
        detail += f"; the cause may be that robots.txt forbade a request such as {index.short_url(refused[0])}"
    return detail


CHECK = Check(
    kind="content_removed",
    severity=Severity.HIGH,
    rank=450,
    label="Text removed by JavaScript",
    why="Visitors and Google get the page without its text, though it was served.",
    mend="Look for a failed request or a hydration error, and keep the served text when JavaScript fails.",
    find=find,
    needs=[scripts_ran, audit_recorded],
)
