"""What to change first, in words. The terminal, Markdown and HTML lay out the same advice."""

from collections import Counter
from typing import NamedTuple

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages, soft_404s
from render_crawler._analysis.edges import costs_a_click, is_form, is_served
from render_crawler._analysis.results import Fix
from render_crawler._analysis.shell_groups import ShellGroup, shell_groups
from render_crawler._analysis.wording import counted
from render_crawler._output.commands import inspect_command, prerender_command


class Step(NamedTuple):
    """One thing to do. In `action`, each {} stands for one of `addresses`, which come from the site."""

    action: str
    addresses: tuple[str, ...]
    gain: str
    remark: str = ""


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
    serve_links = _serve_links(fixes, index, most_steps)
    prerender = _prerender(shells, index, most_steps)

    route_count = _count_hash_routes(index)
    hidden_paths = analysis.counts.hidden - route_count
    hidden_shells = sum(1 for node in shell_nodes if index.reach.is_hidden(node))
    opened_in_bulk = sum(fix.unlocks for fix in fixes if fix.unlocks > 1)
    prerendering_helps_most = hidden_shells > hidden_paths / 2 and hidden_shells > opened_in_bulk
    one_shell_hides_most = bool(shells) and shells[0].hides > hidden_paths / 2
    ordered = [prerender, serve_links] if prerendering_helps_most or one_shell_hides_most else [serve_links, prerender]

    if route_count:
        if route_count >= analysis.counts.hidden / 2:
            ordered.insert(0, _use_paths(route_count))
        else:
            ordered.append(_use_paths(route_count))
    return [advice for advice in ordered if advice.steps]


def _count_hash_routes(index: CrawlIndex) -> int:
    if not index.ran_scripts:
        return 0
    return sum(1 for node in real_pages(index) if index.graph.is_route(node))


def _use_paths(route_count: int) -> Advice:
    step = Step("Switch the router from hash routes to paths", (), counted(route_count, "page"))
    return Advice("Give each view a real address", [step], "No link can lead a crawler past a #.")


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
    remark = f"the way to {group.hides:,} more leads through here" if group.hides else ""
    return Step("Prerender {}", (group.pattern,), counted(len(group.nodes), "page"), remark)


def _serve_links(fixes: list[Fix], index: CrawlIndex, most_steps: int) -> Advice:
    shown = fixes[:most_steps]
    scripted_links = _count_scripted_links({fix.to for fix in shown}, index)
    steps = [_link_step(fix, scripted_links[fix.to], index) for fix in shown]
    footnote = ""
    if left_out := fixes[most_steps:]:
        page_count = sum(fix.unlocks for fix in left_out)
        footnote = f"And {counted(len(left_out), 'more link')} for {counted(page_count, 'page')}."
    # `inspect` would follow a redirect, and show another page.
    sources = (fix.from_ for fix in shown[:1] if index.graph.nodes[fix.from_] in index.ok_pages)
    command = next((inspect_command(source, index) for source in sources), "")
    return Advice("Serve these links", steps, footnote, command)


def _count_scripted_links(target_urls: set[str], index: CrawlIndex) -> Counter[str]:
    """For each URL, the number of pages on which scripts add a link to it."""
    graph = index.graph
    counts: Counter[str] = Counter()
    for _, target, edge in graph.links_into({graph.nodes[url] for url in target_urls}):
        if not is_served(edge) and not is_form(edge) and costs_a_click(edge):
            counts[graph.urls[target]] += 1
    return counts


def _link_step(fix: Fix, scripted_link_count: int, index: CrawlIndex) -> Step:
    source = index.page_at(fix.from_)
    if source is not None and source.redirect_to == fix.to:
        action = "Make the redirect {} → {} an HTTP redirect"
    else:
        action = "Put the link {} → {} in the served HTML"
    addresses = (index.short_url(fix.from_), index.short_url(fix.to))
    remark = f"scripts add it on {scripted_link_count:,} pages" if scripted_link_count > 1 else ""
    return Step(action, addresses, counted(fix.unlocks, "more page"), remark)
