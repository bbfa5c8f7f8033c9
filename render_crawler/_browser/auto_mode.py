"""The loader's part in --mode auto: taking the shortcuts that the crawl allows, and reporting which would have done.

Which shortcuts to trust is decided in `_frontier/shortcut_trust.py`, from these reports.
"""

import asyncio
import logging
from http import HTTPStatus

from msgspec.structs import replace

from render_crawler._browser.cdp.protocol import ProtocolError
from render_crawler._browser.debug_log import log_page
from render_crawler._browser.page.app_sources import AppSources
from render_crawler._browser.page.load_comparison import route_led_to_new_page, scripts_added_nothing, show_same_page
from render_crawler._browser.page.reader import Loaded, PageReader, release_tab
from render_crawler._browser.page.rendering import Rendered
from render_crawler._browser.page.tab import AppId, RunningApp, StuckTabError, Tab
from render_crawler._browser.page.unreadable import UnreadablePageError
from render_crawler._browser.state.routine_writes import RoutineWrites
from render_crawler._http.document import Document
from render_crawler._model.loading import ANY_OTHER_FINGERPRINT, Job, Shortcut, Snapshot
from render_crawler._urls.parts import origin_of

logger = logging.getLogger(__name__)

_SHORTCUT_NAMES = {Shortcut.HTTP: "the served HTML", Shortcut.ROUTE: "the in-app navigation"}


def allowed_shortcut(job: Job, document: Document) -> Shortcut | None:
    if document.snapshot.status != HTTPStatus.OK:
        return None
    return job.shortcuts.get(document.snapshot.fingerprint) or job.shortcuts.get(ANY_OTHER_FINGERPRINT)


def app_id_of(job: Job, document: Document) -> AppId:
    return AppId(origin_of(job.url), document.snapshot.fingerprint)


class AutoMode:
    def __init__(self, reader: PageReader, *, clicks: bool) -> None:
        self._reader = reader
        self._clicks = clicks
        self._routine_writes = RoutineWrites()

    async def render(
        self, tab: Tab, job: Job, document: Document, shortcut: Shortcut | None, deadline: float
    ) -> Loaded:
        """`shortcut` is ROUTE, CHECK or None. Leaves the tab ready for its next page."""
        routed = None
        app = tab.running_app
        if shortcut and app and self._can_route(tab, app, job, document):
            routed = await self._route(tab, app, job, document, deadline)
            if shortcut is Shortcut.CHECK:
                log_page(logger, job.url, "loading in full, to check the in-app navigation")
            elif not routed.rendered.suspicion and route_led_to_new_page(routed.snapshot, app.snapshot):
                log_page(logger, job.url, "took a shortcut: in-app navigation")
                self._routine_writes.note(job.state, routed.rendered.state)
                self._keep_or_release(tab, job, routed, app.sources.with_page(job.url, routed.snapshot))
                sources = app.sources.for_routed_page(job.url, routed.snapshot)
                return Loaded(replace(routed.snapshot, sources=sources), routed.rendered)
            else:
                log_page(logger, job.url, "loading in full, as in-app navigation gave an error or no new page")
            tab.finish_page()
        elif shortcut:
            log_page(logger, job.url, "loading in full, as its app is not running in a free tab with its state")

        full_load = await self._reader.load_in_full(tab, job, document, deadline)
        self._routine_writes.note(job.state, full_load.rendered.state)
        agreed = _agreement(job, full_load, routed.snapshot if routed else None)
        full_load = Loaded(replace(full_load.snapshot, agreed=agreed), full_load.rendered)
        if agreed.get(Shortcut.HTTP) is False:
            self._keep_or_release(tab, job, full_load, AppSources.of_full_load(job.url, full_load.snapshot))
        else:
            release_tab(tab, full_load)
        return full_load

    def _can_route(self, tab: Tab, app: RunningApp, job: Job, document: Document) -> bool:
        if app.id != app_id_of(job, document):
            return False
        return app.url == job.url or self._routine_writes.explain(tab.state.current, job.state)

    async def _route(self, tab: Tab, app: RunningApp, job: Job, document: Document, deadline: float) -> Loaded:
        if app.url == job.url:
            return Loaded(app.snapshot, Rendered(state=tab.state.current))
        # Half of the time is kept for a full load.
        halfway = (asyncio.get_running_loop().time() + deadline) / 2
        try:
            return await self._reader.load_by_route(tab, job, document, halfway)
        except (TimeoutError, ProtocolError, UnreadablePageError):
            log_page(logger, job.url, "the in-app navigation hung or broke the app")
            raise StuckTabError from None

    def _keep_or_release(self, tab: Tab, job: Job, loaded: Loaded, sources: AppSources) -> None:
        """Keeps the app running if a later page could be reached from it."""
        rendered = loaded.rendered
        is_as_it_was_read = not (self._clicks or rendered.explored.touched or rendered.cut_off)
        # An app remembers a failed request, and would not make it again for the page's next attempt.
        if is_as_it_was_read and rendered.reading and not rendered.suspicion and not rendered.passing_failures:
            tab.keep_app_running(RunningApp(job.url, loaded.snapshot, sources))
        else:
            release_tab(tab, loaded)


def _agreement(job: Job, full_load: Loaded, routed: Snapshot | None) -> dict[Shortcut, bool]:
    """For each shortcut that can be judged: whether it gives the same as the full load."""
    snapshot = full_load.snapshot
    if snapshot.status != HTTPStatus.OK:
        return {}
    agreed = {Shortcut.HTTP: scripts_added_nothing(snapshot, full_load.rendered.reading, job.url)}
    if routed:
        agreed[Shortcut.ROUTE] = show_same_page(routed, snapshot)
    for shortcut, agrees in agreed.items():
        verdict = "agrees with" if agrees else "differs from"
        log_page(logger, job.url, "%s %s the full load", _SHORTCUT_NAMES[shortcut], verdict)
    return agreed
