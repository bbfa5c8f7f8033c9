"""The loader that renders: it fetches the document, and hands it to a fast tab, a plain one, or one after the other."""

import asyncio
import logging
import math
from typing import Self

from msgspec.structs import replace

from render_crawler._browser.auto_mode import allowed_shortcut
from render_crawler._browser.debug_log import log_page
from render_crawler._browser.fetching.client import lend_browser
from render_crawler._browser.page.handover import Handover, Suspicion
from render_crawler._browser.page.load_comparison import plain_mode_agrees
from render_crawler._browser.page.reader import Loaded
from render_crawler._browser.process.chromium import Chromium
from render_crawler._browser.renderer import Renderer, TimedLoad
from render_crawler._http.document import Document, snapshot_without_tab
from render_crawler._http.document_fetcher import DocumentFetcher
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.visitor_fetch import fetch_as_visitor, with_state_after
from render_crawler._model.enums import Mode
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Failure, Fault, Job, Shortcut, Snapshot
from render_crawler._model.settings import Settings

logger = logging.getLogger(__name__)

# The jobs beyond one for each tab fetch their documents meanwhile, so that no tab waits for one.
_JOBS_PER_TAB = 1.5
_ASKED_FOR_PLAIN = "--mode plain"


class BrowserLoader:
    def __init__(self, settings: Settings, fetcher: Fetcher, notify: Notify, cores: float | None) -> None:
        self._options = settings.options
        self._documents = DocumentFetcher(settings, fetcher)
        self._handover = Handover(notify)
        # A browser is started only when a page needs it.
        self._plain = Renderer(settings, fetcher, notify, cores, handover=None)
        self._first = self._plain
        if self._options.mode != Mode.PLAIN:
            self._first = Renderer(settings, fetcher, notify, cores, self._handover)
        self.chromium = self._first.chromium
        # A plain browser takes the requests of all its tabs to itself, so it cannot fetch for us.
        self._fetching_chromium = Chromium(settings, fetcher, notify) if self.chromium.plain else self.chromium
        lend_browser(self._fetching_chromium, settings, fetcher)

    @classmethod
    async def start(cls, settings: Settings, fetcher: Fetcher, notify: Notify, cores: float | None = None) -> Self:
        """`cores` is this loader's share, where others render on the same machine."""
        loader = cls(settings, fetcher, notify, cores)
        try:
            await loader.chromium.start()
        except BaseException:
            await loader.close()
            raise
        return loader

    @property
    def capacity(self) -> int:
        budget = self._first.budget
        if budget.fixed:
            return budget.tabs
        capacity = math.ceil(budget.tabs * _JOBS_PER_TAB)
        if self._first is not self._plain:
            # A page in a plain tab mostly waits, and must not keep the fast tabs idle.
            capacity += min(self._plain.page_count, self._plain.budget.tabs)
        return capacity

    async def close(self) -> None:
        await asyncio.gather(*(renderer.close() for renderer in {self._first, self._plain}))
        if self._fetching_chromium is not self.chromium:
            await self._fetching_chromium.close()

    async def load(self, job: Job) -> Snapshot | Failure:
        loop = asyncio.get_running_loop()
        began = loop.time()
        document, state = await fetch_as_visitor(self._documents, job)
        if isinstance(document, Failure):
            return with_state_after(document, job, state)
        fetch_seconds = loop.time() - began - document.seconds_waited
        log_page(logger, job.url, "fetching the document took %.0f ms", fetch_seconds * 1000)

        seconds = self._options.timeout + self._options.wait - fetch_seconds
        result = await self._read(replace(job, state=state), document, seconds)
        return with_state_after(result, job, state)

    async def _read(self, job: Job, document: Document, seconds: float) -> Snapshot | Failure:
        if not self._needs_tab(job, document):
            return snapshot_without_tab(document, job)
        shortcut = allowed_shortcut(job, document)
        if shortcut is Shortcut.HTTP:
            log_page(logger, job.url, "took a shortcut: the served HTML, without a tab")
            # Which scripts and data it would have loaded is not known.
            return replace(snapshot_without_tab(document, job), sources=None)

        first = await self._render(self._first, job, document, shortcut, seconds)
        if isinstance(first, Failure):
            return first
        if self._first is self._plain:
            return replace(first.loaded.snapshot, plain=_ASKED_FOR_PLAIN)
        if suspicion := first.loaded.rendered.suspicion:
            return await self._hand_over(job, document, first.loaded, suspicion, first.seconds_left)
        return first.loaded.snapshot

    async def _render(
        self, renderer: Renderer, job: Job, document: Document, shortcut: Shortcut | None, seconds: float
    ) -> TimedLoad | Failure:
        """Every load in a tab passes here, so that a subclass can record it."""
        return await renderer.render(job, document, shortcut, seconds)

    def _needs_tab(self, job: Job, document: Document) -> bool:
        if document.scripted:
            return True
        is_saved_from_tab = self._options.takes_pictures or bool(self._options.eval) or document.has_styles_or_frames
        wants_tab = (is_saved_from_tab and not job.verify_only) or self._first is self._plain
        return wants_tab and document.snapshot.is_html and not document.snapshot.redirect_to

    async def _hand_over(
        self, job: Job, document: Document, fast: Loaded, suspicion: Suspicion, seconds_left: float
    ) -> Snapshot | Failure:
        reason = suspicion.reasons[0]
        log_page(logger, job.url, "handed to plain mode: %s", "; ".join(suspicion.reasons))
        plain = await self._render(self._plain, job, document, None, seconds_left + self._options.wait)
        if isinstance(plain, Failure):
            if plain.fault is Fault.OURS:
                return plain
            return _left_in_doubt(fast.snapshot, f"{reason}, and plain mode failed: {plain.detail}")

        agrees = plain_mode_agrees(fast, plain.loaded)
        log_page(logger, job.url, "plain mode %s the fast tab", "agrees with" if agrees else "differs from")
        self._handover.learn(job.url, suspicion, agreed=agrees)
        # A shortcut would skip the next page's handover, so it must be right about both loads.
        agreed = {shortcut: agrees and agrees_with_fast for shortcut, agrees_with_fast in fast.snapshot.agreed.items()}
        snapshot = replace(plain.loaded.snapshot, plain=reason, agreed=agreed)
        return _with_copy_of(fast.snapshot, snapshot) if agrees and not suspicion.is_certain else snapshot


def _with_copy_of(fast: Snapshot, plain: Snapshot) -> Snapshot:
    """Chance decides which pages of a kind are checked in plain mode, so that must not change a prerendered file."""
    if fast.app_view is None or plain.app_view is None:
        return plain
    return replace(plain, app_view=replace(plain.app_view, copy=fast.app_view.copy))


def _left_in_doubt(snapshot: Snapshot, why: str) -> Snapshot:
    return replace(snapshot, settled=False, detail=snapshot.detail or why, agreed=dict.fromkeys(snapshot.agreed, False))
