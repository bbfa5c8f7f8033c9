"""Which routes --click need not look into, because loading their addresses shows the same."""

from collections import Counter
from collections.abc import Collection

from render_crawler._urls.patterns import url_pattern

# So many routes of a kind must have shown, when loaded, all the links that a click on the way to them did.
AGREEING_ROUTES = 3
# The view of any other route is read from so many pages, since it may depend on where the click was.
READINGS_OF_A_ROUTE = 3
_REMEMBERED = 5_000


class ViewMemory:
    def __init__(self) -> None:
        # By the route's URL: the links that its view added.
        self._views: dict[str, frozenset[str]] = {}
        self._readings: Counter[str] = Counter()
        self._agreeing: Counter[str] = Counter()
        self._differing: set[str] = set()

    def is_worth_reading(self, route_url: str) -> bool:
        kind = url_pattern(route_url)
        loads_alike = self._agreeing[kind] >= AGREEING_ROUTES and kind not in self._differing
        return not loads_alike and self._readings[route_url] < READINGS_OF_A_ROUTE

    def note_view(self, route_url: str, link_urls: Collection[str]) -> None:
        if route_url in self._views or len(self._views) < _REMEMBERED:
            self._views[route_url] = frozenset(link_urls)
            self._readings[route_url] += 1

    def note_loaded_page(self, url: str, link_urls: Collection[str]) -> None:
        if url not in self._views:
            return
        if self._views[url].issubset(link_urls):
            self._agreeing[url_pattern(url)] += 1
        else:
            self._differing.add(url_pattern(url))
