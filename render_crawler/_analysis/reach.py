"""A page's reach: the least that a visitor needs to get there from a start URL."""

from collections.abc import Iterable
from enum import StrEnum, auto

from render_crawler._analysis.edges import Ability
from render_crawler._analysis.graph import LinkGraph
from render_crawler._analysis.shortest_paths import ShortestPaths
from render_crawler._model.records import Record


class ReachClass(StrEnum):
    """From the easiest to the hardest. docs/reports.md says what each means."""

    STATIC = auto()
    RENDER = auto()
    INTERACTION = auto()
    UNLINKED = auto()


# Pages of these classes are called hidden.
NEEDS_SCRIPTS = (ReachClass.RENDER, ReachClass.INTERACTION)


class Reach:
    """The shortest paths through a graph for each kind of visitor."""

    def __init__(self, graph: LinkGraph) -> None:
        self._graph = graph
        self.without_scripts = ShortestPaths(graph, Ability.READ_HTML)
        self._with_scripts = ShortestPaths(graph, Ability.RUN_SCRIPTS)
        self.by_any_means = ShortestPaths(graph, Ability.SCROLL_AND_CLICK)

    def class_of(self, node: int) -> ReachClass:
        # A hash route's document arrives without scripts, and its served links with it. The view does not.
        if node in self.without_scripts and not self._graph.is_route(node):
            return ReachClass.STATIC
        if node in self._with_scripts:
            return ReachClass.RENDER
        if node in self.by_any_means:
            return ReachClass.INTERACTION
        return ReachClass.UNLINKED

    def easiest_paths(self, node: int) -> ShortestPaths | None:
        """The paths of the least able visitor who gets to the node."""
        for paths in (self.without_scripts, self._with_scripts, self.by_any_means):
            if node in paths:
                return paths
        return None

    def easiest_parent(self, node: int) -> int | None:
        """The node before this one on that visitor's path."""
        paths = self.easiest_paths(node)
        return None if paths is None else paths.parent(node)


def count_reach(records: Iterable[Record]) -> dict[str, int]:
    """The number of `ok` pages in each reach class."""
    graph = LinkGraph()
    for record in records:
        graph.apply(record)
    reach = Reach(graph)
    counts = dict.fromkeys(ReachClass, 0)
    for node in range(len(graph)):
        if graph.is_ok(node):
            counts[reach.class_of(node)] += 1
    return {reach_class.value: count for reach_class, count in counts.items()}
