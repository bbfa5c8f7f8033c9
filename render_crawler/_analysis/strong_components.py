"""Splits a directed graph into strongly connected components: groups of nodes that all lead to each other."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

# For each node, the nodes that its edges lead to.
Successors = Mapping[int, Sequence[int]]


def strong_components(successors: Successors) -> Iterator[list[int]]:
    """A component comes after all those that it leads to."""
    search = _TarjanSearch(successors)
    for root in successors:
        yield from search.components_from(root)


class _Visit(NamedTuple):
    node: int
    stack_position: int
    remaining_successors: Iterator[int]


class _TarjanSearch:
    """Tarjan's algorithm. It uses no recursion, since a chain of pages can be longer than Python's call stack."""

    def __init__(self, successors: Successors) -> None:
        self._successors = successors
        # The visited nodes that are in no component yet.
        self._stack: list[int] = []
        # For each visited node, the lowest position on the stack that it is known to lead to.
        self._low_link: dict[int, int] = {}
        # The low link of a node in a finished component. It is past every position, so it lowers no other.
        self._off_stack = len(successors)
        self._path: list[_Visit] = []

    def components_from(self, root: int) -> Iterator[list[int]]:
        if root not in self._low_link:
            self._enter(root)
        while self._path:
            visit = self._path[-1]
            successor = self._next_unvisited(visit)
            if successor is not None:
                self._enter(successor)
                continue
            self._path.pop()
            if self._low_link[visit.node] == visit.stack_position:
                yield self._pop_component(visit.stack_position)
            else:
                parent = self._path[-1].node
                self._low_link[parent] = min(self._low_link[parent], self._low_link[visit.node])

    def _enter(self, node: int) -> None:
        position = len(self._stack)
        self._stack.append(node)
        self._low_link[node] = position
        self._path.append(_Visit(node, position, iter(self._successors[node])))

    def _next_unvisited(self, visit: _Visit) -> int | None:
        """Lowers the node's low link to those of the visited successors that it passes."""
        low_link = self._low_link
        for successor in visit.remaining_successors:
            if successor not in low_link:
                return successor
            low_link[visit.node] = min(low_link[visit.node], low_link[successor])
        return None

    def _pop_component(self, position: int) -> list[int]:
        members = self._stack[position:]
        del self._stack[position:]
        for member in members:
            self._low_link[member] = self._off_stack
        return members
