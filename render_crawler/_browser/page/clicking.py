"""Explores a page's controls for --click, depth-first and within bounds."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from render_crawler._browser.page.click_calls import ClickCalls, Control
from render_crawler._browser.page.control_memory import ControlMemory
from render_crawler._browser.page.live_forms import LiveForms
from render_crawler._browser.page.live_link import LiveLink
from render_crawler._browser.page.script_results import Reading
from render_crawler._browser.page.tab import Tab
from render_crawler._browser.page.view_memory import ViewMemory
from render_crawler._extract.forms import says_it_changes
from render_crawler._http.document import Document
from render_crawler._model.enums import Via
from render_crawler._model.loading import Job
from render_crawler._policy.unsafe_actions import is_dangerous_control
from render_crawler._urls.parts import origin_of
from render_crawler._urls.patterns import url_pattern

CLICKS_PER_PAGE = 300
REPEATS_PER_CONTROL = 50
NESTING = 5
RELOADS_PER_PAGE = 25
VIEWS_PER_PAGE = 20
# The controls inside a view are worked only in the first few views of a kind, such as `/product/*`.
EXPLORED_VIEWS_OF_A_KIND = 3


@dataclass
class ClickMemory:
    """What clicking has shown on the crawl's earlier pages."""

    controls: ControlMemory = field(default_factory=ControlMemory)
    views: ViewMemory = field(default_factory=ViewMemory)


class _WayToRoute(NamedTuple):
    url: str
    control: Control
    openers: list[Control]


