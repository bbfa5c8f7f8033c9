"""Renders a page in a tab, and makes a snapshot of it."""

import asyncio
from typing import NamedTuple

from msgspec.structs import replace

from render_crawler._browser.network.unanswered_requests import UnansweredRequests
from render_crawler._browser.page.exploring import Explorer
from render_crawler._browser.page.handover import Handover
from render_crawler._browser.page.rendered import Rendered
from render_crawler._browser.page.rendering import Rendering
from render_crawler._browser.page.script_results import Reading
from render_crawler._browser.page.snapshots import read_live_page, snapshot_of
from render_crawler._browser.page.tab import Tab
from render_crawler._browser.page.unreadable import UnreadablePageError
from render_crawler._http.document import Document
from render_crawler._model.enums import LoadedBy
from render_crawler._model.loading import Failure, Job, Snapshot
from render_crawler._model.options import Options
from render_crawler._model.sources import Sources
from render_crawler._policy.content_gaps import with_content_gap
from render_crawler._policy.repeatable_requests import is_repeatable
from render_crawler._policy.sources import request_of
from render_crawler._urls.identity import Identity
from render_crawler._workers.pool import WorkerPool

# It only sorts pages into kinds for sampling, so a rare collision does no harm.
_FINGERPRINT_LENGTH = 6


class Loaded(NamedTuple):
    snapshot: Snapshot
    rendered: Rendered


class PageReader:
    """Also keeps what one page teaches about the next: its controls, and the requests that are never answered."""

    def __init__(
        self,
        options: Options,
        identity: Identity,
        unanswered: UnansweredRequests,
        handover: Handover | None,
        workers: WorkerPool,
    ) -> None:
        self._workers = workers
        self._handover = handover
        self._options = options
        self._identity = identity
        self._unanswered = unanswered
        self._explorer = Explorer(options, workers)

    async def load_in_full(self, tab: Tab, job: Job, document: Document, deadline: float) -> Loaded:
        """Raises TimeoutError if the page is not rendered by the deadline."""
        async with asyncio.timeout_at(deadline):
            rendering = Rendering(tab, job, document, self._options, deadline, self._handover)
            rendered = await rendering.in_full(self._explorer)
        if tab.exchanges:
            await tab.exchanges.complete(deadline - asyncio.get_running_loop().time())
            rendered.exchanges = tab.exchanges.result()
        self._learn_from(rendered)
        return Loaded(await self._snapshot(job, document, rendered, LoadedBy.BROWSER, deadline), rendered)

    async def load_by_route(self, tab: Tab, job: Job, document: Document, deadline: float, *, rewrites: bool) -> Loaded:
        async with asyncio.timeout_at(deadline):
            rendering = Rendering(tab, job, document, self._options, deadline, self._handover)
            rendered = await rendering.by_route(self._explorer, rewrites=rewrites)
        self._learn_from(rendered)
        return Loaded(await self._snapshot(job, document, rendered, LoadedBy.ROUTE, deadline), rendered)

    def _learn_from(self, rendered: Rendered) -> None:
        if rendered.reading:
            self._unanswered.note_answered(rendered.reading.answered)
            self._unanswered.note_unanswered(rendered.reading.never_answered)

    async def _snapshot(
        self, job: Job, document: Document, rendered: Rendered, loaded: LoadedBy, deadline: float
    ) -> Snapshot:
        # The workers keep the time themselves, so that a wait behind another page does not fail this one.
        seconds = deadline - asyncio.get_running_loop().time()
        page = await read_live_page(job, document, rendered, self._options, self._identity, self._workers, seconds)
        if isinstance(page, Failure):
            raise UnreadablePageError(replace(page, loaded=LoadedBy.BROWSER))
        snapshot = snapshot_of(document, rendered, page, self._identity, loaded)
        if isinstance(snapshot, Failure):
            raise UnreadablePageError(snapshot)
        snapshot = replace(snapshot, sources=_sources_of(job, document, rendered))
        if rendered.exchanges:
            snapshot = replace(snapshot, exchanges=snapshot.exchanges + rendered.exchanges)
        if rendered.state != job.state:
            snapshot = replace(snapshot, state_after=rendered.state)
        if rendered.reading and self._options.keeps_html and not job.verify_only:
            return _with_html(snapshot, rendered.reading)
        return snapshot


def _with_html(snapshot: Snapshot, reading: Reading) -> Snapshot:
    detail = snapshot.detail
    for gap in reading.content_gaps:
        detail = with_content_gap(detail, gap)
    return replace(snapshot, source=reading.html, shown_html=reading.shown_html, detail=detail)


def _sources_of(job: Job, document: Document, rendered: Rendered) -> Sources | None:
    served = document.snapshot
    if served.sources is None or rendered.sources is None:
        return None
    if not all(is_repeatable(request_of(source), job, rendered.state) for source in rendered.sources):
        return None
    return replace(served.sources, requests=rendered.sources, scripts=served.fingerprint[:_FINGERPRINT_LENGTH])


def release_tab(tab: Tab, loaded: Loaded) -> None:
    """Makes the tab ready for its next page, or retires it if this page may still be keeping it busy."""
    if loaded.rendered.cut_off:
        tab.retire()
    else:
        tab.finish_page()
