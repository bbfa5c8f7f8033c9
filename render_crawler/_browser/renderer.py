"""One browser with its tabs, which turns a fetched document into a rendered page."""

import asyncio
import logging
from functools import partial
from typing import NamedTuple

from render_crawler._browser.auto_mode import AutoMode
from render_crawler._browser.cdp.protocol import GoneError, ProtocolError
from render_crawler._browser.debug_log import log_page
from render_crawler._browser.network.dns_cache import DnsCache
from render_crawler._browser.network.known_sources import KnownSources
from render_crawler._browser.network.unanswered_requests import UnansweredRequests
from render_crawler._browser.page import script
from render_crawler._browser.page.handover import Handover
from render_crawler._browser.page.moves import app_id_of
from render_crawler._browser.page.pool import TabPool
from render_crawler._browser.page.reader import Loaded, PageReader, release_tab
from render_crawler._browser.page.tab import SharedTabState, StuckTabError, Tab
from render_crawler._browser.page.unreadable import UnreadablePageError
from render_crawler._browser.process.chromium import Chromium
from render_crawler._browser.process.tab_budget import TabBudget
from render_crawler._browser.replay.playback import Playback
from render_crawler._http.document import Document
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.enums import LoadError, Mode
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Failure, Fault, Job, Shortcut
from render_crawler._model.settings import Settings
from render_crawler._urls.identity import Identity

logger = logging.getLogger(__name__)

_NOTICEABLE_WAIT_SECONDS = 0.1
_ERROR_DETAIL_LENGTH = 300


class TimedLoad(NamedTuple):
    loaded: Loaded
    # Of the time that it was given.
    seconds_left: float


class Renderer:
    def __init__(
        self, settings: Settings, fetcher: Fetcher, notify: Notify, cores: float | None, handover: Handover | None
    ) -> None:
        """Its tabs are fast ones if they have a `handover`, and plain ones if not."""
        options = settings.options
        plain = handover is None
        self.budget = TabBudget(options, cores)
        self.chromium = Chromium(settings, fetcher, notify, plain=plain)
        # The pages that have a tab, or wait for one.
        self.page_count = 0
        self._timeout = options.timeout
        self._dns_cache = DnsCache(fetcher.proxies)
        self._known_sources = KnownSources(fetcher)

        unanswered = UnansweredRequests()
        page_script = script.source(settings, plain=plain)
        shared = SharedTabState(settings, plain, page_script, fetcher, self._dns_cache, unanswered, self._known_sources)
        self._pool = TabPool(self.chromium, shared, self.budget)
        identity = Identity(options.drop_param, options.keep_param)
        self._new_reader = partial(PageReader, options, identity, unanswered, handover, fetcher.workers)
        self._reader = self._new_reader()
        takes_shortcuts = options.mode == Mode.AUTO and not plain
        self._auto_mode = AutoMode(self._reader, clicks=options.click) if takes_shortcuts else None

    async def close(self) -> None:
        self._dns_cache.close()
        self._known_sources.close()
        await self.chromium.close()

    async def render(
        self, job: Job, document: Document, shortcut: Shortcut | None, seconds: float, playback: Playback | None = None
    ) -> TimedLoad | Failure:
        """Tries one tab after another. That ends, because a stuck tab is closed and a new one is never stuck."""
        self.page_count += 1
        try:
            while True:
                try:
                    return await self._render_in_free_tab(job, document, shortcut, seconds, playback)
                except StuckTabError:
                    log_page(logger, job.url, "its tab is stuck on the previous page; loading in full in another")
                    shortcut = None
        except UnreadablePageError as error:
            return error.failure
        except (TimeoutError, GoneError, ProtocolError) as error:
            return self._failure_of(error)
        finally:
            self.page_count -= 1

    async def _render_in_free_tab(
        self, job: Job, document: Document, shortcut: Shortcut | None, seconds: float, playback: Playback | None
    ) -> TimedLoad:
        loop = asyncio.get_running_loop()
        asked_at = loop.time()
        async with self._pool.lend(app_id_of(job, document) if shortcut else None) as tab:
            reader = self._reader
            if playback:
                tab.use_playback(playback)
                # What a load with a failure has learnt about the page's fragments must not reach another.
                reader = self._new_reader()
            waited_seconds = loop.time() - asked_at
            if waited_seconds >= _NOTICEABLE_WAIT_SECONDS:
                log_page(logger, job.url, "waited %.0f ms for a tab", waited_seconds * 1000)
            # The wait for a tab is not the page's doing, so it does not count against the timeout.
            deadline = loop.time() + seconds
            try:
                loaded = await self._render_in_tab(tab, reader, job, document, shortcut, deadline)
            except TimeoutError:
                pending = tab.observers.pending_loads.describe()
                log_page(logger, job.url, "the deadline passed before the page could be read; pending: %s", pending)
                raise
            return TimedLoad(loaded, deadline - loop.time())

    async def _render_in_tab(
        self, tab: Tab, reader: PageReader, job: Job, document: Document, shortcut: Shortcut | None, deadline: float
    ) -> Loaded:
        if self._auto_mode:
            return await self._auto_mode.render(tab, job, document, shortcut, deadline)
        loaded = await reader.load_in_full(tab, job, document, deadline)
        release_tab(tab, loaded)
        return loaded

    def _failure_of(self, error: TimeoutError | GoneError | ProtocolError) -> Failure:
        if isinstance(error, TimeoutError):
            return Failure(LoadError.TIMEOUT, f"not rendered within {self._timeout:g} s (--timeout)", Fault.PAGE)
        if isinstance(error, GoneError):
            # A renderer may have been killed from outside, or for another tab's use of memory.
            return Failure(LoadError.CRASHED, str(error), Fault.OURS)
        return Failure(LoadError.OTHER, str(error)[:_ERROR_DETAIL_LENGTH], Fault.PAGE)
