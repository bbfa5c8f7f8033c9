"""Ranks script-only links by the pages that serving each would open to a crawler without JavaScript."""

import heapq
from array import array
from collections.abc import Iterable, Iterator

from render_crawler._analysis.graph import NEED_MASK, STATIC, TARGET_SHIFT, LinkGraph
from render_crawler._analysis.reach import Walk
from render_crawler._analysis.reachable_counts import closure_sizes
from render_crawler._analysis.results import Fix


def rank_fixes(graph: LinkGraph, without_scripts: Walk) -> list[Fix]:
    """Greedy: the best link first, then the best for the pages that are left. Among equals, the first found."""
    return list(_Ranking(graph, without_scripts).fixes())


class _Ranking:
    def __init__(self, graph: LinkGraph, without_scripts: Walk) -> None:
        self._graph = graph
        hidden = {node for node in range(len(graph)) if node not in without_scripts and self._may_add_pages(node)}
        # Each node that is still hidden, with its served links.
        self._hidden = {node: array("I", [t for t in self._served_targets(node) if t in hidden]) for node in hidden}
        self._first_gains = closure_sizes(self._hidden, self._counts)
        self._offered: set[int] = set()
        # A heap of (-gain, order of finding, source, target).
        self._candidates: list[tuple[int, int, int, int]] = []
        self._offer_links_of(without_scripts.order)

    def fixes(self) -> Iterator[Fix]:
        # A gain only ever shrinks, so the top candidate is the best one if its gain is still what it was.
        while self._candidates:
            loss, order, source, target = heapq.heappop(self._candidates)
            opened = self._opened_by(target)
            gain = sum(map(self._counts, opened))
            if gain and gain < -loss:
                heapq.heappush(self._candidates, (-gain, order, source, target))
            elif gain:
                for node in opened:
                    del self._hidden[node]
                self._offer_links_of(opened)
                yield Fix(self._graph.urls[source], self._graph.urls[target], gain)

    def _offer_links_of(self, sources: Iterable[int]) -> None:
        """One candidate per target, so that a link missing from a shared menu is one fix."""
        for source in sources:
            # A hash route has no served HTML of its own to put a link in.
            for edge in () if self._graph.is_route(source) else self._graph.edges(source):
                target = edge >> TARGET_SHIFT
                if target in self._hidden and target not in self._offered:
                    self._offered.add(target)
                    heapq.heappush(self._candidates, (-self._first_gains[target], len(self._offered), source, target))

    def _opened_by(self, target: int) -> list[int]:
        opened, seen = [target] if target in self._hidden else [], {target}
        for node in opened:
            for following in self._hidden[node]:
                if following not in seen and following in self._hidden:
                    seen.add(following)
                    opened.append(following)
        return opened

    def _served_targets(self, node: int) -> Iterator[int]:
        return (edge >> TARGET_SHIFT for edge in self._graph.edges(node) if edge & NEED_MASK == STATIC)

    def _may_add_pages(self, node: int) -> bool:
        return self._counts(node) or bool(self._graph.edges(node))

    def _counts(self, node: int) -> bool:
        return self._graph.states[node] == "ok" and not self._graph.is_route(node)
