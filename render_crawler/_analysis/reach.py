"""A page's reach: the least that a visitor needs to get there from a start URL."""

from enum import StrEnum, auto

from render_crawler._analysis.edges import Ability
from render_crawler._analysis.graph import LinkGraph
from render_crawler._analysis.shortest_paths import ShortestPaths


class ReachClass(StrEnum):
    """From the easiest to the hardest. docs/reports.md says what each means."""

    STATIC = auto()
    RENDER = auto()
    INTERACTION = auto()
    UNLINKED = auto()


_NEEDS_SCRIPTS = (ReachClass.RENDER, ReachClass.INTERACTION)


class Reach:
    """The shortest paths through a graph for each kind of visitor."""

    def __init__(self, graph: LinkGraph) -> None:
        self._graph = graph
        self.without_scripts = ShortestPaths(graph, Ability.READ_HTML)
        self.with_scripts = ShortestPaths(graph, Ability.RUN_SCRIPTS)
        self.by_links = ShortestPaths(graph, Ability.SCROLL_AND_CLICK)
        self.by_any_means = ShortestPaths(graph, Ability.SEND_FORMS) if graph.has_forms else self.by_links

    def class_of(self, node: int) -> ReachClass:
        # A hash route's document arrives without scripts, and its served links with it. The view does not.
        if node in self.without_scripts and not self._graph.is_route(node):
            return ReachClass.STATIC
        if node in self.with_scripts:
            return ReachClass.RENDER
        if node in self.by_any_means:
            return ReachClass.INTERACTION
        return ReachClass.UNLINKED

    def needs_form(self, node: int) -> bool:
        """True if every way there sends a form. Its class is `interaction`, but scripts are not to blame."""
        return node in self.by_any_means and node not in self.by_links

    def is_hidden(self, node: int) -> bool:
        """True if links lead there, but only with JavaScript."""
        return self.class_of(node) in _NEEDS_SCRIPTS and not self.needs_form(node)

    def easiest_paths(self, node: int) -> ShortestPaths | None:
        """The paths of the least able visitor who gets to the node."""
        for paths in (self.without_scripts, self.with_scripts, self.by_links, self.by_any_means):
            if node in paths:
                return paths
        return None

    def easiest_parent(self, node: int) -> int | None:
        """The node before this one on that visitor's path."""
        paths = self.easiest_paths(node)
        return None if paths is None else paths.parent(node)
