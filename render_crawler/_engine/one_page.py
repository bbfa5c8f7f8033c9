"""Loads one page as a crawl does, by running a crawl that is shown no link but a redirect's."""

import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from http import HTTPStatus
from pathlib import Path

import msgspec

from render_crawler._engine.crawl import Crawl
from render_crawler._engine.crawl_settings import settings_for
from render_crawler._engine.empty_crawl import NO_PAGE
from render_crawler._engine.tasks import Tasks
from render_crawler._http.fetcher import Fetcher
from render_crawler._inputs.request import CrawlRequest
from render_crawler._log.writer import Log
from render_crawler._model.enums import LoadError, Outcome, ScopeKind
from render_crawler._model.errors import CrawlError, InputError
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Failure, Job, Loader, Snapshot
from render_crawler._model.records import Page, Record
from render_crawler._model.settings import Settings
from render_crawler._urls.identity import Identity
from render_crawler._urls.resolving import resolve


@dataclass(frozen=True)
class LoadedPage:
    # As a crawl would log it, but without links.
    record: Page
    snapshot: Snapshot
    # The addresses that led there, from the one that was asked for.
    redirects: tuple[str, ...]

    @property
    def url(self) -> str:
        return self.record.url


@dataclass(frozen=True)
class OnePage:
    """`settings` and `fetcher` are for the caller to start a loader with."""

    settings: Settings
    fetcher: Fetcher
    _tasks: Tasks
    _log_path: Path
    _notify: Notify

    async def load(self, loader: Loader) -> LoadedPage:
        """Call it once. Raises CrawlError, with the reason, if the address gives no good page."""
        without_links = _LoaderWithoutLinks(loader)
        listener = _Listener(self._notify)
        with Log(self._log_path) as log:
            crawl = Crawl(self.settings, log, self.fetcher, without_links, self._tasks, listener)
            await crawl.prepare_to_start()
            try:
                await crawl.run()
            except CrawlError as error:
                raise type(error)(self._reason(error, listener.pages)) from None
        *earlier, page = listener.pages
        if page.outcome != Outcome.OK:
            raise CrawlError(f"{page.url} gave no page ({page.detail or page.outcome}).")
        redirects = tuple(hop.url for hop in earlier if hop.redirect_to)
        return LoadedPage(page, without_links.snapshots[page.url], redirects)

    def _reason(self, error: CrawlError, pages: list[Page]) -> str:
        """A crawl's own words speak of start URLs, sitemaps and the queue."""
        if pages and pages[-1].outcome == Outcome.NOT_HTML:
            page = pages[-1]
            return f"{page.url} is not HTML ({page.content_type or f'status {page.status}'}). Give a page's address."
        for host in self.fetcher.hosts.by_key.values():
            if host.given_up:
                return f"{self.settings.seeds[0]} was not loaded: {host.given_up}. Try again later."
        return str(error).removeprefix(NO_PAGE)


@asynccontextmanager
async def open_one_page(request: CrawlRequest, path: str | None, notify: Notify) -> AsyncIterator[OnePage]:
    """`path` names the page in a build folder, if that is not its first. No file is left behind."""
    if request.targets.folder is None:
        if path is not None:
            raise InputError(f"{path} can only name a page in a build folder. Give one URL.")
        if len(request.targets.seeds) > 1:
            raise InputError("That names several pages. Give one URL.")
        # Wherever a redirect leads, that is the page.
        request = replace(request, options=replace(request.options, scope=ScopeKind.ANY))
    with tempfile.TemporaryDirectory() as folder:
        log_path = Path(folder, "page.jsonl")
        async with settings_for(request, log_path) as settings:
            if path is not None:
                settings = replace(settings, seeds=(_url_in_folder(path, settings),))
            tasks = Tasks()
            fetcher = Fetcher(settings, notify, on_room=tasks.wake)
            try:
                yield OnePage(settings, fetcher, tasks, log_path, notify)
            finally:
                await fetcher.close()


def _url_in_folder(path: str, settings: Settings) -> str:
    (root,) = settings.seeds
    url = resolve(path, root)
    if url is None or not url.startswith(root):
        raise InputError(f"{path} is not in the folder, which is served at {root}. Give a path below that.")
    return Identity(settings.options.drop_param, settings.options.keep_param).of(url)


class _LoaderWithoutLinks:
    capacity = 1

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        # By URL, with their links.
        self.snapshots: dict[str, Snapshot] = {}
        self._wants_probe = False

    async def load(self, job: Job) -> Snapshot | Failure:
        if job.is_probe:
            return await self._probe(job)
        result = await self._loader.load(job)
        if isinstance(result, Failure):
            return result
        self.snapshots[job.url] = result
        self._wants_probe = result.status == HTTPStatus.NOT_FOUND
        links = [link for link in result.links if link.url == result.redirect_to]
        # With its detail, a sitemap would be read.
        detail = result.detail if result.is_html or result.status >= HTTPStatus.MULTIPLE_CHOICES else None
        return msgspec.structs.replace(result, links=links, final_url=None, detail=detail)

    async def _probe(self, job: Job) -> Snapshot | Failure:
        """Only for an app whose host answers every route with 404 does a probe decide whether the page is good."""
        if not self._wants_probe:
            return Failure(LoadError.OTHER, "not needed for one page")
        self._wants_probe = False
        return await self._loader.load(job)

    async def close(self) -> None:
        """The loader is the caller's to close."""


class _Listener:
    wants_more = True

    def __init__(self, notify: Notify) -> None:
        self._notify = notify
        self.pages: list[Page] = []

    def recorded(self, records: Sequence[Record]) -> None:
        self.pages += [record for record in records if isinstance(record, Page)]

    def notice(self, text: str) -> None:
        self._notify(text)
