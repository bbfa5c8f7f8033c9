"""One browser tab, reused from page to page."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

from render_crawler._browser.cdp.context import Context
from render_crawler._browser.cdp.protocol import Json, ProtocolError
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.exchanges.recorder import ExchangeRecorder
from render_crawler._browser.network.dns_cache import DnsCache
from render_crawler._browser.network.interceptor import Interceptor
from render_crawler._browser.network.known_sources import KnownSources
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.network.unanswered_requests import UnansweredRequests
from render_crawler._browser.observers.tab_observers import TabObservers
from render_crawler._browser.ordering.response_order import ResponseOrder
from render_crawler._browser.ordering.rules import OrderingRules
from render_crawler._browser.page.app_sources import AppSources
from render_crawler._browser.page.rewriting import WindowSettings, page_to_write
from render_crawler._browser.page.script_calls import ScriptCalls
from render_crawler._browser.page.script_results import Idle, ScriptRedirect
from render_crawler._browser.page.tab_setup import set_up_tab
from render_crawler._browser.replay.playback import Playback
from render_crawler._browser.state.tab_state import TabState
from render_crawler._http.document import Document
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.navigation_headers import referrer_for
from render_crawler._model.loading import Job, Snapshot
from render_crawler._model.settings import Settings
from render_crawler._urls.parts import origin_of

# A renderer's memory creeps up from page to page, while a new one must compile every script again.
USES_PER_TAB = 200
# A used tab that takes longer to show a document that we hand it is held up by its previous page.
_STUCK_SECONDS = 4.0
# It is never requested from the server.
_BLANK_PATH = "/render-crawl-blank-page"


class StuckTabError(Exception):
    """The tab's previous page keeps it from showing the next one."""


@dataclass(frozen=True)
class SharedTabState:
    """What all tabs of one browser share."""

    settings: Settings
    plain: bool
    page_script: str
    fetcher: Fetcher
    dns_cache: DnsCache
    unanswered: UnansweredRequests
    known_sources: KnownSources


class AppId(NamedTuple):
    """Pages of one origin that load the same scripts belong to one app."""

    origin: str
    fingerprint: str


class RunningApp(NamedTuple):
    """An app that --mode auto has left running in a tab, and the page that it shows."""

    url: str
    snapshot: Snapshot
    sources: AppSources
    # Set if it has no router, and the next document can be written into its window.
    window_settings: WindowSettings | None

    @property
    def id(self) -> AppId:
        return AppId(origin_of(self.url), self.snapshot.fingerprint)


