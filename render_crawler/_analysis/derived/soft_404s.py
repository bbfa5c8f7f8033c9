"""Soft 404s: pages that answer as the site answered a made-up address (the probe), but without an error status."""

import re
from collections import defaultdict
from collections.abc import Iterator
from http import HTTPStatus

from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index, shown_facts
from render_crawler._analysis.derived.pattern_soft_404s import Soft404, missing_under_patterns
from render_crawler._analysis.derived.refused_requests import may_have_lost_its_text, may_lack_its_text
from render_crawler._analysis.derived.search_signals import robots_rules
from render_crawler._extract.hashing import digest
from render_crawler._model.enums import Outcome
from render_crawler._model.records import Page, Probe, moved_to
from render_crawler._policy.not_found import (
    NOT_FOUND_WORDS,
    PROBE_NAME,
    SHELL_WORDS,
    main_words_of,
    says_not_found,
    shows_not_found,
)
from render_crawler._policy.sign_in import is_sign_in_page
from render_crawler._urls.parts import folder_of, origin_of, path_of, without_route

# A slash at the end of a path, with or without a file such as index.html after it.
_FOLDER_ENDING = re.compile(r"/(index\.\w+)?$")
_EMPTY_VIEW_HASH = digest("")


@once_per_index
def soft_404s(index: CrawlIndex) -> dict[str, Soft404]:
    """By URL."""
    in_doubt = doubtful_soft_404s(index)
    return {url: soft_404 for url, soft_404 in _seemingly_missing(index).items() if url not in in_doubt}


@once_per_index
def doubtful_soft_404s(index: CrawlIndex) -> set[str]:
    """The URLs of the pages that may look missing only because robots.txt kept a request from the crawl."""
    pages = index.ok_pages.values()
    undrawn = {page.url for page in pages if may_lack_its_text(page, index) or may_have_lost_its_text(page, index)}
    return undrawn & _seemingly_missing(index).keys()


@once_per_index
def _seemingly_missing(index: CrawlIndex) -> dict[str, Soft404]:
    pages_by_origin: dict[str, list[Page]] = defaultdict(list)
    for page in index.pages.values():
        pages_by_origin[origin_of(page.url)].append(page)
    home_pages = _home_pages(index)
    found: dict[str, str] = {}
    for origin, probe in index.probes.paths.items():
        if origin in home_pages:
            found |= _missing_paths(probe, home_pages[origin], pages_by_origin[origin], index)
    for origin, probe in index.probes.routes.items():
        found |= _missing_routes(probe, pages_by_origin[origin], index)
    found = dict(_declared_missing(index)) | found
    return dict(missing_under_patterns(index)) | {url: Soft404(sign) for url, sign in found.items()}


@once_per_index
def real_pages(index: CrawlIndex) -> dict[int, Page]:
    """The `ok` pages without the soft 404s. These are what reports count, and what most checks look at."""
    missing_urls = soft_404s(index)
    if not missing_urls:
        return index.ok_pages
    # A report needs some page to speak of.
    return {node: page for node, page in index.ok_pages.items() if page.url not in missing_urls} or index.ok_pages


def _declared_missing(index: CrawlIndex) -> Iterator[tuple[str, str]]:
    """Google recommends that an app make its "not found" view `noindex`, and no probe is needed to see that."""
    for node, page in index.ok_pages.items():
        served, live = page.served, page.live
        if not served or not live or served.robots == live.robots or node in index.graph.seeds:
            continue
        is_hidden_by_script = "noindex" in robots_rules(live) - robots_rules(served)
        is_a_message = main_words_of(live) < NOT_FOUND_WORDS and says_not_found(
            live.title, live.h1, *page.audit.text_added
        )
        if is_hidden_by_script and is_a_message and page.status != HTTPStatus.NOT_FOUND:
            yield page.url, f"status {page.status}, but JavaScript says that it is not found"


def _missing_paths(probe: Probe, home: Page, pages: list[Page], index: CrawlIndex) -> dict[str, str]:
    behaviour = _NotFoundBehaviour(probe, home, index)
    found = {}
    for page in pages:
        if resemblance := behaviour.resemblance(page):
            found[page.url] = resemblance
    return found


