"""The comparison for a terminal."""

import shlex
from collections.abc import Iterator, Sequence

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.page_counts import soft_404_remark
from render_crawler._analysis.wording import listed
from render_crawler._output.advice import Advice, advise
from render_crawler._output.bots.report import headline
from render_crawler._output.bots.visibility_warning import visibility_warning_lines
from render_crawler._output.escaping import one_line
from render_crawler._output.finding_wording import describe_finding
from render_crawler._output.formats.text_items import item_lines
from render_crawler._output.sentences import caveats, findings_heading, link_summary, reach_labels, verdict

_SCREEN_LINES = 40
_MOST_STEPS = 4
_MOST_STEPS_OF_SEVERAL_SORTS = 3
_MOST_SOURCES = 10
_MOST_UNCHECKED_KINDS = 6
_REACH_LABEL_WIDTH = 28
_FULL_BAR_WIDTH = 30


def overview_lines(analysis: Analysis) -> list[str]:
    """One screen: the verdict, what to do first, then the findings."""
    lines = [*visibility_warning_lines(analysis.index, analysis.bot_results), verdict(analysis), *caveats(analysis), ""]
    lines += _reach_bars(analysis)
    lines.append(f"  {link_summary(analysis)}")
    if about_bots := headline(analysis.index, analysis.bot_results):
        lines.append(f"  {about_bots}")
    all_advice = advise(analysis, _MOST_STEPS)
    if len(all_advice) > 1:
        all_advice = advise(analysis, _MOST_STEPS_OF_SEVERAL_SORTS)
    for advice in all_advice:
        lines += _advice_lines(advice)
    lines += ["", findings_heading(analysis)]
    footer = _footer(analysis)
    lines += item_lines(analysis, room=_SCREEN_LINES - len(lines) - len(footer))
    return [one_line(line) for line in [*lines, *footer]]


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
    yield f"{check.label} ({kind}): {len(findings):,}{soft_404_remark(findings, analysis.index)}"
    if findings:
        yield f"Why it matters: {check.why}"
        yield f"How to fix it: {check.mend}"
        yield ""
    for finding in findings:
        severity = "" if finding.severity == check.severity else f" [{finding.severity}]"
        yield f"  {finding.url}  {describe_finding(finding, analysis, _MOST_SOURCES)}{severity}"


def _reach_bars(analysis: Analysis) -> Iterator[str]:
    total = analysis.counts.total
    count_width = len(f"{total:,}")
    for reach_class, count in analysis.counts.by_reach.items():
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
    if advice.remedy_command:
        yield f"  {advice.remedy_words}:  {advice.remedy_command}"
    if advice.command:
        yield f"  Why the first needs JavaScript:  {advice.command}"


def _footer(analysis: Analysis) -> list[str]:
    lines = [""]
    if analysis.not_checked:
        kinds = listed(list(analysis.not_checked), _MOST_UNCHECKED_KINDS)
        lines.append(f"Not checked: {kinds}.")
    log = shlex.quote(str(analysis.index.log))
    if analysis.index.robots_files:
        lines.append(f"Each bot:  render-crawl bots {log}")
    if analysis.findings:
        baseline_option = f" --baseline {shlex.quote(str(analysis.baseline.log))}" if analysis.baseline else ""
        lines.append(
            f"All of one kind:  render-crawl compare {log}{baseline_option} --kind {analysis.headings[0].kind}"
        )
        lines.append(f"The full report:  render-crawl report {log}{baseline_option}")
    return lines if len(lines) > 1 else []
