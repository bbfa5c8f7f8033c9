"""One page in one tab: wait until it is ready, scroll, read, take pictures, click."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from render_crawler._browser.cdp.protocol import ProtocolError
from render_crawler._browser.debug_log import log_page, shown_url
from render_crawler._browser.page.app_view import html_after_following, read_app_view
from render_crawler._browser.page.doubts import Doubt
from render_crawler._browser.page.exploring import Explorer
from render_crawler._browser.page.handover import Handover, Suspicion, suspicion_of
from render_crawler._browser.page.pictures import take_pictures
from render_crawler._browser.page.rendered import Rendered
from render_crawler._browser.page.script_results import Reading, ScriptRedirect
from render_crawler._browser.page.tab import Tab
from render_crawler._browser.page.user_scripts import run_user_scripts
from render_crawler._http.document import Document
from render_crawler._model.enums import CheckKind
from render_crawler._model.errors import InputError
from render_crawler._model.loading import DependencyKind, Job
from render_crawler._model.options import Options
from render_crawler._model.visitor_state import VisitorState
from render_crawler._urls.identity import Identity
from render_crawler._urls.resolving import resolve

logger = logging.getLogger(__name__)

# A page that reloads without having set a cookie is shown its document again this often, and then read as it is.
RELOADS = 2
_SELECTOR_POLL_SECONDS = 0.1
# Waiting stops early enough to read what is there, and to draw it. So much of the time is kept, and so long at most.
_SHARE_FOR_READING = 1 / 5
_SECONDS_FOR_READING = 3.0
_SHARE_FOR_PICTURES = 1 / 3
_SECONDS_FOR_PICTURES = 10.0
_SECONDS_FOR_SOURCES = 3.0
_LEAST_SECONDS_LEFT = 0.5
# With less time left than this, plain mode would see less than the fast tab has.
_LEAST_SECONDS_FOR_PLAIN = 2.0


class Rendering:
    """Used once, by calling either `in_full` or `by_route`. `deadline` is on the event loop's clock."""

    def __init__(
        self, tab: Tab, job: Job, document: Document, options: Options, deadline: float, handover: Handover | None
    ) -> None:
        """A plain tab has no `handover`."""
        self._handover = handover
        self._tab = tab
        self._job = job
        self._document = document
        self._options = options
        self._deadline = deadline
        self._stop_waiting_at = deadline - _seconds_in_reserve(deadline - _now() - options.wait, options)
        self._result = Rendered()

    async def in_full(self, explorer: Explorer) -> Rendered:
        """Loads the document as a new page."""
        await self._wait_and_read(self._load_with_reloads)
        result = self._result
        task = self._job.prerender
        if task and (task.wants_copy or not result.suspicion):
            result.app_view = await read_app_view(self._tab, task, result)
        if result.reading is None or result.suspicion:
            return result
        if task and task.link_to_follow and result.app_view:
            html = await html_after_following(self._tab, task.link_to_follow)
            result.app_view = replace(result.app_view, html_after_link=html)
            return result
        if self._options.takes_pictures and not self._job.verify_only:
            began = _now()
            result.pictures = await take_pictures(self._tab, self._options.save, settled=result.settled)
            self._log("taking pictures took %.0f ms", _milliseconds_since(began))
        if self._tab.user_scripts and not self._job.verify_only:
            # After the reading and the pictures, which they must not change, and before clicks change the page.
            result.evaluated = await run_user_scripts(self._tab, self._deadline)
        await self._explore(explorer, result.reading)
        return result

    async def by_route(self, explorer: Explorer, *, rewrites: bool) -> Rendered:
        """Moves the app that runs in the tab to the page, or with `rewrites` writes the document over it."""
        if rewrites:
            await self._wait_and_read(partial(self._tab.rewrite, self._job, self._document))
        else:
            await self._wait_and_read(partial(self._tab.go_to_route, self._job))
        if self._result.reading is not None and not self._result.suspicion:
            await self._explore(explorer, self._result.reading)
        return self._result

    async def _explore(self, explorer: Explorer, reading: Reading) -> None:
        explored = await explorer.explore(self._tab, self._job, self._document, reading, self._stop_waiting_at)
        self._result.explored = explored
        self._result.cut_off |= explored.cut_off
        if explored.touched:
            self._result.passing_failures = self._tab.observers.passing_failures.result()
            self._tab.state.distrust()
        if self._result.settled:
            await self._collect_sources()

    async def _collect_sources(self) -> None:
        observer = self._tab.observers.page_sources
        # The page has been read, and is recorded whether or not it can be reused.
        with suppress(TimeoutError):
            async with asyncio.timeout_at(min(self._stop_waiting_at, _now() + _SECONDS_FOR_SOURCES)):
                await observer.complete()
                self._result.sources = observer.result()

    async def _wait_and_read(self, navigate: Callable[[], Awaitable[ScriptRedirect | None]]) -> None:
        await self._wait_until_ready(navigate)
        if redirect := self._result.redirect:
            self._log("the page leaves for %s", shown_url(redirect.url))
            # Only for what it has stored, and for its doubts: a stand-in may be why it leaves.
            reading = await self._tab.script.read()
        else:
            reading = await self._scroll_and_read()
            self._result.reading = reading
            self._result.detail = self._result.detail or reading.unfinished
            for wait in reading.waits:
                self._log("waited %.0f ms for %s: %s", wait.milliseconds, wait.what, wait.ended)
        await self._collect_observations(reading)
        if suspicion := self._suspicion(reading):
            self._hand_over(suspicion)

    def _hand_over(self, suspicion: Suspicion) -> None:
        result = self._result
        if not result.cut_off and self._stop_waiting_at - _now() >= _LEAST_SECONDS_FOR_PLAIN:
            result.suspicion = suspicion
            return
        result.gave_up = True
        result.detail = result.detail or f"{suspicion.reasons[0]}, and no time was left for plain mode"

    def _suspicion(self, reading: Reading) -> Suspicion | None:
        if self._handover is None:
            return None
        more_doubts = [Doubt.IMAGE_FAILED.value] if self._tab.observers.failed_images.result() else []
        suspicion = suspicion_of(self._job.url, reading, more_doubts, redirects=self._result.redirect is not None)
        if suspicion is None or self._handover.needs_plain_mode(self._job.url, suspicion):
            return suspicion
        self._log("not handed to plain mode, which agreed on pages like it: %s", "; ".join(suspicion.reasons))
        return None

    async def _wait_until_ready(self, navigate: Callable[[], Awaitable[ScriptRedirect | None]]) -> None:
        began = _now()
        try:
            async with asyncio.timeout_at(self._stop_waiting_at):
                redirect = await navigate()
                self._log("loading took %.0f ms", _milliseconds_since(began))
                self._result.redirect = redirect or await self._wait_out(began) or await self._wait_for_selector()
        except TimeoutError:
            if not self._tab.shows(self._job):
                raise
            self._cut_off("waiting", began)

    async def _load_with_reloads(self) -> ScriptRedirect | None:
        redirect = await self._tab.load(self._job, self._document)
        reloads = 0
        while redirect and self._is_reload(redirect):
            # With a new cookie the server may answer otherwise, and asking it again is the crawl's decision.
            await self._read_state(scripts_may_have_written=True)
            if self._result.cookies_changed or self._document.snapshot.cookies_changed:
                break
            if reloads == RELOADS:
                break
            reloads += 1
            self._log("the page reloads itself")
            self._tab.finish_page()
            redirect = await self._tab.let_page_reload(self._job, self._document, redirect.url, again=reloads < RELOADS)
        return redirect

    def _is_reload(self, redirect: ScriptRedirect) -> bool:
        """Going to itself with a parameter that the crawl drops is a reload too."""
        identity = Identity(self._options.drop_param, self._options.keep_param)
        return redirect.reload or identity.of(resolve(redirect.url) or "") == self._job.url

    async def _wait_out(self, began: float) -> ScriptRedirect | None:
        """For --wait."""
        seconds_left = began + self._options.wait - _now()
        if seconds_left <= 0:
            return None
        await asyncio.sleep(seconds_left)
        self._log("waited %.0f ms for --wait", seconds_left * 1000)
        return await self._tab.until_ready(self._tab.script.settle())

    async def _wait_for_selector(self) -> ScriptRedirect | None:
        selector = self._options.wait_for
        # A page for a missing address has no reason to hold what every real page does.
        if not selector or self._job.is_probe or await self._has_element(selector):
            return None
        began = _now()
        # This stands if the deadline ends the loop.
        self._result.detail = f"--wait-for {selector} never matched"
        while not await self._has_element(selector):
            await asyncio.sleep(_SELECTOR_POLL_SECONDS)
        self._result.detail = None
        self._log("waited %.0f ms for --wait-for %s", _milliseconds_since(began), selector)
        return await self._tab.until_ready(self._tab.script.settle())

    async def _has_element(self, selector: str) -> bool:
        try:
            return await self._tab.script.has_element(selector)
        except ProtocolError as error:
            if "not a valid selector" in str(error):
                raise InputError(f"--wait-for needs a CSS selector, such as '#app a', not {selector!r}.") from None
            raise

    async def _scroll_and_read(self) -> Reading:
        script = self._tab.script
        # No bot scrolls.
        if self._result.cut_off or self._options.bot:
            return await script.read()
        began = _now()
        stop_at = self._stop_waiting_at
        if self._options.click:
            # A slow feed must leave half of the time for clicking.
            stop_at = (began + stop_at) / 2
        try:
            async with asyncio.timeout_at(stop_at):
                while (reading := await script.scroll_or_read()) is None:
                    await self._tab.until_ready(script.settle())
        except TimeoutError:
            self._cut_off("scrolling", began)
            return await script.read()
        self._log("scrolling and reading took %.0f ms", _milliseconds_since(began))
        return reading

    async def _collect_observations(self, reading: Reading) -> None:
        observers = self._tab.observers
        result = self._result
        result.gave_up = observers.pending_loads.result() or reading.gave_up
        result.missing_scripts = observers.missing_scripts.result()
        result.had_requests_withheld = observers.withheld_requests.result()
        result.passing_failures = observers.passing_failures.result()
        result.forbidden_requests = observers.forbidden_requests.result()
        result.failed_requests = observers.failed_requests.result()
        if reading.gave_up or result.cut_off:
            result.failed_requests |= observers.failed_requests.overdue()
        requested = observers.made_requests.result()
        result.needed_requests = requested.needed
        await self._collect_dependencies()
        if CheckKind.ASSETS in self._options.check_kinds:
            result.asset_requests = requested.assets
        await self._read_state(scripts_may_have_written=reading.wrote_state)

    async def _collect_dependencies(self) -> None:
        observer = self._tab.observers.dependencies
        result = self._result
        # A page that did without a request does not need it, unless robots.txt is why.
        needless = observer.failed_urls.difference(result.forbidden_requests)
        result.dependencies = tuple(each for url, each in observer.result().items() if url not in needless)
        result.may_lack_all_scripts = observer.may_all_be_forbidden(DependencyKind.SCRIPT)
        if not result.cut_off and not self._job.is_probe:
            result.answers = await observer.read_answers()

    async def _read_state(self, *, scripts_may_have_written: bool) -> None:
        await self._tab.state.read(scripts_may_have_written=scripts_may_have_written)
        state = self._tab.state.current
        self._result.state = state
        self._result.cookies_changed = _cookie_values(state) != _cookie_values(self._job.state)

    def _cut_off(self, activity: str, began: float) -> None:
        self._result.cut_off = True
        pending = self._result.detail or f"pending: {self._tab.observers.pending_loads.describe()}"
        self._log("the deadline cut off the %s after %.0f ms; %s", activity, _milliseconds_since(began), pending)

    def _log(self, message: str, *arguments: object) -> None:
        log_page(logger, self._job.url, message, *arguments)


def _seconds_in_reserve(seconds_left: float, options: Options) -> float:
    seconds_left = max(seconds_left, _LEAST_SECONDS_LEFT)
    if options.takes_pictures:
        return min(seconds_left * _SHARE_FOR_PICTURES, _SECONDS_FOR_PICTURES)
    return min(seconds_left * _SHARE_FOR_READING, _SECONDS_FOR_READING)


def _cookie_values(state: VisitorState) -> set[tuple[str, str]]:
    return {(cookie.name, cookie.value) for cookie in state.cookies}


def _now() -> float:
    return asyncio.get_running_loop().time()


def _milliseconds_since(moment: float) -> float:
    return (_now() - moment) * 1000
