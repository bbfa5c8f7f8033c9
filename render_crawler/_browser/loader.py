"""The loader that renders: it fetches the document, and hands it to a tab if it needs one."""

import asyncio
import logging
import math
from collections.abc import Callable
from typing import Self

from render_crawler._browser.auto_mode import AutoMode, allowed_shortcut, app_id_of
from render_crawler._browser.cdp.protocol import GoneError, ProtocolError
from render_crawler._browser.debug_log import log_page
from render_crawler._browser.network.dns_cache import DnsCache
from render_crawler._browser.network.unanswered_requests import UnansweredRequests
from render_crawler._browser.page import script
from render_crawler._browser.page.pool import TabPool
from render_crawler._browser.page.reader import PageReader, release_tab
from render_crawler._browser.page.tab import SharedTabState, StuckTabError, Tab
from render_crawler._browser.process.chromium import Chromium
from render_crawler._browser.process.tab_budget import TabBudget
from render_crawler._http.document import Document, snapshot_without_tab, too_many_links
from render_crawler._http.document_fetcher import DocumentFetcher
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.enums import LoadError, Mode
from render_crawler._model.loading import Failure, Fault, Job, Shortcut, Snapshot
from render_crawler._model.settings import Settings

logger = logging.getLogger(__name__)

# The jobs beyond one for each tab fetch their documents meanwhile, so that no tab waits for one.
_JOBS_PER_TAB = 1.5
_NOTICEABLE_WAIT_SECONDS = 0.1
_ERROR_DETAIL_LENGTH = 300


class BrowserLoader:
    def __init__(
        self, settings: Settings, fetcher: Fetcher, notice: Callable[[str], None], cores: float | None
    ) -> None:
        self._options = settings.options
        self._jar = fetcher.jar
        self._documents = DocumentFetcher(settings, fetcher)
        self._dns_cache = DnsCache(fetcher.proxies)
        self._budget = TabBudget(settings.options, cores)
        self.chromium = Chromium(settings, fetcher, notice)

        unanswered = UnansweredRequests()
        shared = SharedTabState(settings, script.source(settings), fetcher, self._dns_cache, unanswered)
        self._pool = TabPool(self.chromium, shared, self._budget)
        self._reader = PageReader(settings.options, self._documents.identity, unanswered)
        self._auto_mode = AutoMode(self._reader, clicks=settings.options.click)

    @classmethod
    async def start(
        cls, settings: Settings, fetcher: Fetcher, notice: Callable[[str], None], cores: float | None = None
    ) -> Self:
        """`cores` is this loader's share, where others render on the same machine."""
        loader = cls(settings, fetcher, notice, cores)
        try:
            await loader.chromium.context()
        except BaseException:
            await loader.close()
            raise
        return loader

    @property
    def capacity(self) -> int:
        if self._budget.fixed:
            return self._budget.tabs
        return math.ceil(self._budget.tabs * _JOBS_PER_TAB)

    async def close(self) -> None:
        self._dns_cache.close()
        await self.chromium.close()

    async def load(self, job: Job) -> Snapshot | Failure:
        loop = asyncio.get_running_loop()
        began = loop.time()
        document = await self._documents.fetch(job, self._jar)
        if isinstance(document, Failure):
            return document
        fetch_seconds = loop.time() - began
        log_page(logger, job.url, "fetching the document took %.0f ms", fetch_seconds * 1000)

        if not self._needs_tab(job, document):
            return snapshot_without_tab(document, job, self._options.save)
        shortcut = allowed_shortcut(job, document)
        if shortcut is Shortcut.HTTP:
            log_page(logger, job.url, "took a shortcut: the served HTML, without a tab")
            return snapshot_without_tab(document, job, self._options.save)

        try:
            snapshot = await self._render(job, document, shortcut, self._options.timeout - fetch_seconds)
        except (TimeoutError, GoneError, ProtocolError) as error:
            return self._failure_of(error)
        return too_many_links(snapshot.links) or snapshot

    def _needs_tab(self, job: Job, document: Document) -> bool:
        if document.scripted:
            return True
        wants_pictures = self._options.takes_pictures and not job.verify_only
        return wants_pictures and document.snapshot.is_html and not document.snapshot.redirect_to

    async def _render(self, job: Job, document: Document, shortcut: Shortcut | None, seconds: float) -> Snapshot:
        """Tries one tab after another. That ends, because a stuck tab is closed and a new one is never stuck."""
        while True:
            try:
                return await self._render_in_free_tab(job, document, shortcut, seconds)
            except StuckTabError:
                log_page(logger, job.url, "its tab is stuck on the previous page; loading in full in another")
                shortcut = None

    async def _render_in_free_tab(
        self, job: Job, document: Document, shortcut: Shortcut | None, seconds: float
    ) -> Snapshot:
        loop = asyncio.get_running_loop()
        asked_at = loop.time()
        async with self._pool.lend(app_id_of(job, document) if shortcut else None) as tab:
            waited_seconds = loop.time() - asked_at
            if waited_seconds >= _NOTICEABLE_WAIT_SECONDS:
                log_page(logger, job.url, "waited %.0f ms for a tab", waited_seconds * 1000)
            # The wait for a tab is not the page's doing, so it does not count against the timeout.
            deadline = loop.time() + seconds
            try:
                async with asyncio.timeout_at(deadline):
                    return await self._render_in_tab(tab, job, document, shortcut, deadline)
            except TimeoutError:
                pending = tab.observers.pending_loads.describe()
                log_page(logger, job.url, "the deadline passed before the page could be read; pending: %s", pending)
                raise

    async def _render_in_tab(
        self, tab: Tab, job: Job, document: Document, shortcut: Shortcut | None, deadline: float
    ) -> Snapshot:
        if self._options.mode == Mode.AUTO:
            return await self._auto_mode.render(tab, job, document, shortcut, deadline)
        full_load = await self._reader.load_in_full(tab, job, document, deadline)
        release_tab(tab, full_load)
        return full_load.snapshot

    def _failure_of(self, error: TimeoutError | GoneError | ProtocolError) -> Failure:
        if isinstance(error, TimeoutError):
            detail = f"not rendered within {self._options.timeout:g} s (--timeout)"
            return Failure(LoadError.TIMEOUT, detail, Fault.PAGE)
        if isinstance(error, GoneError):
            # A renderer may have been killed from outside, or for another tab's use of memory.
            return Failure(LoadError.CRASHED, str(error), Fault.OURS)
        return Failure(LoadError.OTHER, str(error)[:_ERROR_DETAIL_LENGTH], Fault.PAGE)
