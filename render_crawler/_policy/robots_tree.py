"""Finds the robots.txt rule that decides about a URL, without trying each of what may be tens of thousands."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property

from render_crawler._policy.robots_patterns import Rule


class RuleTree:
    """Rules that begin with the same parts share a branch, and a URL visits only the branches whose parts it holds.

    The earliest place of a part leaves the most room for the rest, so no other is tried and nothing backtracks.
    """

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._root = _Branch(list(rules), depth=0)

    def deciding_rule(self, text: str) -> Rule | None:
        """`text` comes from `comparable`."""
        matching = []
        # Each branch with the position in the text at which its last part ends.
        reached = [(self._root.branch(part), len(part)) for part in self._root.parts_at(text, 0)]
        while reached:
            branch, position = reached.pop()
            if branch.best_rule:
                matching.append(branch.best_rule)
            for part, start in branch.parts_from(text, position).items():
                reached.append((branch.branch(part), start + len(part)))
        return max(matching, default=None)


class _Branch:
    """The rules that have the same first `depth` parts."""

    def __init__(self, rules: list[Rule], depth: int) -> None:
        self._depth = depth
        # Of those that have no further part.
        self.best_rule = max((rule for rule in rules if len(rule.parts) == depth), default=None)
        self._rules_by_next_part: dict[str, list[Rule]] = {}
        for rule in rules:
            if len(rule.parts) > depth:
                self._rules_by_next_part.setdefault(rule.parts[depth], []).append(rule)
        self._branches: dict[str, _Branch] = {}

    def branch(self, part: str) -> "_Branch":
        """Made on first need, since most are never reached."""
        if part not in self._branches:
            self._branches[part] = _Branch(self._rules_by_next_part[part], self._depth + 1)
        return self._branches[part]

    def parts_at(self, text: str, start: int) -> Iterator[str]:
        """The next parts that begin just there, longest first."""
        return self._prefixes.of(text[start:])

    def parts_from(self, text: str, position: int) -> dict[str, int]:
        """The next parts that begin there or later, each with its earliest start."""
        # Goes through the parts or through the positions, whichever are fewer.
        if len(self._rules_by_next_part) <= len(text) - position:
            return {part: start for part in self._rules_by_next_part if (start := text.find(part, position)) >= 0}
        starts: dict[str, int] = {}
        for start in range(position, len(text)):
            for part in self.parts_at(text, start):
                starts.setdefault(part, start)
        return starts

    @cached_property
    def _prefixes(self) -> "_Prefixes":
        return _Prefixes(self._rules_by_next_part)


class _Prefixes:
    """Tells which of many strings a text begins with, by binary search."""

    def __init__(self, strings: Iterable[str]) -> None:
        self._sorted = sorted(strings)
        # For each string, the longest of the others that it begins with.
        self._shorter: dict[str, str | None] = {}
        previous = None
        for string in self._sorted:
            self._shorter[string] = self._longest_prefix(string, previous)
            previous = string

    def of(self, text: str) -> Iterator[str]:
        """Longest first."""
        index = bisect_right(self._sorted, text)
        prefix = self._longest_prefix(text, self._sorted[index - 1] if index else None)
        while prefix is not None:
            yield prefix
            prefix = self._shorter[prefix]

    def _longest_prefix(self, text: str, preceding: str | None) -> str | None:
        """`preceding` is the last string that sorts before the text. Each prefix of the text is one of it too."""
        while preceding is not None and not text.startswith(preceding):
            preceding = self._shorter[preceding]
        return preceding
