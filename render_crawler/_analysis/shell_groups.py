"""The routes to prerender, in an order that works: none comes before the one that leads to it."""

from collections import defaultdict
from typing import NamedTuple

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.first_hidden import first_hidden_nodes
from render_crawler._analysis.derived.shells import shells
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._urls.parts import origin_of
from render_crawler._urls.patterns import route_pattern


class ShellGroup(NamedTuple):
    pattern: str
    nodes: list[int]
    # The other pages that cannot be found without scripts as long as these are shells.
    nodes_behind: list[int]

    @property
    def hides(self) -> int:
        return len(self.nodes_behind)


def shell_groups(index: CrawlIndex) -> list[ShellGroup]:
    """By URL pattern. The group that is or hides the most pages comes first."""
    nodes_by_pattern: dict[str, list[int]] = defaultdict(list)
    for node in shells(index):
        url = index.graph.urls[node]
        nodes_by_pattern[index.short_url(origin_of(url) + route_pattern(url))].append(node)
    pattern_of = {node: pattern for pattern, nodes in nodes_by_pattern.items() for node in nodes}
    behind = _pages_behind(pattern_of, index)
    groups = []
    for pattern, nodes in nodes_by_pattern.items():
        addresses = [index.short_url(index.graph.urls[node]) for node in nodes]
        groups.append(ShellGroup(_narrowed(pattern, addresses), nodes, behind[pattern]))
    return _in_working_order(groups, index)


def _pages_behind(pattern_of: dict[int, str], index: CrawlIndex) -> defaultdict[str, list[int]]:
    """For each pattern, the pages of other patterns whose chain from the start needs the scripts of one of its own."""
    behind: defaultdict[str, list[int]] = defaultdict(list)
    if not pattern_of:
        return behind
    hidden = first_hidden_nodes(index)
    patterns_on_the_way: dict[int, frozenset[str]] = {}
    # A parent comes before its children.
    for node in hidden:
        parent = index.reach.easiest_parent(node)
        assert parent is not None
        patterns = patterns_on_the_way.get(parent, frozenset())
        if parent in pattern_of and pattern_of[parent] not in patterns:
            patterns |= {pattern_of[parent]}
        patterns_on_the_way[node] = patterns
        if node in real_pages(index):
            for pattern in patterns - {pattern_of.get(node)}:
                behind[pattern].append(node)
    return behind


def _in_working_order(groups: list[ShellGroup], index: CrawlIndex) -> list[ShellGroup]:
    """The largest first, but each after the groups on the way to its nearest page."""
    position_of = {node: position for position, group in enumerate(groups) for node in group.nodes}
    paths = index.reach.by_any_means
    ordered: dict[int, None] = {}

    def size(position: int) -> tuple[int, str]:
        group = groups[position]
        return -len(group.nodes) - group.hides, group.pattern

    for position in sorted(range(len(groups)), key=size):
        if position not in ordered and all(map(index.reach.is_hidden, groups[position].nodes)):
            nearest = min(groups[position].nodes, key=lambda node: paths.depth(node) or 0)
            on_the_way = [position_of[node] for node in paths.chain(nearest) if node in position_of]
            ordered |= dict.fromkeys(each for each in on_the_way if groups[each].hides)
        ordered[position] = None
    return [groups[position] for position in ordered]


def _narrowed(pattern: str, addresses: list[str]) -> str:
    """The pattern with a star only where the addresses differ."""
    if len(addresses) == 1:
        return addresses[0]
    split_paths = []
    for address in addresses:
        path, _, _ = address.partition("?")
        split_paths.append(path.split("/"))
    segments = []
    for alternatives in zip(*split_paths, strict=False):
        all_agree = len(set(alternatives)) == 1
        segments.append(alternatives[0] if all_agree else "*")
    narrowed_path = "/".join(segments)
    _, _, parameter_names = pattern.partition("?")
    if not parameter_names:
        return narrowed_path
    query = "&".join(f"{name}=*" for name in parameter_names.split("&"))
    return f"{narrowed_path}?{query}"
