"""Tells what a site writes on nearly every page, such as a visit counter, from a choice, such as a language.

A running app keeps a choice in its memory too, where it cannot be undone. So --mode auto does not move such an app to
a page that should not have that choice.
"""

from collections import Counter

from render_crawler._model.visitor_state import VisitorState

_LEAST_PAGES = 3
_REMEMBERED = 2000


class RoutineWrites:
    def __init__(self) -> None:
        self._pages = 0
        # By the name of a cookie, an item or a database.
        self._pages_that_wrote: Counter[str] = Counter()

    def note(self, before: VisitorState, after: VisitorState) -> None:
        self._pages += 1
        for name in _differing_names(before, after):
            if name in self._pages_that_wrote or len(self._pages_that_wrote) < _REMEMBERED:
                self._pages_that_wrote[name] += 1

    def explain(self, one: VisitorState, other: VisitorState) -> bool:
        """True if the two differ only in what at least half of all pages write."""
        least_pages = max(_LEAST_PAGES, self._pages / 2)
        return all(self._pages_that_wrote[name] >= least_pages for name in _differing_names(one, other))


def _differing_names(one: VisitorState, other: VisitorState) -> set[str]:
    return {name for name, _value in _names_and_values(one) ^ _names_and_values(other)}


def _names_and_values(state: VisitorState) -> set[tuple[str, str]]:
    storage = state.storage
    cookies = [(cookie.name, cookie.value) for cookie in state.cookies]
    return {*cookies, *storage.local.items(), *storage.session.items(), *storage.databases.items()}
