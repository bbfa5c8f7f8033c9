"""Pages that answer as the site answered a made-up address, but without an error status."""

import re
from collections import defaultdict

from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.results import Finding
from render_crawler._extract.markup import digest
from render_crawler._model.records import Page, Probe
from render_crawler._policy.not_found import PROBE_NAME, shows_not_found
from render_crawler._urls.parts import folder_of, origin_of, path_of, without_route

_INDEX_FILE = re.compile(r"/(index\.\w+)?$")
_SIGN_IN = re.compile(r"\b(log|sign)[-_]?(in|on)\b|\b(auth|authorize|sso)\b", re.I)
_EMPTY_VIEW = digest("")


def find_soft_404s(survey: CrawlIndex) -> list[Finding]:
    by_origin: dict[str, dict[int, Page]] = defaultdict(dict)
    for node, page in survey.pages.items():
        by_origin[origin_of(page.url)][node] = page
    details: dict[int, str] = {}
    for origin, probe in survey.probes.items():
        pages = by_origin[origin]
        if home := _home(pages, survey):
            missing = _MissingPage(probe, home, survey)
            details |= {node: detail for node, page in pages.items() if (detail := missing.likeness(page))}
    for origin, probe in survey.route_probes.items():
        dead = _dead_routes(probe, by_origin[origin], survey)
        details |= dict.fromkeys(dead, "shows what a made-up hash route shows")
    sources: dict[int, list[str]] = defaultdict(list)
    for source, target, _ in survey.graph.links_into(details):
        if source not in details:
            sources[target].append(survey.graph.urls[source])
    return [
        Finding("soft_404", survey.graph.urls[node], detail, tuple(sources[node])) for node, detail in details.items()
    ]


def _dead_routes(probe: Probe, pages: dict[int, Page], survey: CrawlIndex) -> list[int]:
    document = without_route(probe.url)
    default = survey.page_at(document)
    # An app that answers any route with nothing, or with its first view, gives no sign by which to tell.
    if probe.final_url or probe.view_hash in (None, _EMPTY_VIEW, default and default.view_hash):
        return []
    routes = ((node, page) for node, page in pages.items() if page.url.startswith(f"{document}#"))
    return [node for node, page in routes if page.outcome == "ok" and page.view_hash == probe.view_hash]


def _home(pages: dict[int, Page], survey: CrawlIndex) -> Page | None:
    """The good page that comes first on the way in from the start URLs."""
    nearest = (pages[node] for node in survey.reach.by_any_means.order if node in pages)
    return next((page for page in nearest if page.outcome == "ok"), None)


class _MissingPage:
    """How one origin treats an address that does not exist."""

    def __init__(self, probe: Probe, home: Page, survey: CrawlIndex) -> None:
        self._probe, self._home, self._survey = probe, home, survey
        self._destination = self._catch_all(probe.redirect_to or probe.final_url)
        # An app may show its start page for any address. That page exists, under each of its spellings.
        starts = (home.url, home.final_url, folder_of(probe.url), f"{origin_of(probe.url)}/")
        self._start_places = {_place(url) for url in starts if url}
        self._shows_start_page = self._looks_missing(home)

    def likeness(self, page: Page) -> str | None:
        """How the page resembles a missing one, if it does."""
        place, moved_to = _place(page.url), page.redirect_to or page.final_url
        is_start = place in self._start_places
        if place == self._destination or (is_start and self._shows_start_page):
            return None
        if moved_to and _place(moved_to) == self._destination and not is_start:
            return f"leads to {self._survey.short(moved_to)}, as a made-up address does"
        if page.outcome == "ok" and page.status != 404 and self._looks_missing(page):
            if self._shows_start_page:
                return f"status {page.status}, but shows the start page, as a made-up address does"
            return f"status {page.status}, but shows what a made-up address shows"
        return None

    def _catch_all(self, target: str | None) -> str | None:
        """Where unknown addresses are sent, unless that says nothing about them or is an honest error."""
        if target is None or PROBE_NAME in _place(target) or _SIGN_IN.search(path_of(target)):
            return None
        page = self._survey.page_at(target)
        return None if page and page.outcome == "http_error" else _place(target)

    def _looks_missing(self, page: Page) -> bool:
        probe, facts = self._probe, shown_facts(page)
        if probe.redirect_to or probe.live is None or (probe.final_url and _SIGN_IN.search(path_of(probe.final_url))):
            return False
        if page.view_hash == probe.view_hash == _EMPTY_VIEW:
            # A page of pictures has no main text either.
            return (facts.title, facts.text_hash) == (probe.live.title, probe.live.text_hash)
        # Before scripts, every page of an app looks like its missing ones.
        return page.live is not None and shows_not_found(page.view_hash, facts, probe, self._home.live)


def _place(url: str) -> str:
    """The document that an address names, whatever its parameters, route and index file."""
    return origin_of(url) + _INDEX_FILE.sub("", path_of(url))
