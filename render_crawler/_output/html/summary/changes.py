"""What is new, fixed and lost since a baseline."""

from typing import NamedTuple

from render_crawler._analysis.baseline import Baseline
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.results import Finding
from render_crawler._output.html.listed_findings import Change, ListedFindings, by_kind, count_findings
from render_crawler._output.html.routes import Count

_LOST_KIND = "page_lost"
_MOST_NAMED_PAGES = 3


class Changes(NamedTuple):
    baseline_name: str
    # Lost pages are among the new findings, as in `compare`.
    counts: dict[Change, Count]
    # By the label of a kind.
    counts_by_kind: dict[Change, dict[str, Count]]
    lost: Count
    # The address of each, and what became of it.
    first_lost: list[tuple[str, str]]
    # True if a finding may have gone only because the two releases judge differently.
    releases_differ: bool


def changes_since(baseline: Baseline, findings: ListedFindings, index: CrawlIndex) -> Changes:
    lost = [finding for finding in findings.present if finding.kind == _LOST_KIND]
    return Changes(
        baseline_name=baseline.log.name,
        counts={change: count_findings(group, change=change) for change, group in findings.by_change.items()},
        counts_by_kind={change: _counts_by_kind(group, change) for change, group in findings.by_change.items()},
        lost=count_findings(lost, kind=_LOST_KIND),
        first_lost=[(index.short_url(finding.url), finding.detail) for finding in lost[:_MOST_NAMED_PAGES]],
        releases_differ=baseline.is_from_earlier_release,
    )


def _counts_by_kind(findings: list[Finding], change: Change) -> dict[str, Count]:
    groups = by_kind(findings).items()
    return {all_checks()[kind].label: count_findings(group, change=change, kind=kind) for kind, group in groups}
