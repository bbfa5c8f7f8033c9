"""The loader that renders: fetch the document, and hand it to a tab if it needs one."""

import asyncio
from collections.abc import Callable
from typing import Self

from msgspec.structs import replace

from render_crawler._browser.cdp.protocol import GoneError, ProtocolError
from render_crawler._browser.network.dns_cache import DnsCache
from render_crawler._browser.network.pending_loads import Endless
from render_crawler._browser.page import script
from render_crawler._browser.page.clicking import ControlMemory
from render_crawler._browser.page.load_comparison import agree, plainly_another_page, scripts_added_nothing
from render_crawler._browser.page.pool import Pool
from render_crawler._browser.page.rendering import Rendered, Rendering
from render_crawler._browser.page.snapshots import snapshot_of
from render_crawler._browser.page.tab import Outfit, StuckError, Tab
from render_crawler._browser.process.chromium import Chromium
from render_crawler._browser.process.tab_budget import Governor
from render_crawler._http.document import Document, as_served, too_many_links
from render_crawler._http.document_fetcher import Documents
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.enums import LoadedBy, LoadError
from render_crawler._model.loading import ANY_OTHER_FINGERPRINT, Failure, Fault, Job, Shortcut, Snapshot
from render_crawler._model.settings import Settings
from render_crawler._urls.parts import origin_of


class _SpoiltError(Exception):
    """Carries a good snapshot out of a tab that must not be used again."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot


class BrowserLoader:
    def __init__(
        self, settings: Settings, fetcher: Fetcher, notice: Callable[[str], None], cores: float | None
    ) -> None:
        self._options = settings.options
        self._documents = Documents(settings, fetcher)
        self._controls = ControlMemory()
        self._governor = Governor(settings.options, cores)
        self._outfit = Outfit(settings, script.source(settings), fetcher, DnsCache(fetcher.proxies), Endless())
        self.chromium = Chromium(settings, fetcher, notice)
        self._pool = Pool(self.chromium, self._outfit, self._governor)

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
        # The extra jobs fetch their documents meanwhile, so that no tab waits for one.
        tabs = self._governor.tabs
        return tabs if self._governor.fixed else tabs + (tabs + 1) // 2

    async def close(self) -> None:
        self._outfit.dns_cache.close()
        await self.chromium.close()

    async def load(self, job: Job) -> Snapshot | Failure:
        loop = asyncio.get_running_loop()
        began = loop.time()
        document = await self._documents.fetch(job)
        if isinstance(document, Failure):
            return document
        plan = job.shortcuts if document.snapshot.status == 200 else {}
        way = plan.get(document.snapshot.fingerprint) or plan.get(ANY_OTHER_FINGERPRINT)
        if way is Shortcut.HTTP or not self._needs_tab(document, job):
            return as_served(document, job, self._options.save)
        # The wait for a free tab is not the page's doing, so it does not count against the timeout.
        snapshot = await self._render(job, document, way, self._options.timeout - (loop.time() - began))
        return snapshot if isinstance(snapshot, Failure) else too_many_links(snapshot.links) or snapshot

    def _needs_tab(self, document: Document, job: Job) -> bool:
        draws = not job.verify_only and self._options.takes_pictures
        return document.scripted or (draws and document.snapshot.is_html and not document.snapshot.redirect_to)

    async def _render(self, job: Job, document: Document, way: Shortcut | None, seconds: float) -> Snapshot | Failure:
        app = origin_of(job.url), document.snapshot.fingerprint
        while True:
            try:
                async with self._pool.lend(app if way else None) as tab:
                    deadline = asyncio.get_running_loop().time() + seconds
                    async with asyncio.timeout_at(deadline):
                        return await self._in_tab(tab, job, document, way if tab.app == app else None, deadline)
            except StuckError:
                way = None
            except _SpoiltError as spoilt:
                return spoilt.snapshot
            except TimeoutError:
                return Failure(
                    LoadError.TIMEOUT, f"not rendered within {self._options.timeout:g} s (--timeout)", Fault.PAGE
                )
            except GoneError as error:
                # A renderer may have been killed from outside, or for another tab's use of memory.
                return Failure(LoadError.CRASHED, str(error), Fault.OURS)
            except ProtocolError as error:
                return Failure(LoadError.OTHER, str(error)[:300], Fault.PAGE)

    async def _in_tab(self, tab: Tab, job: Job, document: Document, way: Shortcut | None, deadline: float) -> Snapshot:
        """`way` is `route` or `check` if the tab's app can be moved to the page."""
        routed = None
        if way:
            previous = tab.showing
            routed = await self._by_route(tab, job, document, deadline)
            if way is Shortcut.ROUTE and plainly_another_page(routed, previous):
                return routed
            tab.finish()
        rendered = await Rendering(tab, job, document, self._options, deadline).in_full(self._controls)
        snapshot = self._snapshot(job, document, rendered, LoadedBy.BROWSER)
        if self._options.mode == "auto" and snapshot.status == 200:
            agreed = {Shortcut.HTTP: scripts_added_nothing(snapshot, rendered.reading, job.url)}
            snapshot = replace(snapshot, agreed=agreed | ({Shortcut.ROUTE: agree(routed, snapshot)} if routed else {}))
        if rendered.cut_off:
            raise _SpoiltError(snapshot)
        if snapshot.agreed.get(Shortcut.HTTP) is False and rendered.reading and not self._options.click:
            tab.keep_running(job.url, snapshot)
        else:
            tab.finish(keep_session=rendered.departure is not None)
        return snapshot

    async def _by_route(self, tab: Tab, job: Job, document: Document, deadline: float) -> Snapshot:
        """Half the time is kept for a full load."""
        if tab.showing and tab.url == job.url:
            return tab.showing
        halfway = (asyncio.get_running_loop().time() + deadline) / 2
        try:
            async with asyncio.timeout_at(halfway):
                rendered = await Rendering(tab, job, document, self._options, halfway).by_route()
        except (TimeoutError, ProtocolError):
            raise StuckError from None
        snapshot = self._snapshot(job, document, rendered, LoadedBy.ROUTE)
        tab.keep_running(job.url, snapshot)
        return snapshot

    def _snapshot(self, job: Job, document: Document, rendered: Rendered, loaded: LoadedBy) -> Snapshot:
        snapshot = snapshot_of(document, rendered, self._documents.identity, loaded)
        if reading := rendered.reading:
            self._outfit.endless.learn(reading.never_answered, reading.answered)
            if self._options.save and not job.verify_only:
                return replace(snapshot, source=reading.html)
        return snapshot
