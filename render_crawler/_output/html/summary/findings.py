"""The findings by kind and by cause."""

from collections import defaultdict
from typing import NamedTuple

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.items import Item, by_kind, group_findings, worst_severity
from render_crawler._analysis.page_counts import soft_404_remark
from render_crawler._analysis.results import Finding
from render_crawler._output.html.listed_findings import count_findings, pages_to_edit
from render_crawler._output.html.page_filters import PageFilters
from render_crawler._output.html.readable_urls import with_readable_urls
from render_crawler._output.html.routes import Count

_MOST_CAUSES_OF_A_KIND = 3
_MOST_SHARED_CAUSES = 5


class Example(NamedTuple):
    """The findings of one kind that have one cause. A single one is shown by its address and detail."""

    cause: str
    findings: Count
    address: str
    detail: str
    source_count: int


class KindSummary(NamedTuple):
    check: Check
    severity: str
    findings: Count
    # To follow their number. It may be empty.
    remark: str
    # Those with that severity.
    worst_findings: Count
    # The pages on which they are fixed.
    to_edit: Count
    examples: list[Example]
    has_more: bool


class SharedCause(NamedTuple):
    cause: str
    findings: Count
    kind_labels: list[str]


class FindingsSummary(NamedTuple):
    total: Count
    cause_count: int
    by_severity: dict[Severity, Count]
    # The largest causes that findings of several kinds share.
    shared_causes: list[SharedCause]
    kinds: list[KindSummary]


class UnjudgedKind(NamedTuple):
    label: str
    # The two parts of what a `Requirement` says.
    lack: str
    remedy: str


def findings_summary(findings: list[Finding], index: CrawlIndex, filters: PageFilters) -> FindingsSummary:
    items = [item for heading in group_findings(findings) for item in heading.items]
    shared = [item for item in items if len(item.kind_counts) > 1]
    shared.sort(key=lambda item: -len(item.findings))
    return FindingsSummary(
        total=count_findings(findings),
        cause_count=len(items),
        by_severity={
            severity: count_findings([each for each in findings if each.severity == severity], severity=severity)
            for severity in Severity
        },
        shared_causes=[_shared_cause(item) for item in shared[:_MOST_SHARED_CAUSES]],
        kinds=kind_summaries(findings, index, filters),
    )


def kind_summaries(findings: list[Finding], index: CrawlIndex, filters: PageFilters) -> list[KindSummary]:
    return [_kind_summary(all_checks()[kind], group, index, filters) for kind, group in by_kind(findings).items()]


def unjudged_kinds(analysis: Analysis) -> list[UnjudgedKind]:
    found_kinds = {finding.kind for finding in analysis.all_findings}
    unjudged = []
    for kind, reason in analysis.not_checked.items():
        if kind not in found_kinds:
            lack, _, remedy = reason.rpartition("; ")
            unjudged.append(UnjudgedKind(in_a_sentence(all_checks()[kind].label), lack, remedy))
    return unjudged


def notes_on_unjudged_kinds(analysis: Analysis) -> list[str]:
    labels_by_lack: dict[str, list[str]] = defaultdict(list)
    for kind in unjudged_kinds(analysis):
        labels_by_lack[kind.lack].append(kind.label)
    return [f"Not checked: {', '.join(labels)} ({lack})." for lack, labels in labels_by_lack.items()]


def in_a_sentence(label: str) -> str:
    """Names such as JavaScript keep their capitals."""
    has_inner_capital = any(letter.isupper() for letter in label.partition(" ")[0][1:])
    return label if has_inner_capital else label[:1].lower() + label[1:]


def _shared_cause(item: Item) -> SharedCause:
    cause = with_readable_urls(item.lead.cause or "")
    labels = [in_a_sentence(all_checks()[kind].label) for kind in item.kind_counts]
    return SharedCause(cause, count_findings(item.findings, cause=cause), labels)


def _kind_summary(check: Check, findings: list[Finding], index: CrawlIndex, filters: PageFilters) -> KindSummary:
    items = [item for heading in group_findings(findings) for item in heading.items]
    severity = worst_severity(findings)
    worst = [finding for finding in findings if finding.severity == severity]
    return KindSummary(
        check=check,
        severity=severity,
        findings=count_findings(findings, kind=check.kind),
        remark=soft_404_remark(findings, index),
        worst_findings=count_findings(worst, kind=check.kind, severity=severity),
        to_edit=filters.add_list(f"edit-{check.kind}", f"To edit for: {check.label}", pages_to_edit(findings, index)),
        examples=[_example(item, index) for item in items[:_MOST_CAUSES_OF_A_KIND]],
        has_more=len(items) > _MOST_CAUSES_OF_A_KIND,
    )


def _example(item: Item, index: CrawlIndex) -> Example:
    lead = item.lead
    cause = with_readable_urls(lead.cause or "")
    count = count_findings(item.findings, kind=lead.kind, cause=cause)
    return Example(cause, count, index.short_url(lead.url), lead.detail, len(lead.sources))
