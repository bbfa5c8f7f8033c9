"""The comparison for a terminal."""

import shlex
from collections.abc import Iterator, Sequence

from render_crawler._analysis.checks.kinds import KINDS
from render_crawler._analysis.wording import clipped
from render_crawler._output.advice import REACH_LABELS, Briefing
from render_crawler._output.escaping import one_line

_SCREEN_LINES, _SCREEN_COLUMNS = 40, 118
_MOST_STEPS, _MOST_EXAMPLES, _MOST_SOURCES = 4, 3, 10
_BAR_LENGTH = 30


def overview(briefing: Briefing) -> list[str]:
    """One screen: the verdict, what to do first, then the findings."""
    lines = [briefing.verdict(), *briefing.caveats(), "", *_reach(briefing), *_advice(briefing)]
    lines += _findings(briefing, _SCREEN_LINES - len(lines))
    return [one_line(line) for line in lines]


def listing(briefing: Briefing, kinds: Sequence[str]) -> list[str]:
    """Every finding of the kinds."""
    analysis, lines = briefing.analysis, briefing.caveats()
    for name in kinds:
        kind, findings = KINDS[name], analysis.findings_by_kind.get(name, [])
        doubt = None if findings else analysis.coverage.cannot_judge(name)
        lines += [""] if lines else []
        lines.append(f"{kind.label} ({name}): {f'not judged, as {doubt}' if doubt else f'{len(findings):,}'}")
        if findings:
            lines += [f"Why it matters: {kind.why}", f"How to mend it: {kind.mend}", ""]
            lines += [f"  {finding.url}  {briefing.describe(finding, _MOST_SOURCES)}" for finding in findings]
    return [one_line(line) for line in lines]


def _reach(briefing: Briefing) -> Iterator[str]:
    total = sum(briefing.counts.values())
    for name, number in briefing.counts.items():
        if number:
            bar = "█" * max(1, round(_BAR_LENGTH * number / total))
            yield f"  {REACH_LABELS[name]:<28}{number:>{len(f'{total:,}')},}  {bar}"
    yield f"  {briefing.link_summary()}"


def _advice(briefing: Briefing) -> Iterator[str]:
    for advice in briefing.advice(_MOST_STEPS):
        yield from ("", advice.heading)
        for number, step in enumerate(advice.steps, 1):
            remark = f" ({step.remark})" if step.remark else ""
            yield f"  {number}. {step.action.format(*step.addresses)}: {step.gain}{remark}"
        if advice.rest:
            yield f"  {advice.rest}"


def _findings(briefing: Briefing, room: int) -> list[str]:
    analysis = briefing.analysis
    groups, log = analysis.findings_by_kind, shlex.quote(str(analysis.survey.log))
    lines = ["", briefing.findings_heading()]
    if not groups:
        return lines
    against = f" --baseline {shlex.quote(str(analysis.baseline.log))}" if analysis.baseline else ""
    hints = [
        "",
        f"All of one kind:  render-crawl compare {log}{against} --kind {next(iter(groups))}",
        f"The full report:  render-crawl report {log}",
    ]
    examples = _share_out(room - len(lines) - len(hints) - len(groups), [len(group) for group in groups.values()])
    width = len(f"{max(map(len, groups.values())):,}")
    for (name, findings), shown in zip(groups.items(), examples, strict=True):
        lines.append(f"  {KINDS[name].severity:<7}{len(findings):>{width},}  {KINDS[name].label} ({name})")
        for finding in findings[:shown]:
            url = " " * (width + 13) + analysis.survey.short(finding.url)
            lines.append(clipped(f"{url}  {briefing.describe(finding)}", max(_SCREEN_COLUMNS, len(url) + 1)))
    return lines + hints


def _share_out(room: int, sizes: list[int]) -> list[int]:
    """Lines for examples, one for each kind in turn while there is room."""
    shares = [0] * len(sizes)
    turns = [index for turn in range(_MOST_EXAMPLES) for index, size in enumerate(sizes) if size > turn]
    for index in turns[: max(room, _MOST_EXAMPLES)]:
        shares[index] += 1
    return shares
