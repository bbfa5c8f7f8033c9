"""The least that a visitor needs to get from a start URL to each page."""

from array import array
from collections import deque
from collections.abc import Iterable

from render_crawler._analysis.graph import HOP, INTERACTION, NEED_MASK, RENDER, STATIC, TARGET_SHIFT, LinkGraph
from render_crawler._model.records import Record

CLASSES = ("static", "render", "interaction", "unlinked")
NEEDS_SCRIPTS = ("render", "interaction")
_NONE = -1


class Walk:
    """The shortest ways from the start URLs, along links that take no more than `ability`."""

    def __init__(self, graph: LinkGraph, ability: int) -> None:
        self._clicks = clicks = array("i", [_NONE]) * len(graph)
        self._parents = array("i", [_NONE]) * len(graph)
        # The nodes that were reached: nearest first, then in document order.
        self.order = array("I")
        done = bytearray(len(graph))
        for seed in graph.seeds:
            clicks[seed] = 0
        waiting = deque(graph.seeds)
        while waiting:
            node = waiting.popleft()
            if done[node]:
                continue
            done[node] = True
            self.order.append(node)
            for edge in graph.edges(node):
                target = edge >> TARGET_SHIFT
                if done[target] or edge & NEED_MASK > ability:
                    continue
                distance = clicks[node] + (not edge & HOP)
                if clicks[target] == _NONE or distance < clicks[target]:
                    clicks[target], self._parents[target] = distance, node
                    (waiting.appendleft if edge & HOP else waiting.append)(target)

    def __contains__(self, node: int) -> bool:
        return self._clicks[node] != _NONE

    def depth(self, node: int) -> int | None:
        return self._clicks[node] if node in self else None

    def parent(self, node: int) -> int | None:
        return None if self._parents[node] == _NONE else self._parents[node]

    def chain(self, node: int) -> list[int]:
        """From a start URL to `node`, both included."""
        chain = [node]
        while (parent := self.parent(chain[-1])) is not None:
            chain.append(parent)
        return chain[::-1]


class Reach:
    def __init__(self, graph: LinkGraph) -> None:
        self._graph = graph
        self._walks = [Walk(graph, ability) for ability in (STATIC, RENDER, INTERACTION)]
        self.without_scripts, self.by_any_means = self._walks[STATIC], self._walks[INTERACTION]

    def class_of(self, node: int) -> str:
        # A hash route's document arrives without scripts, and its served links with it. The view does not.
        abilities = range(RENDER if self._graph.is_route(node) else STATIC, len(self._walks))
        return next((CLASSES[ability] for ability in abilities if node in self._walks[ability]), "unlinked")

    def easiest_walk(self, node: int) -> Walk | None:
        return next((walk for walk in self._walks if node in walk), None)


def count_reach(records: Iterable[Record]) -> dict[str, int]:
    """The number of `ok` pages in each reach class."""
    graph = LinkGraph()
    for record in records:
        graph.apply(record)
    reach, counts = Reach(graph), dict.fromkeys(CLASSES, 0)
    for node in graph.ok_nodes():
        counts[reach.class_of(node)] += 1
    return counts
