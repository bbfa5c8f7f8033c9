"""Looks for more links in a page that has been read: in its forms, and behind its fragments and its controls."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from render_crawler._browser.cdp.protocol import ProtocolError
from render_crawler._browser.debug_log import log_page
from render_crawler._browser.page.clicking import Clicker, ClickMemory
from render_crawler._browser.page.fragment_calls import LooseFragment
from render_crawler._browser.page.fragment_memory import FragmentMemory
from render_crawler._browser.page.fragment_trials import FragmentTrials
from render_crawler._browser.page.live_forms import LiveForms
from render_crawler._browser.page.live_link import LiveLink
from render_crawler._browser.page.script_results import Reading
from render_crawler._browser.page.tab import Tab
from render_crawler._http.document import Document
from render_crawler._model.loading import Job
from render_crawler._model.options import Options
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import is_hash_route
from render_crawler._workers.pool import WorkerPool

logger = logging.getLogger(__name__)


@dataclass
class Explored:
    links: list[LiveLink] = field(default_factory=list)
    # The fragments that proved to be routes.
    routes: list[LooseFragment] = field(default_factory=list)
    # Takes the place of the first reading, for a route that was shown only when its app was told of it.
    reading: Reading | None = None
    # What --read-only kept the page from sending before it was read.
    refused_writes: int = 0
    held_messages: int = 0
    # True if the deadline, or a control that broke the page, ended the exploring.
    cut_off: bool = False
    # True if anything was done to the page, so that it may no longer be as it was read.
    touched: bool = False


class Explorer:
    """Serves a whole crawl, and remembers what its pages' controls and fragments gave."""

    def __init__(self, options: Options, workers: WorkerPool) -> None:
        self._workers = workers
        self._options = options
        self._identity = Identity(options.drop_param, options.keep_param)
        self._click_memory = ClickMemory()
        self._fragment_memory = FragmentMemory()

    async def explore(self, tab: Tab, job: Job, document: Document, reading: Reading, stop_at: float) -> Explored:
        """`stop_at` is on the event loop's clock."""
        explored = Explored()
        if job.is_probe:
            return explored
        if self._options.read_only:
            explored.refused_writes = tab.page_load.refused_writes
            explored.held_messages = await tab.script.call(int, "heldMessages")
        forms = LiveForms(tab.script, job.url, self._identity, self._workers) if self._options.forms else None
        if forms:
            explored.links += await forms.new_links()

        if reading.loose_fragments or job.fragments or is_hash_route(job.url):
            trials = FragmentTrials(tab, job, document, self._fragment_memory.of(job.url))
            async with _bounded("trying of fragments", tab, job, explored, stop_at):
                await _try_fragments(tab, trials, job, reading, explored)
            explored.routes = trials.routes
            explored.touched = trials.touched

        if self._options.click and not job.verify_only and not explored.cut_off:
            _note_exploring(tab)
            routes = {route.fragment for route in explored.routes}
            clicker = Clicker(tab, job, document, explored.reading or reading, self._click_memory, forms, routes)
            began = asyncio.get_running_loop().time()
            async with _bounded("clicking", tab, job, explored, stop_at):
                await clicker.explore(reload_first=explored.touched)
            explored.links += clicker.found.values()
            explored.touched = True
            message = "clicking took %.0f ms (clicks: %d, new links: %d)"
            log_page(logger, job.url, message, _milliseconds_since(began), clicker.click_count, len(clicker.found))
        return explored


async def _try_fragments(tab: Tab, trials: FragmentTrials, job: Job, reading: Reading, explored: Explored) -> None:
    began = asyncio.get_running_loop().time()
    if is_hash_route(job.url):
        explored.reading = await trials.read_own_route()
    _note_exploring(tab)
    await trials.find_routes([*job.fragments, *(explored.reading or reading).loose_fragments])
    if trials.touched:
        message = "trying fragments took %.0f ms (routes: %d)"
        log_page(logger, job.url, message, _milliseconds_since(began), len(trials.routes))


def _note_exploring(tab: Tab) -> None:
    if tab.exchanges:
        tab.exchanges.note_exploring()


@asynccontextmanager
async def _bounded(activity: str, tab: Tab, job: Job, explored: Explored, stop_at: float) -> AsyncIterator[None]:
    """The page has been read already, and a control that hangs or breaks it takes nothing from that."""
    began = asyncio.get_running_loop().time()
    try:
        async with asyncio.timeout_at(stop_at):
            yield
    except TimeoutError:
        explored.cut_off = True
        pending = tab.observers.pending_loads.describe()
        message = "the deadline cut off the %s after %.0f ms; pending: %s"
        log_page(logger, job.url, message, activity, _milliseconds_since(began), pending)
    except ProtocolError:
        explored.cut_off = True
        log_page(logger, job.url, "the page broke, which ends the %s", activity)


def _milliseconds_since(moment: float) -> float:
    return (asyncio.get_running_loop().time() - moment) * 1000
