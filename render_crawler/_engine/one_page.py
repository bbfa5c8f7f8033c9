"""Loads one page as a crawl does, by running a crawl that is shown no link but a redirect's."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from http import HTTPStatus
from pathlib import Path

import msgspec

from render_crawler._engine.empty_crawl import NO_PAGE
from render_crawler._engine.single_run import Service, SingleRun, open_single_run
from render_crawler._inputs.request import CrawlRequest
from render_crawler._model.enums import LoadError, Outcome, ScopeKind
from render_crawler._model.errors import CrawlError, InputError
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Failure, Job, Loader, Snapshot
from render_crawler._model.records import Page, Queued, Record
from render_crawler._model.settings import Settings
from render_crawler._urls.identity import Identity
from render_crawler._urls.resolving import resolve


class NotHtmlError(CrawlError):
    """The address leads to a file."""

    def __init__(self, record: Page, job: Job) -> None:
        kind = record.content_type or f"status {record.status}"
        super().__init__(f"{record.url} is not HTML ({kind}). Give a page's address.")
        self.record = record
        self.job = job


@dataclass(frozen=True)
class LoadedPage:
    # As a crawl would log it, but without links.
    record: Page
    job: Job
    snapshot: Snapshot
    # The addresses that led there, from the one that was asked for.
    redirects: tuple[str, ...]

    @property
    def url(self) -> str:
        return self.record.url


@dataclass(frozen=True)
class OnePage:
    run: SingleRun
    # Where a build folder is served. None for a site.
    folder_url: str | None

    async def load(self, loader: Loader) -> LoadedPage:
        """Call it once. Raises CrawlError, with the reason, if the address gives no good page."""
        without_links = _LoaderWithoutLinks(loader)
        listener = _Listener(self.run.notify)
        crawling = asyncio.create_task(self.run.crawl(without_links, listener))
        # The crawl would go on to wait out the host's Crawl-delay, for a probe that it is not given.
        listener.has_last_page.add_done_callback(lambda _: crawling.cancel())
        # Unlike `await crawling`, this tells the crawl's cancellation from our own.
        (error,) = await asyncio.gather(crawling, return_exceptions=True)
        if isinstance(error, CrawlError):
            if listener.pages and (last := listener.pages[-1]).outcome == Outcome.NOT_HTML:
                raise NotHtmlError(last, without_links.jobs[last.url])
            raise type(error)(self._reason(error))
        if isinstance(error, Exception):
            raise error
        *earlier, page = listener.pages
        if page.outcome != Outcome.OK:
            raise CrawlError(f"{page.url} gave no page ({page.detail or page.outcome}).")
        redirects = tuple(hop.url for hop in earlier if hop.redirect_to)
        return LoadedPage(page, without_links.jobs[page.url], without_links.snapshots[page.url], redirects)

    def _reason(self, error: CrawlError) -> str:
        """A crawl's own words speak of start URLs, sitemaps and the queue."""
        for host in self.run.fetcher.hosts.by_key.values():
            if host.given_up:
                return f"{self.run.settings.seeds[0]} was not loaded: {host.given_up}. Try again later."
        return str(error).removeprefix(NO_PAGE)


@asynccontextmanager
async def open_one_page(
    request: CrawlRequest, path: str | None, notify: Notify, service: Service | None = None
) -> AsyncIterator[OnePage]:
    """`path` names the page in a build folder, if that is not its first. No file is left behind."""
    if request.targets.folder is None:
        if path is not None:
            raise InputError(f"{path} can only name a page in a build folder. Give one URL.")
        if len(request.targets.seeds) > 1:
            raise InputError("That names several pages. Give one URL.")
        # Wherever a redirect leads, that is the page.
        request = replace(request, options=replace(request.options, scope=ScopeKind.ANY))
    with tempfile.TemporaryDirectory(dir=service.folder if service else None) as folder:
        async with open_single_run(request, Path(folder, "page.jsonl"), notify, service) as run:
            folder_url = run.settings.seeds[0] if request.targets.folder else None
            if path is not None:
                run = replace(run, settings=replace(run.settings, seeds=(url_in_folder(path, run.settings),)))
            yield OnePage(run, folder_url)


def url_in_folder(path: str, settings: Settings) -> str:
    (root,) = settings.seeds
    url = resolve(path, root)
    if url is None or not url.startswith(root):
        raise InputError(f"{path} is not in the folder, which is served at {root}. Give a path below that.")
    return Identity(settings.options.drop_param, settings.options.keep_param).of(url)


class _LoaderWithoutLinks:
    capacity = 1

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        # Both by URL. The snapshots have their links.
        self.jobs: dict[str, Job] = {}
        self.snapshots: dict[str, Snapshot] = {}
        self._wants_probe = False

    async def load(self, job: Job) -> Snapshot | Failure:
        if job.is_probe:
            return await self._probe(job)
        result = await self._loader.load(job)
        if isinstance(result, Failure):
            return result
        self.jobs[job.url] = job
        self.snapshots[job.url] = result
        self._wants_probe = result.status == HTTPStatus.NOT_FOUND
        links = [link for link in result.links if link.url == result.redirect_to]
        # With its detail, a sitemap would be read.
        detail = result.detail if result.is_html or result.status >= HTTPStatus.MULTIPLE_CHOICES else None
        return msgspec.structs.replace(result, links=links, detail=detail)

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
        self._queued_urls: set[str] = set()
        self.pages: list[Page] = []
        # A good page is not the last if it is a cookie gate, or the document of the route that was asked for.
        self.has_last_page: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def recorded(self, records: Sequence[Record]) -> None:
        for record in records:
            if isinstance(record, Queued):
                self._queued_urls.add(record.url)
            elif isinstance(record, Page):
                self._note_page(record)

    def _note_page(self, page: Page) -> None:
        self.pages.append(page)
        self._queued_urls.discard(page.url)
        if page.outcome == Outcome.OK and not self._queued_urls and not self.has_last_page.done():
            self.has_last_page.set_result(None)

    def notice(self, text: str) -> None:
        self._notify(text)