class Tab:
    """Takes a tab to a page, and waits until that is ready. It has a browser context to itself."""

    def __init__(self, context: Context, session: TabSession, shared: SharedTabState) -> None:
        self.session = session
        self.user_scripts = shared.settings.user_scripts
        self.script = ScriptCalls(session)
        self.observers = TabObservers(
            session, shared.settings, shared.unanswered, shared.known_sources, shared.fetcher.browser_trust
        )
        self.state = TabState(context, session, self.script, self.observers.response_cookies)
        options = shared.settings.options
        self.exchanges = ExchangeRecorder(session, options) if options.exchanges_kept_by else None
        self.running_app: RunningApp | None = None
        self.origins_shown: set[str] = set()
        self._context = context
        self._interceptor = Interceptor(
            session,
            shared.settings,
            shared.fetcher,
            shared.dns_cache,
            self.observers,
            self.exchanges,
            plain=shared.plain,
        )
        self._unanswered = shared.unanswered
        self._folder_server = shared.settings.folder_server
        self._plain = shared.plain
        self._page_load: PageLoad | None = None
        self._uses = 0
        # Service workers are not passed on, so a plain tab serves one page.
        self._retired = shared.plain
        # Set once the renderer itself has taken up a new document, or never will.
        self._committed = asyncio.Event()
        session.on("Page.frameNavigated", self._on_frame_navigated)
        session.on_gone(self._committed.set)

    @classmethod
    async def create(cls, context: Context, shared: SharedTabState) -> Self:
        try:
            tab = cls(context, await context.open_tab(), shared)
            await set_up_tab(tab.session, shared.settings, shared.page_script, plain=shared.plain)
        except BaseException:
            context.close()
            raise
        return tab

    @property
    def page_load(self) -> PageLoad:
        assert self._page_load is not None
        return self._page_load

    @property
    def app_id(self) -> AppId | None:
        return self.running_app.id if self.running_app else None

    @property
    def reusable(self) -> bool:
        return not self._retired and self._uses < USES_PER_TAB

    def shows(self, job: Job) -> bool:
        """True once the job's page has replaced the previous one."""
        if self._page_load is None or self._page_load.job is not job:
            return False
        return self._page_load.undelivered_document is None and self._committed.is_set()

    async def load(self, job: Job, document: Document) -> ScriptRedirect | None:
        """Shows the document, and waits until the page is ready or wants to leave."""
        if job.prerender:
            self.script.seed_random(job.prerender.random_seed)
            self.script.set_clock_stopped(job.prerender.in_fixed_order and not self._plain)
        try:
            async with asyncio.timeout(_STUCK_SECONDS if self._uses else None):
                await self._give_state(job)
                await self._show(PageLoad(job, job.url, document))
        except TimeoutError:
            raise StuckTabError from None
        return await self._begin(may_reload=True)

    async def reload(self, job: Job, document: Document, url: str, *, may_reload: bool) -> ScriptRedirect | None:
        """Like `load`, to undo what has been done to the page. `may_reload` lets the page ask to be reloaded."""
        self.state.distrust()
        await self._give_state(job)
        await self._show(PageLoad(job, url, document, is_reload=True))
        return await self._begin(may_reload=may_reload)

    async def let_page_reload(self, job: Job, document: Document, url: str, *, again: bool) -> ScriptRedirect | None:
        """Like `reload`, but the page keeps what it has stored. With `again` it may ask once more."""
        await self.state.keep_for_next_document()
        await self._show(PageLoad(job, url, document, is_reload=True))
        return await self._begin(may_reload=again)

    async def go_to_route(self, job: Job) -> ScriptRedirect | None:
        """Like `load`, but by an in-app navigation of the running app."""
        await self._start_page_in_same_window(job)
        return await self.until_ready(self.script.go_to_route(job.url))

    async def rewrite(self, job: Job, document: Document) -> ScriptRedirect | None:
        """Like `load`, but by writing the document into the window of the previous page."""
        await self._start_page_in_same_window(job)
        return await self.until_ready(self.script.rewrite_document(page_to_write(job, document)))

    async def has_lexical_globals(self) -> bool:
        """What a script declares with `let`, `const` or `class` cannot be removed, nor even seen by another."""
        return bool((await self.session.send("Runtime.globalLexicalScopeNames"))["names"])

    async def until_ready(self, script_call: Awaitable[Idle]) -> ScriptRedirect | None:
        """Makes the call, and waits until nothing inside or outside the page could add a link.

        The page script knows of data requests and timers, and `PendingLoads` of scripts, styles and frames. The page is
        ready when both are idle at the same time.
        """
        pending_loads = self.observers.pending_loads
        while True:
            events_before_call = pending_loads.event_count
            idle = await script_call
            if idle.redirect:
                return idle.redirect
            if self.page_load.attempted_navigation:
                return ScriptRedirect(self.page_load.attempted_navigation)
            # Events and answers arrive in order, so a load that began before the answer has been counted.
            if pending_loads.busy or pending_loads.event_count != events_before_call:
                await pending_loads.until_idle()
                script_call = self.script.settle()
            elif idle.has_timers:
                script_call = self.script.fast_forward()
            else:
                return None

    def keep_app_running(self, app: RunningApp) -> None:
        """Leaves the page as it is, to be moved to another route."""
        self.script.hide_tab()
        self._interceptor.log_stub_counts()
        self.running_app = app

    def finish_page(self) -> None:
        """Stops the page, so that nothing of it runs on or is left for the tab's next page."""
        self.script.hide_tab()
        self.running_app = None
        self._stop_page()
        self.script.finish()

    def use_playback(self, playback: Playback) -> None:
        """The tab serves no further page, whose requests its cache would keep from being recorded or from failing."""
        self._interceptor.use_playback(playback)
        self.retire()

    def retire(self) -> None:
        """Has the pool close the tab when it is given back."""
        self._retired = True

    def close(self) -> None:
        self._stop_page()
        self._context.close()

    async def _give_state(self, job: Job) -> None:
        origin = origin_of(job.url)
        await self.state.prepare(origin, job.state, partial(self._show_blank_page, origin))

    async def _start_page_in_same_window(self, job: Job) -> None:
        self._uses += 1
        await self.state.give_to_running_page(job.state)
        self._start_page(PageLoad(job, job.url, undelivered_document=None))

    async def _show_blank_page(self, origin: str) -> None:
        self._stop_page()
        self._interceptor.answer_next_navigation_with_blank_page()
        await self._navigate(origin + _BLANK_PATH)

    async def _show(self, page_load: PageLoad) -> None:
        was_used = self._uses > 0
        self._uses += 1
        self.origins_shown.add(origin_of(page_load.url))
        self.running_app = None
        if was_used and "#" in page_load.url:
            # Or else the browser would only move the old document to the new fragment.
            await self._navigate("about:blank")
        self._start_page(page_load)
        await self._navigate(page_load.url, referrer_for(page_load.url, page_load.job.referrer))
        # A service worker may have answered without asking for it.
        page_load.undelivered_document = None

    async def _begin(self, *, may_reload: bool) -> ScriptRedirect | None:
        return await self.until_ready(self.script.begin(self._unanswered.endless_keys(), may_reload=may_reload))

    async def _navigate(self, url: str, referrer: str | None = None) -> None:
        self._committed.clear()
        params = {"url": url}
        if referrer:
            params |= {"referrer": referrer, "referrerPolicy": "strictOriginWhenCrossOrigin"}
        navigation = await self.session.send("Page.navigate", params)
        if error := navigation.get("errorText"):
            raise ProtocolError(f"the browser would not show it ({error})")
        await self._committed.wait()

    def _on_frame_navigated(self, event: Json) -> None:
        is_main_frame = "parentId" not in event["frame"]
        if is_main_frame:
            self._committed.set()

    def _start_page(self, page_load: PageLoad) -> None:
        # The page of a running app has not been stopped yet.
        self._stop_page()
        self._page_load = page_load
        page_load.response_order = self._response_order_for(page_load.job)
        self._interceptor.start(page_load)
        self.observers.start(page_load)
        if self.exchanges:
            self.exchanges.start(page_load)

    def _response_order_for(self, job: Job) -> ResponseOrder | None:
        if self._folder_server is None or job.prerender is None or not job.prerender.in_fixed_order:
            return None
        return ResponseOrder(self.session, OrderingRules(self._folder_server), self.script.call_meanwhile)

    def _stop_page(self) -> None:
        order = self._page_load.response_order if self._page_load else None
        self._page_load = None
        self._interceptor.stop()
        self.observers.stop()
        if order:
            order.stop()
