"""The comparison as GitHub-flavoured Markdown, for a job summary or a pull request."""

from collections.abc import Iterator, Sequence

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.gate import Gate
from render_crawler._analysis.items import Heading, worst_severity
from render_crawler._analysis.wording import clipped
from render_crawler._output.advice import Advice, advise
from render_crawler._output.escaping import as_markdown, as_markdown_code
from render_crawler._output.finding_wording import describe_finding, describe_item
from render_crawler._output.sentences import caveats, findings_heading, link_summary, reach_labels, verdict

# With these limits the whole stays far below the megabyte that a job summary may have.
_MOST_STEPS = 10
_MOST_EXAMPLES = 10
_LONGEST_CELL = 300


def markdown_lines(analysis: Analysis, gate: Gate | None, kinds: Sequence[str]) -> list[str]:
    """With `kinds`, lists all findings of those and no others."""
    lines = [f"## {as_markdown(verdict(analysis))}", ""]
    if gate:
        lines += [f"**{as_markdown(gate.verdict())}**", ""]
    for caveat in caveats(analysis):
        lines += [f"> {as_markdown(caveat)}", ""]
    lines += _reach_table(analysis)
    lines += ["", link_summary(analysis), ""]
    for advice in advise(analysis, _MOST_STEPS):
        lines += _advice_section(advice)
    lines.append(f"### {as_markdown(findings_heading(analysis))}")
    if kinds:
        for kind in kinds:
            lines += _kind_section(analysis, kind) if kind in analysis.findings_by_kind else []
    else:
        for heading in analysis.headings:
            lines += _items_section(analysis, heading)
    if unchecked := [f"`{kind}`" for kind in analysis.not_checked if not kinds or kind in kinds]:
        lines += ["", f"Not checked: {', '.join(unchecked)}."]
    return lines


def _reach_table(analysis: Analysis) -> Iterator[str]:
    yield "| Reach | Pages |"
    yield "|---|--:|"
    for reach_class, count in analysis.counts.by_reach.items():
        yield f"| {reach_labels(analysis)[reach_class]} | {count:,} |"


def _advice_section(advice: Advice) -> Iterator[str]:
    yield f"### {advice.heading}"
    yield ""
    yield "| Change | Gain |"
    yield "|---|--:|"
    for step in advice.steps:
        addresses = [_cell(address) for address in step.addresses]
        remark = f" ({step.remark})" if step.remark else ""
        yield f"| {step.action.format(*addresses)}{remark} | {step.gain} |"
    yield ""
    if advice.footnote:
        yield advice.footnote
        yield ""


def _items_section(analysis: Analysis, heading: Heading) -> Iterator[str]:
    yield from _introduction(heading.kind, heading.finding_count, heading.severity)
    yield "| URL | Detail |"
    yield "|---|---|"
    for item in heading.items[:_MOST_EXAMPLES]:
        subject, detail, notes = describe_item(item, analysis)
        yield f"| {_cell(subject.removesuffix(':'))} | {'<br>'.join(map(_cell, [detail, *notes]))} |"
    if len(heading.items) > _MOST_EXAMPLES:
        yield ""
        yield f"And {len(heading.items) - _MOST_EXAMPLES:,} more."


def _kind_section(analysis: Analysis, kind: str) -> Iterator[str]:
    findings = analysis.findings_by_kind[kind]
    yield from _introduction(kind, len(findings), worst_severity(findings))
    yield "| URL | Detail |"
    yield "|---|---|"
    for finding in findings:
        yield f"| {_cell(analysis.index.short_url(finding.url))} | {_cell(describe_finding(finding, analysis))} |"


def _introduction(kind: str, count: int, severity: str) -> Iterator[str]:
    check = all_checks()[kind]
    yield ""
    yield f"#### {check.label}: {count:,} (`{kind}`, {severity})"
    yield ""
    yield as_markdown(f"{check.why} {check.mend}")
    yield ""


def _cell(text: str) -> str:
    return as_markdown_code(clipped(text, _LONGEST_CELL))
