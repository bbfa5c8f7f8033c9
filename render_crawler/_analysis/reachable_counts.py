"""How many nodes each node of a directed graph leads to, for all nodes at once.

A search from every node would be quadratic on a site whose hidden pages all link to each other. But the nodes of a
strongly connected component all lead to the same nodes: its own, and those that its child components lead to.
"""

from collections import Counter
from collections.abc import Callable

from render_crawler._analysis.strong_components import Successors, strong_components


def reachable_counts(successors: Successors, is_counted: Callable[[int], bool]) -> dict[int, int]:
    """For each node, the number of counted nodes among itself and all that it leads to."""
    components = list(strong_components(successors))
    children = _child_components(components, successors)
    parents_left = Counter(child for its_children in children for child in its_children)
    # What each component leads to, as a bit set: an integer in which each counted node has a bit of its own, so that
    # `|` is the union. To save memory, a set is kept only until the component's last parent has used it.
    reachable_bits: dict[int, int] = {}
    next_free_bit = 0
    counts: dict[int, int] = {}
    for component, members in enumerate(components):
        descendant_bits = 0
        for child in children[component]:
            descendant_bits |= reachable_bits[child]
            parents_left[child] -= 1
            if parents_left[child] == 0:
                del reachable_bits[child]
        own_count = sum(1 for member in members if is_counted(member))
        counts.update(dict.fromkeys(members, own_count + descendant_bits.bit_count()))
        if parents_left[component] > 0:
            reachable_bits[component] = descendant_bits | _run_of_bits(next_free_bit, own_count)
            next_free_bit += own_count
    return counts


def _child_components(components: list[list[int]], successors: Successors) -> list[tuple[int, ...]]:
    """For each component, the others that its members have an edge to."""
    component_of = {node: component for component, members in enumerate(components) for node in members}
    children = []
    for component, members in enumerate(components):
        linked = {component_of[successor] for node in members for successor in successors[node]}
        linked.discard(component)
        children.append(tuple(linked))
    return children


def _run_of_bits(first: int, length: int) -> int:
    """For example, 0b11100 for a run of 3 from bit 2."""
    ones = (1 << length) - 1
    return ones << first
