"""The comparison for a terminal."""

import shlex
from collections.abc import Iterator, Sequence

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import clipped
from render_crawler._output.advice import Advice, advise
from render_crawler._output.escaping import one_line
from render_crawler._output.sentences import (
    caveats,
    describe_finding,
    findings_heading,
    link_summary,
    reach_labels,
    verdict,
)

_SCREEN_LINES = 40
_SCREEN_COLUMNS = 118
_MOST_STEPS = 4
_MOST_EXAMPLES_OF_A_KIND = 3
# This many examples are shown even if the screen is full.
_LEAST_EXAMPLES = 3
_MOST_SOURCES = 10
_REACH_LABEL_WIDTH = 28
_FULL_BAR_WIDTH = 30
_SEVERITY_WIDTH = 7


def overview_lines(analysis: Analysis) -> list[str]:
    """One screen: the verdict, what to do first, then the findings."""
    lines = [verdict(analysis), *caveats(analysis), ""]
    lines += _reach_bars(analysis)
    lines.append(f"  {link_summary(analysis)}")
    for advice in advise(analysis, _MOST_STEPS):
        lines += _advice_lines(advice)
    lines += ["", findings_heading(analysis)]
    if analysis.findings:
        hints = _further_commands(analysis)
        lines += _findings_with_examples(analysis, room=_SCREEN_LINES - len(lines) - len(hints))
        lines += hints
    return [one_line(line) for line in lines]


def kind_lines(analysis: Analysis, kinds: Sequence[str]) -> list[str]:
    """Every finding of the kinds."""
    lines = caveats(analysis)
    for kind in kinds:
        if lines:
            lines.append("")
        lines += _all_findings_of(kind, analysis)
    return [one_line(line) for line in lines]


def _all_findings_of(kind: str, analysis: Analysis) -> Iterator[str]:
    check = all_checks()[kind]
    if reason := analysis.why_unjudged(kind):
        yield f"{check.label} ({kind}): not judged, as {reason}"
        return
    findings = analysis.findings_by_kind.get(kind, [])
    yield f"{check.label} ({kind}): {len(findings):,}"
    if findings:
        yield f"Why it matters: {check.why}"
        yield f"How to mend it: {check.mend}"
        yield ""
    for finding in findings:
        yield f"  {finding.url}  {describe_finding(finding, analysis.index, _MOST_SOURCES)}"


def _reach_bars(analysis: Analysis) -> Iterator[str]:
    total = len(analysis.index.ok_pages)
    count_width = len(f"{total:,}")
    for reach_class, count in analysis.reach_counts.items():
        if count:
            bar = "█" * max(1, round(_FULL_BAR_WIDTH * count / total))
            yield f"  {reach_labels(analysis)[reach_class]:<{_REACH_LABEL_WIDTH}}{count:>{count_width},}  {bar}"


def _advice_lines(advice: Advice) -> Iterator[str]:
    yield ""
    yield advice.heading
    for number, step in enumerate(advice.steps, 1):
        remark = f" ({step.remark})" if step.remark else ""
        yield f"  {number}. {step.action.format(*step.addresses)}: {step.gain}{remark}"
    if advice.footnote:
        yield f"  {advice.footnote}"


def _further_commands(analysis: Analysis) -> list[str]:
    log = shlex.quote(str(analysis.index.log))
    baseline_option = f" --baseline {shlex.quote(str(analysis.baseline.log))}" if analysis.baseline else ""
    worst_kind = next(iter(analysis.findings_by_kind))
    return [
        "",
        f"All of one kind:  render-crawl compare {log}{baseline_option} --kind {worst_kind}",
        f"The full report:  render-crawl report {log}",
    ]


def _findings_with_examples(analysis: Analysis, room: int) -> Iterator[str]:
    """A line for each kind, and examples in what is left of `room` lines."""
    groups = analysis.findings_by_kind
    example_counts = _share_out_examples(groups, room - len(groups))
    largest_count = max(len(findings) for findings in groups.values())
    count_width = len(f"{largest_count:,}")
    for kind, findings in groups.items():
        check = all_checks()[kind]
        columns = f"  {check.severity:<{_SEVERITY_WIDTH}}{len(findings):>{count_width},}  "
        yield f"{columns}{check.label} ({kind})"
        indent = " " * len(columns) + "  "
        for finding in findings[: example_counts[kind]]:
            yield _example_line(finding, indent, analysis.index)


def _share_out_examples(groups: dict[str, list[Finding]], room: int) -> dict[str, int]:
    """How many examples each kind gets: one for each kind in turn, while there is room."""
    room = max(room, _LEAST_EXAMPLES)
    counts = dict.fromkeys(groups, 0)
    for _ in range(_MOST_EXAMPLES_OF_A_KIND):
        for kind, findings in groups.items():
            if room > 0 and counts[kind] < len(findings):
                counts[kind] += 1
                room -= 1
    return counts


def _example_line(finding: Finding, indent: str, index: CrawlIndex) -> str:
    address = indent + index.short_url(finding.url)
    # The address is never cut, however long it is. The one more column is for the ellipsis.
    width = max(_SCREEN_COLUMNS, len(address) + 1)
    return clipped(f"{address}  {describe_finding(finding, index)}", width)
