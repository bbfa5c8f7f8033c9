"""Ranks script-only links by their gain: the pages that serving each would open to a crawler without JavaScript."""

import heapq
from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from render_crawler._analysis.edges import TARGET_SHIFT, is_form, is_served
from render_crawler._analysis.graph import LinkGraph
from render_crawler._analysis.reachable_counts import reachable_counts
from render_crawler._analysis.results import Fix
from render_crawler._analysis.shortest_paths import ShortestPaths


def rank_fixes(graph: LinkGraph, without_scripts: ShortestPaths) -> dict[Fix, list[int]]:
    """Each fix, with the nodes of the pages that it opens.

    Greedy: the best link first, then the best for the pages that are left. Among equals, the first found.
    """
    return dict(_Ranking(graph, without_scripts).fixes())


class _Candidate(NamedTuple):
    """A link to a hidden node. The fields are in the order that makes the best candidate the smallest."""

    negative_gain: int
    order_found: int
    source: int
    target: int


class _Ranking:
    def __init__(self, graph: LinkGraph, without_scripts: ShortestPaths) -> None:
        self._graph = graph
        unreached = (node for node in range(len(graph)) if node not in without_scripts)
        hidden = {node for node in unreached if self._may_add_pages(node)}
        # Each node that is still hidden, with the targets of its served links.
        self._hidden = {node: self._served_targets(node, among=hidden) for node in hidden}
        self._initial_gains = reachable_counts(self._hidden, self._is_gain)
        self._candidate_heap: list[_Candidate] = []
        self._targets_with_candidate: set[int] = set()
        self._add_candidates_from(without_scripts.nearest_first)

    def fixes(self) -> Iterator[tuple[Fix, list[int]]]:
        # A gain only ever shrinks, so the top candidate is the best one if its gain is still what it was.
        while self._candidate_heap:
            candidate = heapq.heappop(self._candidate_heap)
            opened = self._opened_by(candidate.target)
            gained = [node for node in opened if self._is_gain(node)]
            gain = len(gained)
            if gain == 0:
                continue
            if gain < -candidate.negative_gain:
                heapq.heappush(self._candidate_heap, candidate._replace(negative_gain=-gain))
                continue
            for node in opened:
                del self._hidden[node]
            self._add_candidates_from(opened)
            yield Fix(self._graph.urls[candidate.source], self._graph.urls[candidate.target], gain), gained

    def _add_candidates_from(self, sources: Iterable[int]) -> None:
        """One candidate per target, so that a link missing from a shared menu is one fix."""
        for source in sources:
            # A hash route has no served HTML of its own to put a link in.
            if self._graph.is_route(source):
                continue
            for edge in self._graph.edges(source):
                target = edge >> TARGET_SHIFT
                if is_form(edge):
                    continue
                if target in self._hidden and target not in self._targets_with_candidate:
                    self._add_candidate(source, target)

    def _add_candidate(self, source: int, target: int) -> None:
        self._targets_with_candidate.add(target)
        order_found = len(self._targets_with_candidate)
        heapq.heappush(self._candidate_heap, _Candidate(-self._initial_gains[target], order_found, source, target))

    def _opened_by(self, target: int) -> list[int]:
        """The hidden nodes that a served link to the target would lead to, breadth first."""
        if target not in self._hidden:
            return []
        opened = [target]
        seen = {target}
        # The list grows while the loop runs.
        for node in opened:
            for successor in self._hidden[node]:
                if successor not in seen and successor in self._hidden:
                    seen.add(successor)
                    opened.append(successor)
        return opened

    def _served_targets(self, node: int, among: set[int]) -> "array[int]":
        targets = array("I")
        for edge in self._graph.edges(node):
            target = edge >> TARGET_SHIFT
            if target in among and is_served(edge):
                targets.append(target)
        return targets

    def _may_add_pages(self, node: int) -> bool:
        return self._is_gain(node) or bool(self._graph.edges(node))

    def _is_gain(self, node: int) -> bool:
        """True for a good page that a served link can open. A hash route needs scripts however it is linked."""
        return self._graph.is_ok(node) and not self._graph.is_route(node)
