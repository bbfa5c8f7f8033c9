"""Finds out which of a page's fragments are routes: those that name no element, and change its main content."""

import time
from collections.abc import Awaitable, Callable
from urllib.parse import unquote

from render_crawler._browser.page.fragment_calls import FragmentCalls, LooseFragment, View
from render_crawler._browser.page.fragment_memory import DocumentMemory
from render_crawler._browser.page.script_results import Reading
from render_crawler._browser.page.tab import Tab
from render_crawler._http.document import Document
from render_crawler._model.loading import Job
from render_crawler._policy.not_found import PROBE_NAME
from render_crawler._policy.unsafe_addresses import may_be_action, signs_out
from render_crawler._urls.parts import anchor_of, is_hash_route, without_route

# A page on which this many fragments proved to be routes is a wiki's index, and the rest are taken for routes too.
ROUTES_TO_PROVE = 40
# Fewer must do where each takes long to show.
ROUTES_TO_PROVE_IF_SLOW = 5
SLOW_SECONDS = 3.0
_MADE_UP = f"{PROBE_NAME}route"

# Shows the view of a fragment.
_Show = Callable[[str], Awaitable[View]]


class FragmentTrials:
    """Serves one page."""

    def __init__(self, tab: Tab, job: Job, document: Document, memory: DocumentMemory) -> None:
        self._tab = tab
        self._calls = FragmentCalls(tab.script)
        self._job = job
        self._document = document
        self._memory = memory
        self._document_url = without_route(job.url)
        self.touched = False
        # They hold even if `find_routes` is cancelled.
        self.routes: list[LooseFragment] = []

    async def read_own_route(self) -> Reading | None:
        """For a page that is a route. None if it is shown already; some apps only heed a fragment when it changes."""
        if self._memory.shows_routes_on_load:
            return None
        as_loaded = await self._begin()
        announced = await self._announce()
        # A view that changes each time is drawn at random, or added to the last.
        if announced.hash == as_loaded.hash or (await self._announce()).hash != announced.hash:
            self._memory.note_route_shown_on_load()
            return None
        return await self._calls.read_shown_view()

    async def find_routes(self, fragments: list[str]) -> None:
        own_fragment = anchor_of(self._job.url)
        open_questions = [f for f in dict.fromkeys(fragments) if f != own_fragment and not self._is_known_dead(f)]
        if not open_questions:
            return
        untried = []
        for loose in await self._calls.describe(open_questions):
            if self._memory.is_route(loose.fragment):
                self.routes.append(loose)
            elif self._is_safe_to_try(loose.fragment):
                untried.append(loose)
        if not untried:
            return
        failed = await self._try_in_place(untried)
        if not self.routes:
            await self._try_by_reloading([loose for loose in failed if loose.may_work_on_load])
        for loose in failed:
            if not self._memory.is_route(loose.fragment):
                self._memory.note_failure(loose.fragment)

    def _is_known_dead(self, fragment: str) -> bool:
        return self._memory.is_dead(fragment) and not self._memory.is_route(fragment)

    def _is_safe_to_try(self, fragment: str) -> bool:
        """Only a crawl that is signed in has secrets."""
        url = f"{self._document_url}#{fragment}"
        return not (self._job.secrets and (signs_out(url) or may_be_action(url)))

    async def _try_in_place(self, untried: list[LooseFragment]) -> list[LooseFragment]:
        """Changes the fragment of the running page. Returns those that were tried in vain."""
        first_view = previous_view = await self._begin()
        patience = self._memory.patience
        changed: dict[LooseFragment, View] = {}
        failed = []
        failures_in_a_row = 0
        is_index = False
        slow_from = time.monotonic() + SLOW_SECONDS
        remaining = iter(untried)
        for loose in remaining:
            view = await self._go_to(loose.fragment)
            if view.hash in (first_view.hash, previous_view.hash):
                failed.append(loose)
                failures_in_a_row += 1
            else:
                changed[loose] = view
                failures_in_a_row = 0
            previous_view = view
            is_index = len(changed) >= (ROUTES_TO_PROVE if time.monotonic() < slow_from else ROUTES_TO_PROVE_IF_SLOW)
            if is_index or failures_in_a_row >= patience:
                break
        routes = await self._without_fallbacks(changed, first_view, self._go_to)
        self._accept([*routes, *remaining] if is_index and routes else routes)
        return failed + [loose for loose in changed if loose not in routes]

    async def _try_by_reloading(self, failed: list[LooseFragment]) -> None:
        """For an app that reads its fragment only as it starts, or by a timer, which a trial in place has stopped."""
        first_view = None
        changed: dict[LooseFragment, View] = {}
        for loose in failed[:ROUTES_TO_PROVE]:
            if not self._memory.may_reload_for(loose.fragment):
                continue
            first_view = first_view or await self._load_with("")
            view = await self._load_with(loose.fragment)
            if view.hash == first_view.hash:
                self._memory.note_failed_reload(loose.fragment)
                continue
            if not changed and (await self._load_with("")).hash != first_view.hash:
                # The page differs on each load, so nothing can be learnt in this way.
                self._memory.note_failed_reload(loose.fragment)
                return
            changed[loose] = view
        if first_view:
            self._accept(await self._without_fallbacks(changed, first_view, self._load_with))

    async def _without_fallbacks(
        self, changed: dict[LooseFragment, View], first_view: View, show: _Show
    ) -> list[LooseFragment]:
        """A router answers a dead anchor with its home view, or with "not found" as it does a made-up fragment."""
        if not changed:
            return []
        home = await self._view_brought_by("", changed, show)
        if home is None and is_hash_route(self._job.url):
            home = await self._load_with("")
        not_found = await self._view_brought_by(_MADE_UP, changed, show)
        fallbacks = {home.hash} if home else set()
        # An app with a single other view may show it for any fragment. Its links must not be lost.
        if not_found and not_found.urls <= first_view.urls | (home or first_view).urls:
            fallbacks.add(not_found.hash)
            # That view may quote the fragment, and is no other view for quoting another.
            spellings = {spelling for loose in changed for spelling in (loose.fragment, unquote(loose.fragment))}
            fallbacks |= await self._calls.echoes(list(spellings))
        return [loose for loose, view in changed.items() if view.hash not in fallbacks]

    async def _view_brought_by(self, fragment: str, changed: dict[LooseFragment, View], show: _Show) -> View | None:
        """None if the router ignores the fragment, and leaves the view as it is."""
        before = await self._calls.shown_view()
        view = await show(fragment)
        if view.hash != before.hash:
            return view
        # The page may have shown this fragment's view already, so it is tried again from another one.
        other = next((loose for loose in changed if changed[loose].hash != view.hash), None)
        if other is None or (await show(other.fragment)).hash == view.hash:
            return None
        return view if (await show(fragment)).hash == view.hash else None

    def _accept(self, routes: list[LooseFragment]) -> None:
        for loose in routes:
            self._memory.note_route(loose.fragment)
        self.routes += routes

    async def _begin(self) -> View:
        self.touched = True
        self._tab.page_load.clicking = True
        return await self._calls.begin_trials()

    async def _announce(self) -> View:
        await self._tab.until_ready(self._calls.announce())
        return await self._calls.shown_view()

    async def _go_to(self, fragment: str) -> View:
        await self._tab.until_ready(self._calls.go_to(fragment))
        return await self._calls.shown_view()

    async def _load_with(self, fragment: str) -> View:
        """The server is not asked again, since we hold the document."""
        self._tab.finish_page()
        await self._tab.reload(self._job, self._document, f"{self._document_url}#{fragment}", may_reload=False)
        return await self._begin()
