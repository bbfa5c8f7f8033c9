"""Pages whose scripts take away most of the served main text and put little in its place."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import (
    audit_recorded,
    scripts_ran,
)
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import counted, quoted
from render_crawler._model.audit import Audit
from render_crawler._policy.read_only import had_writes_held_back

# Fewer may be a notice that the page is loading, or needs scripts.
_FEWEST_REMOVED_WORDS = 30
_LONGEST_NOTICE_ABOUT_SCRIPTS = 100
_SHARE_OF_SERVED_TEXT = 1 / 2
# What scripts write counts as little up to this share of what they remove.
_SHARE_WRITTEN_INSTEAD = 1 / 3


def find(index: CrawlIndex) -> Iterator[Finding]:
    for node, page in real_pages(index).items():
        served_words = page.served.main_words if page.served else None
        # The served text of an app's shell is only ever a stand-in, and what we hold back is not the page's fault.
        if not served_words or index.graph.is_route(node) or had_writes_held_back(page):
            continue
        if _loses_most_text(page.audit, served_words):
            yield Finding(CHECK.kind, page.url, _describe(page.audit, served_words))


def _loses_most_text(audit: Audit, served_words: int) -> bool:
    removed = audit.words_removed
    if removed < _FEWEST_REMOVED_WORDS or removed <= _SHARE_OF_SERVED_TEXT * served_words:
        return False
    if removed <= _LONGEST_NOTICE_ABOUT_SCRIPTS and any("javascript" in text.lower() for text in audit.text_removed):
        return False
    return audit.words_added < _SHARE_WRITTEN_INSTEAD * removed


def _describe(audit: Audit, served_words: int) -> str:
    detail = f"scripts remove {min(audit.words_removed, served_words):,} of {counted(served_words, 'word')}"
    if audit.text_removed:
        detail += f", such as {quoted(audit.text_removed[0])}"
    if audit.text_added:
        detail += f", and write {quoted(audit.text_added[0])}"
    return detail


CHECK = Check(
    kind="content_removed",
    severity=Severity.HIGH,
    rank=450,
    label="Text removed by scripts",
    why="Visitors and Google get the page without its text, though it was served.",
    mend="Look for a failed request or a hydration error, and keep the served text when scripts fail.",
    find=find,
    needs=[scripts_ran, audit_recorded],
)
