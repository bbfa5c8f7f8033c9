"""The comparison as GitHub-flavoured Markdown, for a job summary or a pull request."""

from collections.abc import Iterator, Sequence

from render_crawler._analysis.checks.kinds import KINDS
from render_crawler._analysis.gate import Gate
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import clipped
from render_crawler._output.advice import REACH_LABELS, Briefing
from render_crawler._output.escaping import as_markdown, as_markdown_code

# With these limits the whole stays far below the megabyte that a job summary may have.
_MOST_STEPS, _MOST_EXAMPLES, _LONGEST_CELL = 10, 10, 300


def summary(briefing: Briefing, gate: Gate | None, kinds: Sequence[str]) -> list[str]:
    """With `kinds`, lists all findings of those and no others."""
    lines = [f"## {as_markdown(briefing.verdict())}", ""]
    if gate:
        lines += [f"**{as_markdown(gate.verdict())}**", ""]
    for caveat in briefing.caveats():
        lines += [f"> {as_markdown(caveat)}", ""]
    lines += ["| Reach | Pages |", "|---|--:|"]
    lines += [f"| {REACH_LABELS[name]} | {number:,} |" for name, number in briefing.counts.items()]
    lines += ["", briefing.link_summary(), "", *_advice(briefing), f"### {as_markdown(briefing.findings_heading())}"]
    for name, findings in briefing.analysis.findings_by_kind.items():
        if name in kinds or not kinds:
            lines += _kind(briefing, name, findings, len(findings) if kinds else _MOST_EXAMPLES)
    return lines


def _advice(briefing: Briefing) -> Iterator[str]:
    for advice in briefing.advice(_MOST_STEPS):
        yield from (f"### {advice.heading}", "", "| Change | Gain |", "|---|--:|")
        for step in advice.steps:
            remark = f" ({step.remark})" if step.remark else ""
            yield f"| {step.action.format(*map(_cell, step.addresses))}{remark} | {step.gain} |"
        yield from ("", advice.rest, "") if advice.rest else ("",)


def _kind(briefing: Briefing, name: str, findings: list[Finding], most: int) -> Iterator[str]:
    kind, short = KINDS[name], briefing.analysis.survey.short
    yield from ("", f"#### {kind.label}: {len(findings):,} (`{name}`, {kind.severity})", "")
    yield from (as_markdown(f"{kind.why} {kind.mend}"), "", "| URL | Detail |", "|---|---|")
    for finding in findings[:most]:
        yield f"| {_cell(short(finding.url))} | {_cell(briefing.describe(finding))} |"
    if len(findings) > most:
        yield from ("", f"And {len(findings) - most:,} more.")


def _cell(text: str) -> str:
    return as_markdown_code(clipped(text, _LONGEST_CELL))
