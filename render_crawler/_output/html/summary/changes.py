"""What is new, fixed and lost since a baseline."""

from collections.abc import Mapping
from typing import NamedTuple

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.baseline import Baseline
from render_crawler._analysis.bots.results import BotResult
from render_crawler._analysis.bots.since_baseline import EarlierBots
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.items import by_kind
from render_crawler._analysis.results import Finding
from render_crawler._model.bots import Bot
from render_crawler._output.bots.wording import grouped, named
from render_crawler._output.html.listed_findings import Change, ListedFindings, count_findings
from render_crawler._output.html.page_filters import PageFilters
from render_crawler._output.html.routes import Count
from render_crawler._output.sentences import baseline_caveats

_LOST_KIND = "page_lost"
_MOST_NAMED_PAGES = 3


class ChangeForBots(NamedTuple):
    name: str
    lost: Count
    gained: Count


class Changes(NamedTuple):
    baseline: Baseline
    caveats: list[str]
    # Lost pages are among the new findings, as in `compare`.
    counts: dict[Change, Count]
    # By the label of a kind.
    counts_by_kind: dict[Change, dict[str, Count]]
    lost: Count
    # The address of each, and what became of it.
    first_lost: list[tuple[str, str]]
    for_bots: list[ChangeForBots]


def changes_since_baseline(
    analysis: Analysis, findings: ListedFindings, bot_results: Mapping[Bot, BotResult], filters: PageFilters
) -> Changes | None:
    baseline = analysis.baseline
    if baseline is None:
        return None
    index = analysis.index
    lost = [finding for finding in findings.present if finding.kind == _LOST_KIND]
    return Changes(
        baseline=baseline,
        caveats=baseline_caveats(analysis),
        counts={change: count_findings(group, change=change) for change, group in findings.by_change.items()},
        counts_by_kind={change: _counts_by_kind(group, change) for change, group in findings.by_change.items()},
        lost=count_findings(lost, kind=_LOST_KIND),
        first_lost=[(index.short_url(finding.url), finding.detail) for finding in lost[:_MOST_NAMED_PAGES]],
        for_bots=_changes_for_bots(baseline.bots, bot_results, filters) if baseline.bots else [],
    )


def _changes_for_bots(
    earlier: EarlierBots, results: Mapping[Bot, BotResult], filters: PageFilters
) -> list[ChangeForBots]:
    """The largest loss comes first."""
    changes = []
    for change, bots in grouped(results, lambda bot: earlier.change_for(bot, results[bot])).items():
        name = named(bots)
        lost = filters.add_list(f"lost-for-{bots[0].name}", f"No longer readable by {name}", change.lost)
        gained = filters.add_list(f"gained-for-{bots[0].name}", f"Now readable by {name}", change.gained)
        if lost.number or gained.number:
            changes.append(ChangeForBots(name, lost, gained))
    return sorted(changes, key=lambda change: -change.lost.number)


def _counts_by_kind(findings: list[Finding], change: Change) -> dict[str, Count]:
    groups = by_kind(findings).items()
    return {all_checks()[kind].label: count_findings(group, change=change, kind=kind) for kind, group in groups}
