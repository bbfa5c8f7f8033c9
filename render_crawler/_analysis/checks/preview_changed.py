"""Pages whose scripts change their Open Graph or Twitter tags."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.causes import why_scripts_change
from render_crawler._analysis.derived.search_signals import comparable
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import audit_recorded, scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import quoted


def find(index: CrawlIndex) -> Iterator[Finding]:
    for node, page in real_pages(index).items():
        changes = [
            f"{change.name}: {quoted(change.served)} → {quoted(change.live)}"
            for change in page.audit.preview_changes
            if comparable(change.served or "", index) != comparable(change.live or "", index)
        ]
        if changes:
            yield Finding(CHECK.kind, page.url, "; ".join(changes), cause=why_scripts_change(node, index))


CHECK = Check(
    kind="preview_changed",
    severity=Severity.LOW,
    rank=250,
    label="Link previews changed by JavaScript",
    why="Chat apps and social networks run no JavaScript, so a shared link shows the served tags.",
    mend="Serve the final Open Graph and Twitter tags.",
    find=find,
    needs=[scripts_ran, audit_recorded],
)
