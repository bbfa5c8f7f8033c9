"""Knows the lines in which each page of a site shows a random token, such as a request id.

Now and then such a token happens to look like a word. That would make its page new, and keep a trap going.
"""

# A line gains a point with each page that has it, and loses half of them with each page that has not.
_MOST_POINTS = 20
_POINTS_TO_BE_EXPECTED = 5


class TokenLines:
    def __init__(self) -> None:
        self._points_by_origin: dict[str, dict[int, int]] = {}

    def count_missing(self, origin: str, lines: frozenset[int]) -> int:
        """How many lines of the origin's recent pages are not among these."""
        points = self._points_by_origin.get(origin, {})
        return sum(points[line] >= _POINTS_TO_BE_EXPECTED for line in points.keys() - lines)

    def note_page(self, origin: str, lines: frozenset[int]) -> None:
        before = self._points_by_origin.pop(origin, {})
        points = {line: count // 2 for line, count in before.items() if count > 1}
        points |= {line: min(_MOST_POINTS, before.get(line, 0) + 1) for line in lines}
        if points:
            self._points_by_origin[origin] = points
