"""The comparison as GitHub-flavoured Markdown, for a job summary or a pull request."""

from collections.abc import Iterator, Sequence

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.gate import Gate
from render_crawler._analysis.wording import clipped
from render_crawler._output.advice import Advice, advise
from render_crawler._output.escaping import as_markdown, as_markdown_code
from render_crawler._output.sentences import (
    caveats,
    describe_finding,
    findings_heading,
    link_summary,
    reach_labels,
    verdict,
)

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
    for kind, findings in analysis.findings_by_kind.items():
        if not kinds:
            lines += _findings_section(analysis, kind, most=_MOST_EXAMPLES)
        elif kind in kinds:
            lines += _findings_section(analysis, kind, most=len(findings))
    return lines


def _reach_table(analysis: Analysis) -> Iterator[str]:
    yield "| Reach | Pages |"
    yield "|---|--:|"
    for reach_class, count in analysis.reach_counts.items():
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


def _findings_section(analysis: Analysis, kind: str, most: int) -> Iterator[str]:
    check = all_checks()[kind]
    findings = analysis.findings_by_kind[kind]
    yield ""
    yield f"#### {check.label}: {len(findings):,} (`{kind}`, {check.severity})"
    yield ""
    yield as_markdown(f"{check.why} {check.mend}")
    yield ""
    yield "| URL | Detail |"
    yield "|---|---|"
    for finding in findings[:most]:
        address = analysis.index.short_url(finding.url)
        description = describe_finding(finding, analysis.index)
        yield f"| {_cell(address)} | {_cell(description)} |"
    if len(findings) > most:
        yield ""
        yield f"And {len(findings) - most:,} more."


def _cell(text: str) -> str:
    return as_markdown_code(clipped(text, _LONGEST_CELL))