def _missing_routes(probe: Probe, pages: list[Page], index: CrawlIndex) -> dict[str, str]:
    document_url = without_route(probe.url)
    document = index.page_at(document_url)
    default_view_hash = document.view_hash if document else None
    # An app that answers any route with nothing, or with its first view, gives no sign by which to tell.
    if probe.final_url or probe.view_hash in (None, _EMPTY_VIEW_HASH, default_view_hash):
        return {}
    found = {}
    for page in pages:
        is_good_route = page.outcome == Outcome.OK and page.url.startswith(f"{document_url}#")
        if is_good_route and page.view_hash == probe.view_hash:
            found[page.url] = "shows what a made-up hash route shows"
    return found


def _home_pages(index: CrawlIndex) -> dict[str, Page]:
    """By origin, its good page that comes first on the way in from the start URLs."""
    home_pages: dict[str, Page] = {}
    for page in index.nearest_ok_pages():
        home_pages.setdefault(origin_of(page.url), page)
    return home_pages


class _NotFoundBehaviour:
    """How one origin treats an address that does not exist."""

    def __init__(self, probe: Probe, home: Page, index: CrawlIndex) -> None:
        self._probe = probe
        self._home = home
        self._index = index
        probe_moved_to = moved_to(probe)
        # A site that asks everybody to sign in treats real and made-up addresses alike.
        self._asks_to_sign_in = is_sign_in_page(probe_moved_to, coming_from=probe.url) if probe_moved_to else False
        self._catch_all = self._catch_all_document(probe_moved_to)
        # An app may show its start page for any address. That page exists, under each of its spellings.
        start_urls = (home.url, home.final_url, folder_of(probe.url), f"{origin_of(probe.url)}/")
        self._start_documents = {_document_of(url) for url in start_urls if url}
        self._shows_start_page = self._looks_like_probe(home)

    def resemblance(self, page: Page) -> str | None:
        """How the page resembles a missing one, if it does."""
        document = _document_of(page.url)
        is_start_page = document in self._start_documents
        if document == self._catch_all or (is_start_page and self._shows_start_page):
            return None
        destination = moved_to(page)
        if destination and _document_of(destination) == self._catch_all and not is_start_page:
            return f"leads to {self._index.short_url(destination)}, as a made-up address does"
        reports_success = page.outcome == Outcome.OK and page.status != HTTPStatus.NOT_FOUND
        if not reports_success or not self._looks_like_probe(page):
            return None
        if self._shows_start_page:
            return f"status {page.status}, but shows the start page, as a made-up address does"
        return f"status {page.status}, but shows what a made-up address shows"

    def _catch_all_document(self, probe_moved_to: str | None) -> str | None:
        """Where unknown addresses are sent, unless that says nothing about them or is an honest error."""
        if probe_moved_to is None or self._asks_to_sign_in:
            return None
        document = _document_of(probe_moved_to)
        # The site only respelled the made-up address, such as by adding a slash or a language.
        if PROBE_NAME in document:
            return None
        page = self._index.page_at(probe_moved_to)
        if page and page.outcome == Outcome.HTTP_ERROR:
            return None
        return document

    def _looks_like_probe(self, page: Page) -> bool:
        probe = self._probe
        if probe.redirect_to or probe.live is None or self._asks_to_sign_in:
            return False
        # Where scripts crash on every page, a real page has still been served its own text.
        if page.audit.words_removed >= SHELL_WORDS and page.served and probe.served:
            if page.served.text_hash != probe.served.text_hash:
                return False
        facts = shown_facts(page)
        if page.view_hash == probe.view_hash == _EMPTY_VIEW_HASH:
            # A page of pictures has no main text either.
            return facts.title == probe.live.title and facts.text_hash == probe.live.text_hash
        # Before scripts, every page of an app looks like its missing ones.
        return page.live is not None and shows_not_found(page.view_hash, facts, probe, self._home.live)


def _document_of(url: str) -> str:
    """The document that an address names, whatever its parameters, route and index file."""
    return origin_of(url) + _FOLDER_ENDING.sub("", path_of(url))
