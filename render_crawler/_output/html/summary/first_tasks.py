"""Chooses the three things to do first, from the fixes, the changes that help bots, and the findings."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from render_crawler._analysis.bots.change import Change
from render_crawler._analysis.check import SEVERITY_ORDER, Severity
from render_crawler._analysis.derived.causes import EMPTY_SHELL, HASH_ROUTES
from render_crawler._analysis.items import by_kind, worst_severity
from render_crawler._analysis.results import Finding
from render_crawler._output.advice import Remedy
from render_crawler._output.html.summary.bots import BotFix
from render_crawler._output.html.summary.findings import KindSummary
from render_crawler._output.html.summary.fixes import FixList, ShownStep

_TASK_COUNT = 3
_HIGH = SEVERITY_ORDER[Severity.HIGH]
_MEDIUM = SEVERITY_ORDER[Severity.MEDIUM]
# A page that has just been lost, or a site that search engines are kept from, is worse than any of high severity.
_URGENT = _HIGH - 1


class Task(NamedTuple):
    """One of the last three fields is set."""

    urgency: int
    page_count: int
    step: ShownStep | None = None
    # They all take away the same rule.
    bot_fixes: list[BotFix] | None = None
    kind: KindSummary | None = None


def first_tasks(
    fix_lists: list[FixList],
    bot_fixes: list[BotFix],
    kinds: list[KindSummary],
    findings: list[Finding],
    page_count: int,
) -> list[Task]:
    """The most severe first, then those that touch the most pages. Broken links are always among them."""
    others = [*_bot_tasks(bot_fixes, page_count), *_finding_tasks(kinds, findings, has_steps=bool(fix_lists))]
    others.sort(key=_rank)
    # Merged and not sorted, since each step supposes that those before it are done.
    tasks = list(islice(heapq.merge(_step_tasks(fix_lists), others, key=_rank), _TASK_COUNT))
    broken_links = [task for task in others if task.kind and task.kind.check.kind == "broken_link"]
    if broken_links and broken_links[0] not in tasks:
        tasks[-1] = broken_links[0]
    return tasks


def _rank(task: Task) -> tuple[int, int]:
    return task.urgency, -task.page_count


def _step_tasks(fix_lists: list[FixList]) -> list[Task]:
    """The step that `compare` leads with comes first."""
    if not fix_lists:
        return []
    (first, *rest), *other_lists = ([_step_task(step) for step in fix_list.tasks] for fix_list in fix_lists)
    return [first, *heapq.merge(rest, *other_lists, key=_rank)]


def _step_task(step: ShownStep) -> Task:
    page_count = step.pages.number
    if step.remedy is Remedy.PRERENDER and step.remark_pages:
        page_count += step.remark_pages.number
    return Task(_HIGH, page_count, step=step)


def _bot_tasks(bot_fixes: list[BotFix], page_count: int) -> Iterator[Task]:
    """For robots rules. The steps and the findings cover all other changes."""
    # A robots.txt often repeats a rule for each bot.
    fixes_by_change: dict[Change, list[BotFix]] = defaultdict(list)
    for fix in bot_fixes:
        fixes_by_change[fix.effect.change].append(fix)
    for change, fixes in fixes_by_change.items():
        fixes.sort(key=lambda fix: -fix.pages.number)
        gain = fixes[0].pages.number
        hits_search = any(bot.runs_scripts for fix in fixes for bot in fix.bots)
        if (change.dropped_rule or change.drops_noindex) and hits_search and gain > page_count / 2:
            yield Task(_URGENT, gain, bot_fixes=fixes)
        elif change.dropped_rule:
            # Many sites keep AI crawlers out on purpose, and most have a few pages that are meant to be noindex.
            yield Task(_HIGH if hits_search else _MEDIUM, gain, bot_fixes=fixes)


def _finding_tasks(kinds: list[KindSummary], findings: list[Finding], *, has_steps: bool) -> Iterator[Task]:
    left = by_kind([finding for finding in findings if not (has_steps and _goes_with_the_steps(finding))])
    for summary in kinds:
        kind = summary.check.kind
        if kind in left:
            urgency = _URGENT if kind == "page_lost" else SEVERITY_ORDER[worst_severity(left[kind])]
            pages = {url for finding in left[kind] for url in finding.sources or [finding.url]}
            yield Task(urgency, len(pages), kind=summary)


def _goes_with_the_steps(finding: Finding) -> bool:
    return finding.kind == "js_only_page" or finding.cause in (EMPTY_SHELL, HASH_ROUTES)
