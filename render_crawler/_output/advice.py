"""What to change first, in words. The terminal, Markdown and HTML lay out the same advice."""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages, soft_404s
from render_crawler._analysis.edges import costs_a_click, is_form, is_served
from render_crawler._analysis.results import Fix
from render_crawler._analysis.shell_groups import ShellGroup, shell_groups
from render_crawler._analysis.wording import counted
from render_crawler._output.commands import inspect_command, prerender_command


class Remedy(StrEnum):
    SERVE_LINK = auto()
    PRERENDER = auto()
    USE_PATHS = auto()


class Step(NamedTuple):
    """One thing to do. In `action`, each {} stands for one of `addresses`, which come from the site."""

    remedy: Remedy
    action: str
    addresses: tuple[str, ...]
    gain: str
    # The pages that `gain` counts.
    nodes: Sequence[int]
    remark: str = ""
    # The pages that `remark` counts.
    remark_nodes: Sequence[int] = ()


class Advice(NamedTuple):
    """Steps of one sort."""

    heading: str
    steps: list[Step]
    # A sentence to follow the steps, such as how many were left out. It may be empty.
    footnote: str
    # The `inspect` command for the page of the first step, if it is about one.
    command: str = ""
    # A command that takes the steps, and words to go before it.
    remedy_command: str = ""
    remedy_words: str = ""


def advise(analysis: Analysis, most_steps: int) -> list[Advice]:
    """What to do first comes first."""
    index = analysis.index
    shells = shell_groups(index)
    shell_nodes = {node for group in shells for node in group.nodes}
    # Prerendering a shell serves all its links at once.
    fixes = [fix for fix in analysis.fixes if fix.unlocks > 1 or index.graph.nodes[fix.from_] not in shell_nodes]
    fixes = [fix for fix in fixes if fix.to not in soft_404s(index)]
    serve_links = _serve_links(fixes, analysis, most_steps)
    prerender = _prerender(shells, index, most_steps)

    routes = _hash_routes(index)
    hidden_paths = analysis.counts.hidden - len(routes)
    hidden_shells = sum(1 for node in shell_nodes if index.reach.is_hidden(node))
    opened_in_bulk = sum(fix.unlocks for fix in fixes if fix.unlocks > 1)
    prerendering_helps_most = hidden_shells > hidden_paths / 2 and hidden_shells > opened_in_bulk
    one_shell_hides_most = bool(shells) and shells[0].hides > hidden_paths / 2
    ordered = [prerender, serve_links] if prerendering_helps_most or one_shell_hides_most else [serve_links, prerender]

    if routes:
        if len(routes) >= analysis.counts.hidden / 2:
            ordered.insert(0, _use_paths(routes))
        else:
            ordered.append(_use_paths(routes))
    return [advice for advice in ordered if advice.steps]


def _hash_routes(index: CrawlIndex) -> list[int]:
    if not index.ran_scripts:
        return []
    return [node for node in real_pages(index) if index.graph.is_route(node)]


def _use_paths(routes: list[int]) -> Advice:
    action = "Switch the router from hash routes to paths, and prerender them"
    step = Step(Remedy.USE_PATHS, action, (), counted(len(routes), "page"), routes)
    return Advice(
        "Give each view a real address", [step], "Bots ignore what follows the #, so no link can lead them there."
    )


def _prerender(shells: list[ShellGroup], index: CrawlIndex, most_steps: int) -> Advice:
    steps = [_prerender_step(group) for group in shells[:most_steps]]
    footnote = ""
    if left_out := shells[most_steps:]:
        page_count = sum(len(group.nodes) for group in left_out)
        footnote = f"And {counted(len(left_out), 'more route')} with {counted(page_count, 'page')}."
    command = inspect_command(index.graph.urls[shells[0].nodes[0]], index) if shells else ""
    heading = "Prerender these routes: they are served as empty shells"
    return Advice(
        heading, steps, footnote, command, prerender_command(index), _words_for_prerender_command(shells, index)
    )


def _words_for_prerender_command(shells: list[ShellGroup], index: CrawlIndex) -> str:
    """No file can answer for one query alone."""
    have_queries = ["?" in index.graph.urls[node] for group in shells for node in group.nodes]
    if all(have_queries):
        return "Give them paths in place of queries, then run"
    return "To write those without a query" if any(have_queries) else "To write them all"


def _prerender_step(group: ShellGroup) -> Step:
    remark = pages_behind(group.hides)
    gain = counted(len(group.nodes), "page")
    return Step(Remedy.PRERENDER, "Prerender {}", (group.pattern,), gain, group.nodes, remark, group.nodes_behind)


def pages_behind(count: int) -> str:
    return f"on the way to {counted(count, 'more page')}" if count else ""


def _serve_links(fixes: list[Fix], analysis: Analysis, most_steps: int) -> Advice:
    index = analysis.index
    shown = fixes[:most_steps]
    scripted_on = _sources_of_scripted_links({fix.to for fix in shown}, index)
    steps = [_link_step(fix, analysis.fixes[fix], scripted_on[fix.to], index) for fix in shown]
    footnote = ""
    if left_out := fixes[most_steps:]:
        page_count = sum(fix.unlocks for fix in left_out)
        footnote = f"And {counted(len(left_out), 'more link')} for {counted(page_count, 'page')}."
    command = ""
    # `inspect` would follow a redirect, and show another page.
    if shown and index.graph.nodes[shown[0].from_] in index.ok_pages:
        command = inspect_command(shown[0].from_, index)
    return Advice("Serve these links", steps, footnote, command)


def _sources_of_scripted_links(target_urls: set[str], index: CrawlIndex) -> defaultdict[str, list[int]]:
    """For each URL, the pages on which scripts add a link to it."""
    graph = index.graph
    sources: defaultdict[str, list[int]] = defaultdict(list)
    for source, target, edge in graph.links_into({graph.nodes[url] for url in target_urls}):
        if not is_served(edge) and not is_form(edge) and costs_a_click(edge):
            sources[graph.urls[target]].append(source)
    return sources


def _link_step(fix: Fix, opened: list[int], scripted_on: list[int], index: CrawlIndex) -> Step:
    source = index.page_at(fix.from_)
    if source is not None and source.redirect_to == fix.to:
        action = "Make the redirect {} → {} an HTTP redirect"
    else:
        action = "Put the link {} → {} in the served HTML"
    addresses = (index.short_url(fix.from_), index.short_url(fix.to))
    remark = f"JavaScript adds it on {len(scripted_on):,} pages" if len(scripted_on) > 1 else ""
    return Step(Remedy.SERVE_LINK, action, addresses, counted(fix.unlocks, "more page"), opened, remark, scripted_on)
