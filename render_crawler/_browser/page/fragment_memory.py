"""What trying fragments showed on earlier pages, so that a site's dead anchors are not tried on every page."""

from collections import Counter
from dataclasses import dataclass, field

from render_crawler._urls.parts import origin_of, without_route
from render_crawler._urls.patterns import route_pattern

# A fragment that was no route on this many pages of a kind is not tried on others of that kind.
AGREEING_PAGES = 3
# A page's trials end after so many fragments in a row that were no routes.
PATIENCE = 30
# After so many in a row on one origin, its anchors are plainly just dead, and a page gets far fewer.
FAILURES_ON_AN_ORIGIN = 100
SHORT_PATIENCE = 2
# Loading a page once more is costly, so only this many such trials may fail on an origin.
FAILED_RELOADS = 5
# A document that showed this many of its routes on being loaded is trusted to show all.
ROUTES_SHOWN_ON_LOAD = 2
_REMEMBERED = 50_000


@dataclass
class _Origin:
    # With their documents.
    routes: set[str] = field(default_factory=set)
    # By the pattern of the document, and the fragment.
    failures: Counter[tuple[str, str]] = field(default_factory=Counter)
    failures_in_a_row: int = 0
    failed_reloads: set[str] = field(default_factory=set)
    # By document.
    routes_shown_on_load: Counter[str] = field(default_factory=Counter)


class FragmentMemory:
    def __init__(self) -> None:
        self._origins: dict[str, _Origin] = {}

    def of(self, page_url: str) -> "DocumentMemory":
        origin = self._origins.setdefault(origin_of(page_url), _Origin())
        return DocumentMemory(origin, without_route(page_url))


class DocumentMemory:
    """What is known that bears on one document."""

    def __init__(self, origin: _Origin, document_url: str) -> None:
        self._origin = origin
        self._url = document_url
        self._pattern = route_pattern(document_url)

    @property
    def patience(self) -> int:
        return PATIENCE if self._origin.failures_in_a_row < FAILURES_ON_AN_ORIGIN else SHORT_PATIENCE

    @property
    def shows_routes_on_load(self) -> bool:
        return self._origin.routes_shown_on_load[self._url] >= ROUTES_SHOWN_ON_LOAD

    def is_route(self, fragment: str) -> bool:
        return f"{self._url}#{fragment}" in self._origin.routes

    def is_dead(self, fragment: str) -> bool:
        return self._origin.failures[self._pattern, fragment] >= AGREEING_PAGES

    def may_reload_for(self, fragment: str) -> bool:
        failed = self._origin.failed_reloads
        return len(failed) < FAILED_RELOADS and fragment not in failed

    def note_route(self, fragment: str) -> None:
        self._origin.routes.add(f"{self._url}#{fragment}")
        self._origin.failures_in_a_row = 0

    def note_failure(self, fragment: str) -> None:
        self._origin.failures_in_a_row += 1
        if len(self._origin.failures) < _REMEMBERED:
            self._origin.failures[self._pattern, fragment] += 1

    def note_failed_reload(self, fragment: str) -> None:
        self._origin.failed_reloads.add(fragment)

    def note_route_shown_on_load(self) -> None:
        self._origin.routes_shown_on_load[self._url] += 1