class Clicker:
    """Explores one page. A control's openers are the controls that had to be worked to reveal it, outermost first."""

    def __init__(
        self,
        tab: Tab,
        job: Job,
        document: Document,
        reading: Reading,
        memory: ClickMemory,
        forms: LiveForms | None,
        route_fragments: Collection[str],
    ) -> None:
        """`forms` is None without --forms. Links to `route_fragments` are pages of their own, and are not clicked."""
        self._tab = tab
        self._calls = ClickCalls(tab.script)
        self._job = job
        self._document = document
        self._memory = memory.controls
        self._views = memory.views
        self._forms = forms
        self._route_fragments = route_fragments
        self._urls_before_clicking = {link.url for link in reading.links}
        # The controls that the page has at present, by key.
        self._present: dict[str, Control] = {}
        self._seen_keys: set[str] = set()
        self._ways_to_routes: list[_WayToRoute] = []
        # Of the controls that are let take the app to another route.
        self._followed_keys: set[str] = set()
        self._reload_count = 0
        self._stuck_in_another_view = False
        self.click_count = 0
        # The links that clicking has added, by URL. They hold even if `explore` is cancelled.
        self.found: dict[str, LiveLink] = {}

    async def explore(self, *, reload_first: bool) -> None:
        self._views.note_loaded_page(self._job.url, self._urls_before_clicking)
        if reload_first:
            await self._reload()
        else:
            await self._find_controls()
        await self._explore_own_view()
        await self._read_other_views()

    async def _explore_own_view(self) -> None:
        origin = origin_of(self._job.url)
        # The page's own controls go first, in case the bounds end the exploring.
        for control in sorted(self._take_new_controls(), key=lambda control: control.in_boilerplate):
            remembered = self._memory.recall(origin, control)
            if remembered is not None:
                self.found |= {url: link for url, link in remembered.items() if url not in self._urls_before_clicking}
                continue
            found_before = len(self.found)
            await self._explore_control(control, openers=[])
            if self._may_click():
                revealed_links = dict(islice(self.found.items(), found_before, None))
                self._memory.note(origin, control, revealed_links)

    async def _read_other_views(self) -> None:
        """A route's address may load something else, or nothing. Then only a click shows its view."""
        views_read: Counter[str] = Counter()
        done = {self._job.url}
        # The list grows while the loop runs.
        for url, control, openers in self._ways_to_routes:
            if views_read.total() >= VIEWS_PER_PAGE or not self._may_click():
                return
            if url in done or not self._views.is_worth_reading(url):
                continue
            await self._make_present(control, openers)
            present = self._find(control)
            if present is None:
                continue
            done.add(url)
            found_before = len(self.found)
            self._followed_keys.add(control.key)
            await self._work(present, follow_route=True)
            self._views.note_view(url, list(islice(self.found, found_before, None)))
            kind = url_pattern(url)
            views_read[kind] += 1
            revealed_controls = self._take_new_controls()
            if views_read[kind] <= EXPLORED_VIEWS_OF_A_KIND:
                await self._explore_revealed(revealed_controls, control, openers)
            await self._return_to_own_view()
            await self._find_controls()

    async def _explore_control(self, control: Control, openers: list[Control]) -> None:
        """Works a control, then what it reveals; and again while that brings something new, as "load more" does."""
        if self._may_click():
            await self._make_present(control, openers)
        for _ in range(REPEATS_PER_CONTROL):
            present = self._find(control)
            if present is None or not self._may_click():
                return
            found_before = len(self.found)
            route = await self._work(present)
            if route:
                self._ways_to_routes.append(_WayToRoute(route, control, openers))
            await self._explore_revealed(self._take_new_controls(), control, openers)
            if route or len(self.found) == found_before:
                return

    async def _explore_revealed(self, revealed: list[Control], control: Control, openers: list[Control]) -> None:
        if len(openers) >= NESTING:
            return
        for inner in revealed:
            # A "load more" that is drawn anew each time is the same control, not a nested one.
            if inner.name != control.name:
                await self._explore_control(inner, [*openers, control])

    def _may_click(self) -> bool:
        return self.click_count < CLICKS_PER_PAGE and not self._stuck_in_another_view

    async def _make_present(self, control: Control, openers: list[Control]) -> None:
        """Tries to bring back a control that has gone: by its openers, and if need be on a fresh copy of the page."""
        if self._find(control):
            return
        await self._reopen(openers)
        # Each item of a library's menu listens to keys, and reloading for all of them would double the work.
        is_worth_a_reload = not (control.is_other_gesture and openers)
        if not self._find(control) and is_worth_a_reload and await self._reload():
            await self._reopen(openers)

    async def _reopen(self, openers: list[Control]) -> None:
        """Works the openers from the innermost one that is present."""
        present_depths = [depth for depth, opener in enumerate(openers) if self._find(opener)]
        if not present_depths:
            return
        for opener in openers[max(present_depths) :]:
            if present := self._find(opener):
                await self._work(present, follow_route=opener.key in self._followed_keys)

    async def _work(self, control: Control, *, follow_route: bool = False) -> str | None:
        """Returns the route that it tried to take the app to, if any."""
        tab = self._tab
        self.click_count += 1
        await tab.until_ready(self._calls.activate(control, follow_route=follow_route))
        result = await self._calls.click_result()
        if attempted_url := tab.page_load.attempted_navigation:
            tab.page_load.attempted_navigation = None
            result.links.append(LiveLink(attempted_url, text="", via=Via.CLICK.value, rel=None))
        was_kept_from_route = result.route is not None and not follow_route
        if self._forms and result.changed_dom and not was_kept_from_route:
            result.links += await self._forms.new_links()
        for link in result.links:
            if link.url not in self._urls_before_clicking:
                self.found.setdefault(link.url, link)
        if was_kept_from_route:
            await self._return_to_own_view()
        if result.route or result.changed_dom:
            await self._find_controls()
        return result.route

    async def _return_to_own_view(self) -> None:
        await self._tab.until_ready(self._calls.return_to_own_route())
        current_urls = {link.url for link in await self._calls.current_links()}
        urls_of_another_view = current_urls - self._urls_before_clicking - self.found.keys()
        if urls_of_another_view and not await self._reload():
            # Nothing more that is found would be this page's.
            self._stuck_in_another_view = True

    async def _reload(self) -> bool:
        """False if the page has had all its reloads. The server is not asked again, since we hold the document."""
        if self._reload_count >= RELOADS_PER_PAGE:
            return False
        self._reload_count += 1
        self._tab.finish_page()
        await self._tab.reload(self._job, self._document, self._job.url, may_reload=False)
        await self._find_controls()
        return True

    async def _find_controls(self) -> None:
        self._tab.page_load.clicking = True
        self._present = {control.key: control for control in await self._calls.find_controls()}

    def _find(self, control: Control) -> Control | None:
        """The control as the page has it now, or else one of the same name."""
        if control.key in self._present:
            return self._present[control.key]
        namesakes = (other for other in self._present.values() if other.name == control.name)
        return next(namesakes, None)

    def _take_new_controls(self) -> list[Control]:
        """The harmless controls that have appeared since the last call."""
        new_controls = [control for control in self._present.values() if control.key not in self._seen_keys]
        self._seen_keys.update(self._present)
        return [control for control in new_controls if self._may_work(control)]

    def _may_work(self, control: Control) -> bool:
        if control.sends_form and (self._forms is None or says_it_changes(control.description)):
            return False
        return control.fragment not in self._route_fragments and not is_dangerous_control(control.description)
