"""The shortest chain of links from a start URL to each page."""

from array import array
from collections import deque

from render_crawler._analysis.edges import ABILITY_MASK, NO_CLICK, TARGET_SHIFT, Ability
from render_crawler._analysis.entry_points import entry_points
from render_crawler._analysis.graph import LinkGraph

# Stands for None in an array of integers.
_UNSET = -1


class ShortestPaths:
    """The paths with the fewest clicks for a visitor of one ability. `node in paths` says whether there is one."""

    def __init__(self, graph: LinkGraph, ability: Ability) -> None:
        self._clicks = array("i", [_UNSET]) * len(graph)
        self._parents = array("i", [_UNSET]) * len(graph)
        # The nodes that were reached: nearest first, then in document order.
        self.nearest_first = array("I")
        self._search(graph, ability)

    def __contains__(self, node: int) -> bool:
        return self._clicks[node] != _UNSET

    def depth(self, node: int) -> int | None:
        return self._clicks[node] if node in self else None

    def parent(self, node: int) -> int | None:
        parent = self._parents[node]
        return None if parent == _UNSET else parent

    def chain(self, node: int) -> list[int]:
        """From a start URL to `node`, both included."""
        chain = [node]
        while (parent := self.parent(chain[-1])) is not None:
            chain.append(parent)
        chain.reverse()
        return chain

    def _search(self, graph: LinkGraph, ability: Ability) -> None:
        """A 0-1 breadth-first search: the target of an edge that costs no click goes to the front of the queue."""
        clicks = self._clicks
        visited = bytearray(len(graph))
        queue = deque(entry_points(graph).nodes)
        for node in queue:
            clicks[node] = 0
        while queue:
            node = queue.popleft()
            if visited[node]:
                continue
            visited[node] = True
            self.nearest_first.append(node)
            for edge in graph.edges(node):
                target = edge >> TARGET_SHIFT
                if visited[target] or edge & ABILITY_MASK > ability:
                    continue
                costs_no_click = edge & NO_CLICK
                distance = clicks[node] if costs_no_click else clicks[node] + 1
                if clicks[target] != _UNSET and clicks[target] <= distance:
                    continue
                clicks[target] = distance
                self._parents[target] = node
                if costs_no_click:
                    queue.appendleft(target)
                else:
                    queue.append(target)
