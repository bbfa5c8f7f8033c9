"""Pages that get much of their text from scripts."""

from collections.abc import Iterator
from typing import NamedTuple

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.requirements import scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._model.records import Facts


class _Threshold(NamedTuple):
    words_added: int
    share_of_live_text: float


# Reaching either is enough. A banner or a widget stays under both.
_THRESHOLDS = (
    _Threshold(words_added=20, share_of_live_text=0.5),
    _Threshold(words_added=150, share_of_live_text=0.25),
)


def find(index: CrawlIndex) -> Iterator[Finding]:
    for page in index.ok_pages.values():
        if page.served and page.live and _adds_much_text(page.served, page.live):
            detail = f"{page.served.words:,} words served, {page.live.words:,} after scripts"
            yield Finding(CHECK.kind, page.url, detail)


def _adds_much_text(served: Facts, live: Facts) -> bool:
    added = live.words - served.words
    for threshold in _THRESHOLDS:
        if added >= threshold.words_added and added >= threshold.share_of_live_text * live.words:
            return True
    return False


CHECK = Check(
    kind="js_only_content",
    severity=Severity.MEDIUM,
    rank=100,
    label="Text written by scripts",
    why="Much of the page's text is missing for crawlers and previews that run no scripts.",
    mend="Render the page on the server, or prerender it in the build.",
    find=find,
    needs=[scripts_ran],
)
