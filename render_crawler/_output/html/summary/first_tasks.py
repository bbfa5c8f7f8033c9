"""Chooses the three things to do first, from the fixes, the changes that help bots, and the findings."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.bots.change import Change
from render_crawler._analysis.bots.verdicts import Rule
from render_crawler._analysis.check import SEVERITY_ORDER, Severity
from render_crawler._analysis.derived.causes import EMPTY_SHELL, HASH_ROUTES
from render_crawler._analysis.items import by_kind, group_findings, worst_severity
from render_crawler._analysis.results import Finding
from render_crawler._output.advice import Remedy
from render_crawler._output.html.routes import Count
from render_crawler._output.html.summary.bots import BotFix
from render_crawler._output.html.summary.findings import KindSummary
from render_crawler._output.html.summary.fixes import FixList, ShownStep

_TASK_COUNT = 3
_HIGH = SEVERITY_ORDER[Severity.HIGH]
_LOW = SEVERITY_ORDER[Severity.LOW]
# A page that has just been lost, or a site that search engines are kept from, is worse than any of high severity.
_URGENT = _HIGH - 1


class Task(NamedTuple):
    """One of the last four fields is set."""

    urgency: int
    page_count: int
    step: ShownStep | None = None
    # They all take away the same rule.
    bot_fixes: list[BotFix] | None = None
    kind: KindSummary | None = None
    # The addresses that a sitemap lists, and that robots.txt forbids to a search bot.
    forbidden_entries: Count | None = None


def first_tasks(
    fix_lists: list[FixList],
    bot_fixes: list[BotFix],
    kinds: list[KindSummary],
    analysis: Analysis,
    forbidden_entries: Count,
) -> list[Task]:
    """The most severe first, then those that touch the most pages. Broken links are always among them."""
    rules = [fix.effect.change.dropped_rule for fix in bot_fixes if fix.effect.change.dropped_rule]
    findings = [finding for finding in analysis.all_findings if not _goes_with_a_rule(finding, rules)]
    if fix_lists:
        findings = [finding for finding in findings if not _goes_with_the_steps(finding)]
    others = [*_bot_tasks(bot_fixes, analysis), *_finding_tasks(kinds, findings)]
    if forbidden_entries.number:
        others.append(Task(_HIGH, forbidden_entries.number, forbidden_entries=forbidden_entries))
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


def _bot_tasks(bot_fixes: list[BotFix], analysis: Analysis) -> Iterator[Task]:
    """For robots rules. The steps and the findings cover all other changes, unless the crawl ran no scripts."""
    # A robots.txt often repeats a rule for each bot.
    fixes_by_change: dict[Change, list[BotFix]] = defaultdict(list)
    for fix in bot_fixes:
        fixes_by_change[fix.effect.change].append(fix)
    for change, fixes in fixes_by_change.items():
        fixes.sort(key=lambda fix: -fix.pages.number)
        gain = fixes[0].pages.number
        bots = [bot for fix in fixes for bot in fix.bots]
        hits_search_engine = any(bot.runs_scripts for bot in bots)
        if (change.dropped_rule or change.drops_noindex) and hits_search_engine and gain > analysis.counts.total / 2:
            yield Task(_URGENT, gain, bot_fixes=fixes)
        elif change.dropped_rule:
            # Many sites keep training bots out on purpose, and most have a few pages that are meant to be noindex.
            yield Task(_HIGH if any(bot.feeds_search for bot in bots) else _LOW, gain, bot_fixes=fixes)
        elif change.prerendered and not analysis.index.ran_scripts:
            yield Task(_HIGH, gain, bot_fixes=fixes)


def _finding_tasks(kinds: list[KindSummary], findings: list[Finding]) -> Iterator[Task]:
    left = by_kind(_one_kind_for_each_cause(findings))
    if "sitemap_conflict" in left and "broken_link" in left and worst_severity(left["broken_link"]) == Severity.LOW:
        # Only the sitemap leads to them, by way of redirects, so mending the sitemap does it.
        del left["broken_link"]
    for summary in kinds:
        kind = summary.check.kind
        if kind in left:
            urgency = _URGENT if kind == "page_lost" else SEVERITY_ORDER[worst_severity(left[kind])]
            pages = {url for finding in left[kind] for url in finding.sources or [finding.url]}
            yield Task(urgency, len(pages), kind=summary)


def _one_kind_for_each_cause(findings: list[Finding]) -> list[Finding]:
    """That of its worst finding, since the others go away with it. A lost page is news whatever its cause."""
    items = [item for heading in group_findings(findings) for item in heading.items]
    return [finding for item in items for finding in item.findings if finding.kind in (item.lead.kind, "page_lost")]


def _goes_with_the_steps(finding: Finding) -> bool:
    return finding.kind == "js_only_page" or finding.cause in (EMPTY_SHELL, HASH_ROUTES)


def _goes_with_a_rule(finding: Finding, rules: list[Rule]) -> bool:
    return finding.kind == "blocked_resource" and any(f'"{rule.line}"' in (finding.cause or "") for rule in rules)
