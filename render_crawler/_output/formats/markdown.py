"""The comparison as GitHub-flavoured Markdown, for a job summary or a pull request."""

from collections import Counter
from collections.abc import Iterator, Sequence

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.gate import Gate
from render_crawler._analysis.items import worst_severity
from render_crawler._analysis.page_counts import soft_404_remark
from render_crawler._analysis.wording import clipped
from render_crawler._output.advice import Advice, advise
from render_crawler._output.bots.report import headline
from render_crawler._output.bots.visibility_warning import visibility_warning_lines
from render_crawler._output.escaping import as_markdown, as_markdown_code
from render_crawler._output.finding_wording import describe_finding, describe_item
from render_crawler._output.sentences import caveats, findings_heading, link_summary, reach_labels, verdict

# With these limits it fits a screen, as the text does.
_MOST_STEPS = 4
_MOST_ITEMS = 15
_LONGEST_CELL = 300


def markdown_lines(analysis: Analysis, gate: Gate | None, kinds: Sequence[str]) -> list[str]:
    """With `kinds`, lists all findings of those and no others."""
    lines = [f"## {as_markdown(verdict(analysis))}", ""]
    if about_bot := visibility_warning_lines(analysis.index, analysis.bot_results):
        lines += [f"**{as_markdown(' '.join(about_bot))}**", ""]
    if gate:
        lines += [f"**{as_markdown(gate.verdict())}**", ""]
    for caveat in caveats(analysis):
        lines += [f"> {as_markdown(caveat)}", ""]
    lines += _reach_table(analysis)
    lines += ["", link_summary(analysis), ""]
    if about_bots := headline(analysis.index, analysis.bot_results):
        lines += [about_bots, ""]
    for advice in advise(analysis, _MOST_STEPS):
        lines += _advice_section(advice)
    lines.append(f"### {as_markdown(findings_heading(analysis))}")
    if kinds:
        for kind in kinds:
            if kind in analysis.findings_by_kind:
                lines += _kind_section(analysis, kind)
    elif analysis.findings:
        lines += _items_table(analysis)
    if unchecked := [f"`{kind}`" for kind in analysis.not_checked if not kinds or kind in kinds]:
        lines += ["", f"Not checked: {', '.join(unchecked)}."]
    return lines


def _reach_table(analysis: Analysis) -> Iterator[str]:
    yield "| Reach | Pages |"
    yield "|---|--:|"
    for reach_class, count in analysis.counts.by_reach.items():
        if count:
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
    if advice.remedy_command:
        yield f"{advice.remedy_words}: {as_markdown_code(advice.remedy_command)}"
        yield ""
    if advice.command:
        yield f"Why the first needs JavaScript: {as_markdown_code(advice.command)}"
        yield ""


def _items_table(analysis: Analysis) -> Iterator[str]:
    """Each heading gets a row in turn, while there is room."""
    headings = analysis.headings
    turns = [
        (turn, position) for position, each in enumerate(headings) for turn in range(len(each.items[:_MOST_ITEMS]))
    ]
    row_counts = Counter(position for _turn, position in sorted(turns)[:_MOST_ITEMS])
    yield ""
    yield "| Severity | Kind | Where | What |"
    yield "|---|---|---|---|"
    left_out = []
    for position, heading in enumerate(headings):
        check = all_checks()[heading.kind]
        kind = f"**{check.label}: {heading.finding_count:,}** (`{check.kind}`)<br>{as_markdown(check.mend)}"
        for item in heading.items[: row_counts[position]]:
            subject, detail, notes = describe_item(item, analysis)
            what = "<br>".join(map(_cell, [detail, *notes]))
            yield f"| {heading.severity} | {kind} | {_cell(subject.removesuffix(':'))} | {what} |"
            kind = f"`{check.kind}`"
        if more := len(heading.items) - row_counts[position]:
            left_out.append(f"{more:,} of `{heading.kind}`")
    if left_out:
        yield ""
        yield f"Further causes: {', '.join(left_out)}. `--kind` lists all findings of a kind."


def _kind_section(analysis: Analysis, kind: str) -> Iterator[str]:
    check = all_checks()[kind]
    findings = analysis.findings_by_kind[kind]
    yield ""
    count = f"{len(findings):,}{soft_404_remark(findings, analysis.index)}"
    yield f"#### {check.label}: {count} (`{kind}`, {worst_severity(findings)})"
    yield ""
    yield as_markdown(f"{check.why} {check.mend}")
    yield ""
    yield "| URL | Detail |"
    yield "|---|---|"
    for finding in findings:
        yield f"| {_cell(analysis.index.short_url(finding.url))} | {_cell(describe_finding(finding, analysis))} |"


def _cell(text: str) -> str:
    return as_markdown_code(clipped(text, _LONGEST_CELL))
