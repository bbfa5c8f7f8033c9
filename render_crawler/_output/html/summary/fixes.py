"""The advice of `compare`, with the pages of each step."""

import sys
from typing import NamedTuple

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.wording import counted
from render_crawler._output.advice import Advice, Remedy, Step, advise, pages_behind
from render_crawler._output.html.page_filters import PageFilters
from render_crawler._output.html.readable_urls import HOME_PATH, readable_url
from render_crawler._output.html.routes import Count

_MOST_STEPS = 500


class ShownStep(NamedTuple):
    remedy: Remedy
    # Each {} stands for one of `addresses`.
    action: str
    addresses: tuple[str, ...]
    gain: str
    pages: Count
    remark: str
    # None without a remark.
    remark_pages: Count | None


class FixList(NamedTuple):
    advice: Advice
    steps: list[ShownStep]
    # The steps, as the first screen offers them.
    tasks: list[ShownStep]
    left_out_step_count: int
    left_out_pages: Count


def fix_lists(analysis: Analysis, filters: PageFilters) -> list[FixList]:
    # With all steps, since the pages of those that are left out can be opened too.
    return [_fix_list(advice, filters) for advice in advise(analysis, sys.maxsize)]


def _fix_list(advice: Advice, filters: PageFilters) -> FixList:
    remedy = advice.steps[0].remedy
    shown = advice.steps[:_MOST_STEPS]
    steps = [_shown_step(step, f"{remedy}-{number}", filters) for number, step in enumerate(shown, 1)]
    left_out = advice.steps[_MOST_STEPS:]
    their_nodes = [node for step in left_out for node in step.nodes]
    their_pages = filters.add_list(f"{remedy}-rest", f"{advice.heading} (after the first {_MOST_STEPS})", their_nodes)
    is_one_job = remedy is Remedy.PRERENDER and len(steps) > 1
    tasks = [_shown_step(_prerendering_all(advice.steps), f"{remedy}-all", filters)] if is_one_job else steps
    return FixList(advice, steps, tasks, len(left_out), their_pages)


def _prerendering_all(steps: list[Step]) -> Step:
    nodes = [node for step in steps for node in step.nodes]
    behind = sorted({node for step in steps for node in step.remark_nodes}.difference(nodes))
    action = "Prerender the pages that are served empty"
    return Step(Remedy.PRERENDER, action, (), counted(len(nodes), "page"), nodes, pages_behind(len(behind)), behind)


def _shown_step(step: Step, key: str, filters: PageFilters) -> ShownStep:
    action = step.action.replace("{} → {}", "from {} to {}")
    names = ["the home page" if address == HOME_PATH else readable_url(address) for address in step.addresses]
    sentence = action.format(*names)
    pages = filters.add_list(key, f"Helped by: {sentence}", step.nodes)
    remark_pages = None
    if step.remark:
        remark_pages = filters.add_list(f"{key}-remark", f"{sentence} ({step.remark})", step.remark_nodes)
    return ShownStep(step.remedy, action, step.addresses, step.gain, pages, step.remark, remark_pages)
