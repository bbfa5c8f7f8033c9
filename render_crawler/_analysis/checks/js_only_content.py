"""Pages that get much of their main text from scripts."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.causes import why_scripts_change
from render_crawler._analysis.derived.page_text import (
    added_words,
    counts_main_text,
    is_redirect_for_all,
    loses_its_text,
    needs_scripts_to_read,
    scripts_add_a_large_part,
)
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import counted, quoted
from render_crawler._model.records import Page


def find(index: CrawlIndex) -> Iterator[Finding]:
    for node, page in real_pages(index).items():
        if is_redirect_for_all(page, index):
            continue
        if needs_scripts_to_read(page, index):
            yield Finding(CHECK.kind, page.url, _describe(page), cause=why_scripts_change(node, index))
        elif scripts_add_a_large_part(page) and not loses_its_text(page, index):
            yield Finding(CHECK.kind, page.url, _describe(page), severity=Severity.LOW)


def _describe(page: Page) -> str:
    added, total = added_words(page)
    if not counts_main_text(page):
        return f"{total - added:,} words served, {total:,} with JavaScript"
    detail = f"JavaScript writes {added:,} of {counted(total, 'word')}"
    if page.audit.text_added:
        detail += f": {', '.join(map(quoted, page.audit.text_added))}"
    if page.audit.text_removed:
        detail += f", in place of {quoted(page.audit.text_removed[0])}"
    return detail


CHECK = Check(
    kind="js_only_content",
    severity=Severity.MEDIUM,
    rank=100,
    label="Text that cannot be read without JavaScript",
    why="Much of the page's main text is missing for bots and previews that run no JavaScript.",
    mend="Render the page on the server, or prerender it in the build.",
    find=find,
    needs=[scripts_ran],
)
