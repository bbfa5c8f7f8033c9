"""Decides, from the crawl of the build, which routes get a file and why the others get none."""

from dataclasses import dataclass, field
from enum import Enum, auto

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.page_text import has_no_text, is_text_served
from render_crawler._analysis.derived.soft_404s import soft_404s
from render_crawler._engine.prerender.crashed_views import crashed_views
from render_crawler._engine.prerender.error_views import says_it_is_missing
from render_crawler._engine.prerender.file_names import NOT_FOUND_NAME, FileNames
from render_crawler._engine.prerender.first_visits import FirstVisits
from render_crawler._engine.prerender.unfit_pages import why_unfit
from render_crawler._model.enums import Outcome
from render_crawler._model.loading import Snapshot
from render_crawler._model.records import Page, moved_to
from render_crawler._urls.parts import origin_of, path_of, target_of

_NO_NAME = "no file can have its name"


class RouteKind(Enum):
    PAGE = auto()
    REDIRECT = auto()
    NOT_FOUND_VIEW = auto()


@dataclass(frozen=True)
class Route:
    kind: RouteKind
    url: str
    # As it was in the build.
    before: Page | Snapshot
    file_name: str
    # The other addresses that a host answers with the same file, such as those with a query.
    sharers: list[Page] = field(default_factory=list)


class Plan:
    """Its lists hold URLs, and are in the same order in every run."""

    def __init__(self, index: CrawlIndex, names: FileNames, visits: FirstVisits) -> None:
        self._index = index
        self._names = names
        self._visits = visits
        # A host answers it with 404.html.
        self.not_found_url = index.start_url + NOT_FOUND_NAME.removesuffix(".html")
        # By file name.
        self.routes: dict[str, Route] = {}
        # With the reason for each.
        self.failed: dict[str, str] = {}
        self.without_file_name: list[str] = []
        self.not_found: list[str] = []
        # True if the build answers some route with its shell.
        self.has_fallback_routes = False
        self._good_pages: list[Page] = []
        self._crashes = crashed_views(list(index.ok_pages.values()), visits.view_of)
        for page in sorted(index.pages.values(), key=_order):
            self._place(page)
        for page in self._good_pages:
            route = self.routes.get(names.answering(page.url, self.routes) or "")
            if route and route.url != page.url:
                route.sharers.append(page)

    def _place(self, page: Page) -> None:
        is_sent_on = self._index.graph.nodes[page.url] in self._index.redirected_by_script
        own_file = self._names.answering(page.url)
        # Our server shows nothing at a path with a hidden part, such as `..`.
        if page.outcome == Outcome.HTTP_ERROR and not own_file and self._names.new_name(page.url) is None:
            self.failed[page.url] = _NO_NAME
        if page.outcome not in (Outcome.OK, Outcome.FAILED) and not is_sent_on:
            return
        view = self._visits.view_of(page.url)
        if page.outcome == Outcome.OK and view is None and own_file:
            return
        # Without scripts, the shell is the home page, whatever was asked for.
        is_only_fallback = page.outcome == Outcome.OK and view is None
        is_not_found_view = not own_file and (says_it_is_missing(page, view) or page.url == self.not_found_url)
        if is_only_fallback or is_not_found_view or page.url in soft_404s(self._index):
            self.not_found.append(page.url)
            return
        self.has_fallback_routes |= not own_file
        reason = why_unfit(page, view, self._crashes.get(page.url))
        if reason is None:
            self._good_pages.append(page)
        if target_of(page.url) != path_of(page.url):
            self.without_file_name.append(page.url)
        elif reason and page.url == self._index.start_url and has_no_text(page):
            # Scripts change nothing in it, but that does not make it a finished page.
            self.failed[page.url] = reason
        elif own_file and page.outcome == Outcome.OK and not self._is_changed_by_scripts(page):
            return
        elif reason := reason or self._give_file(page, own_file):
            self.failed[page.url] = reason

    def _is_changed_by_scripts(self, page: Page) -> bool:
        """In what a crawler reads. A page that the build has finished is left as it is."""
        served, live = page.served, page.live
        node = self._index.graph.nodes[page.url]
        if served is None or live is None or _leaves_its_path(page) or not is_text_served(page, self._index):
            return True
        if page.audit.text_added or page.audit.preview_changes or node in self._index.structured_data_differs:
            return True
        tags = ("title", "description", "canonical", "robots", "hreflang")
        return self._index.links[node].js_only > 0 or any(getattr(served, tag) != getattr(live, tag) for tag in tags)

    def _give_file(self, page: Page, own_file: str | None) -> str | None:
        """Returns the reason if it cannot have one."""
        name = own_file or self._names.new_name(page.url)
        if name is None:
            return _NO_NAME
        if earlier := self.routes.get(name):
            is_the_same = earlier.before.view_hash == page.view_hash
            return None if is_the_same else f"its file would be that of {self._index.short_url(earlier.url)}"
        if not own_file and (other := self._names.claim(name, self._index.short_url(page.url))):
            return f"its file would clash with {other}, at least on a disk that ignores case"
        kind = RouteKind.REDIRECT if _leaves_its_path(page) else RouteKind.PAGE
        self.routes[name] = Route(kind, page.url, page, name)
        return None


def _order(page: Page) -> tuple[str, str]:
    """Pages of one kind stand together. Of two that differ in case, the one in lower case comes first."""
    return page.url.lower(), page.url.swapcase()


def _leaves_its_path(page: Page) -> bool:
    """An app that only adds a slash, a query or a hash still shows the page that was asked for."""
    target = moved_to(page)
    if target is None:
        return False
    stays = origin_of(target) == origin_of(page.url) and path_of(target).rstrip("/") == path_of(page.url).rstrip("/")
    return page.redirect_to is not None or not stays
