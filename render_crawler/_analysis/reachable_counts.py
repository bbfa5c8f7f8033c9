"""How much each node of a directed graph leads to, for all nodes at once.

A search from every node would be quadratic on a site whose hidden pages all link to each other.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

Successors = Mapping[int, Sequence[int]]


def closure_sizes(successors: Successors, counts: Callable[[int], bool]) -> dict[int, int]:
    """For each node, the number of nodes that count among itself and all that it leads to."""
    components = list(_strong_components(successors))
    component_of = {node: number for number, members in enumerate(components) for node in members}
    children = [
        tuple({component_of[target] for node in members for target in successors[node]} - {number})
        for number, members in enumerate(components)
    ]
    parents_left = Counter(child for group in children for child in group)
    # Sets of nodes as bits, each kept only until its last parent has used it.
    closures: dict[int, int] = {}
    sizes: dict[int, int] = {}
    bits_used = 0
    for number, members in enumerate(components):
        weight = sum(map(counts, members))
        closure = 0
        for child in children[number]:
            closure |= closures[child]
            parents_left[child] -= 1
            if not parents_left[child]:
                del closures[child]
        sizes.update(dict.fromkeys(members, closure.bit_count() + weight))
        if parents_left[number]:
            closures[number] = closure | ((1 << weight) - 1) << bits_used
            bits_used += weight
    return sizes


def _strong_components(successors: Successors) -> Iterator[list[int]]:
    """Tarjan's algorithm without recursion. A component comes after all that it leads to."""
    finished = len(successors)
    lowest: dict[int, int] = {}
    unplaced: list[int] = []
    path: list[tuple[int, int, Iterator[int]]] = []

    def enter(node: int) -> None:
        lowest[node] = len(unplaced)
        path.append((node, len(unplaced), iter(successors[node])))
        unplaced.append(node)

    for root in successors:
        if root not in lowest:
            enter(root)
        while path:
            node, position, targets = path[-1]
            for target in targets:
                if target not in lowest:
                    enter(target)
                    break
                lowest[node] = min(lowest[node], lowest[target])
            else:
                path.pop()
                if lowest[node] == position:
                    members = unplaced[position:]
                    del unplaced[position:]
                    lowest.update(dict.fromkeys(members, finished))
                    yield members
                else:
                    parent = path[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[node])
