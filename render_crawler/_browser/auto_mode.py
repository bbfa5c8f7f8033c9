"""The loader's part in --mode auto: taking the shortcuts that the crawl allows, and reporting which would have done.

Which shortcuts to trust is decided in `_frontier/shortcut_trust.py`, from these reports.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus

from msgspec.structs import replace

from render_crawler._browser.cdp.protocol import ProtocolError
from render_crawler._browser.debug_log import log_page
from render_crawler._browser.page.app_sources import AppSources
from render_crawler._browser.page.load_comparison import (
    keeps_the_same_content,
    route_led_to_new_page,
    scripts_added_nothing,
    show_same_page,
)
from render_crawler._browser.page.moves import Move, Moves
from render_crawler._browser.page.page_dependencies import with_inherited_dependencies
from render_crawler._browser.page.reader import Loaded, PageReader, release_tab
from render_crawler._browser.page.rendered import Rendered
from render_crawler._browser.page.rewriting import window_settings
from render_crawler._browser.page.tab import RunningApp, StuckTabError, Tab
from render_crawler._browser.page.unreadable import UnreadablePageError
from render_crawler._http.document import Document
from render_crawler._model.loading import ANY_OTHER_FINGERPRINT, Job, Shortcut, Snapshot

logger = logging.getLogger(__name__)

_SHORTCUT_NAMES = {Shortcut.HTTP: "the served HTML", Shortcut.ROUTE: "the in-app navigation"}


def allowed_shortcut(job: Job, document: Document) -> Shortcut | None:
    if document.snapshot.status != HTTPStatus.OK:
        return None
    shortcut = job.shortcuts.get(document.snapshot.fingerprint) or job.shortcuts.get(ANY_OTHER_FINGERPRINT)
    # Markdown from the served HTML would have what a style sheet hides, and lack what a frame holds.
    return None if shortcut is Shortcut.HTTP and document.has_styles_or_frames else shortcut


class AutoMode:
    def __init__(self, reader: PageReader, *, clicks: bool) -> None:
        self._reader = reader
        self._clicks = clicks
        self._moves = Moves()

    async def render(
        self, tab: Tab, job: Job, document: Document, shortcut: Shortcut | None, deadline: float
    ) -> Loaded:
        """`shortcut` is ROUTE, CHECK or None. Leaves the tab ready for its next page."""
        routed = None
        app = tab.running_app
        if shortcut and self._moves.may_rewrite(job, document):
            tab.script.watch_leftovers()
        if shortcut and app and (move := await self._possible_move(tab, app, job, document, deadline)):
            routed = await self._route(tab, app, job, document, move, deadline)
            if move is Move.ROUTER and routed.rendered.reading and routed.rendered.reading.lacks_router:
                # That is no verdict on the shortcut, since the app's documents may yet be rewritten.
                self._moves.note_missing_router(app)
                log_page(logger, job.url, "loading in full, as the site has no router")
                routed = None
            elif shortcut is Shortcut.CHECK:
                log_page(logger, job.url, "loading in full, to check the %s", move.value)
            elif not routed.rendered.suspicion and route_led_to_new_page(routed.snapshot, app.snapshot):
                log_page(logger, job.url, "took a shortcut: %s", move.value)
                earlier = app.sources.without_data() if move is Move.REWRITE else app.sources
                routed = routed._replace(snapshot=with_inherited_dependencies(routed.snapshot, app.snapshot))
                return self._accept(tab, job, document, routed, earlier)
            else:
                log_page(logger, job.url, "loading in full, as %s gave an error or no new page", move.value)
        elif shortcut:
            log_page(logger, job.url, "loading in full, as its app is not running in a free tab with its state")
        if app:
            tab.finish_page()
        return await self._load_in_full(tab, job, document, routed.snapshot if routed else None, deadline)

    async def _possible_move(
        self, tab: Tab, app: RunningApp, job: Job, document: Document, deadline: float
    ) -> Move | None:
        async with _unless_stuck(job, deadline) as halfway, asyncio.timeout_at(halfway):
            return await self._moves.choose(tab, app, job, document)

    async def _route(
        self, tab: Tab, app: RunningApp, job: Job, document: Document, move: Move, deadline: float
    ) -> Loaded:
        if app.url == job.url:
            return Loaded(app.snapshot, Rendered(state=tab.state.current))
        async with _unless_stuck(job, deadline) as halfway:
            return await self._reader.load_by_route(tab, job, document, halfway, rewrites=move is Move.REWRITE)

    def _accept(self, tab: Tab, job: Job, document: Document, routed: Loaded, earlier: AppSources) -> Loaded:
        self._moves.note_moved_page(job, routed.rendered)
        self._keep_or_release(tab, job, document, routed, earlier.with_page(job.url, routed.snapshot))
        sources = earlier.for_routed_page(job.url, routed.snapshot)
        return Loaded(replace(routed.snapshot, sources=sources), routed.rendered)

    async def _load_in_full(
        self, tab: Tab, job: Job, document: Document, routed: Snapshot | None, deadline: float
    ) -> Loaded:
        full_load = await self._reader.load_in_full(tab, job, document, deadline)
        self._moves.note_full_load(job, document, full_load.rendered)
        agreed = _agreement(job, full_load, routed)
        full_load = Loaded(replace(full_load.snapshot, agreed=agreed), full_load.rendered)
        if agreed.get(Shortcut.HTTP) is False:
            self._keep_or_release(tab, job, document, full_load, AppSources.of_full_load(job.url, full_load.snapshot))
        else:
            release_tab(tab, full_load)
        return full_load

    def _keep_or_release(self, tab: Tab, job: Job, document: Document, loaded: Loaded, sources: AppSources) -> None:
        """Keeps the app running if a later page could be reached from it."""
        rendered = loaded.rendered
        is_as_it_was_read = not (self._clicks or rendered.explored.touched or rendered.cut_off)
        # An app remembers a failed request, and would not make it again for the page's next attempt.
        if not is_as_it_was_read or not rendered.reading or rendered.suspicion or rendered.passing_failures:
            release_tab(tab, loaded)
            return
        is_rewritable = rendered.reading.rewritable and not loaded.snapshot.js_errors
        settings = window_settings(document) if is_rewritable and not rendered.state.storage.databases else None
        tab.keep_app_running(RunningApp(job.url, loaded.snapshot, sources, settings))


@asynccontextmanager
async def _unless_stuck(job: Job, deadline: float) -> AsyncIterator[float]:
    """Gives the time by which a shortcut must be done. The other half is kept for a full load in another tab."""
    halfway = (asyncio.get_running_loop().time() + deadline) / 2
    try:
        yield halfway
    except (TimeoutError, ProtocolError, UnreadablePageError):
        log_page(logger, job.url, "the in-app navigation hung or broke the app")
        raise StuckTabError from None


def _agreement(job: Job, full_load: Loaded, routed: Snapshot | None) -> dict[Shortcut, bool]:
    """For each shortcut that can be judged: whether it gives the same as the full load."""
    snapshot = full_load.snapshot
    if snapshot.status != HTTPStatus.OK:
        return {}
    agreed = {Shortcut.HTTP: scripts_added_nothing(snapshot, full_load.rendered.reading, job.url)}
    if routed:
        # A shortcut that causes errors is never taken, so trying it would only cost time.
        causes_errors = bool(routed.js_errors) and not snapshot.js_errors
        agreed[Shortcut.ROUTE] = show_same_page(routed, snapshot) and not causes_errors
    if snapshot.source:
        agreed = {each: agrees and keeps_the_same_content(each, snapshot, routed) for each, agrees in agreed.items()}
    for shortcut, agrees in agreed.items():
        verdict = "agrees with" if agrees else "differs from"
        log_page(logger, job.url, "%s %s the full load", _SHORTCUT_NAMES[shortcut], verdict)
    return agreed
