"""Puts a page into the archive with all that it needs, before the log names it."""

import asyncio
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from render_crawler._analysis.wording import counted
from render_crawler._engine.archive.completion import Completion, DownloadLocks
from render_crawler._engine.archive.downloads import Downloads
from render_crawler._engine.archive.file_store import FileStore, KnownFile, known_file_of
from render_crawler._engine.archive.named_files import NamedFile, files_named_in_live_page
from render_crawler._engine.archive.warc_files import WarcFiles
from render_crawler._extract.small_pages import is_small_page
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.enums import LoadedBy
from render_crawler._model.exchanges import ExchangeKind, HttpExchange
from render_crawler._model.listener import Notify
from render_crawler._model.loading import DependencyKind, Job, Snapshot
from render_crawler._model.settings import Settings
from render_crawler._policy.secret_masks import Mask
from render_crawler._urls.parts import folder_of, without_route

_IS_A_SOCKET = "the messages of a WebSocket are not archived"
_SCRIPTS_NOT_RUN = "its JavaScript was not run, so what that would request is missing"


class Archived(NamedTuple):
    # Of the file with the page's document, from the log's folder.
    path: str
    # As in the record.
    gaps: dict[str, str]


class Archive:
    def __init__(self, settings: Settings, fetcher: Fetcher, folder: Path, crawl_began: str) -> None:
        self._workers = fetcher.workers
        self._files = WarcFiles(folder, crawl_began)
        self._store = FileStore(self._files, fetcher.workers)
        self._downloads = Downloads(settings, fetcher)
        self._locks = DownloadLocks()

    async def continue_earlier_runs(self, good_urls: Iterable[str], notify: Notify) -> None:
        """`good_urls` are those of the good pages in the log."""
        for path in await asyncio.to_thread(self._files.read_earlier_runs):
            notify(f"{path} is damaged. It is left as it is, and the archive goes on in a new file.")
        if missing := [url for url in good_urls if not self._files.file_of_page(without_route(url))]:
            pages = counted(len(missing), "page")
            notify(f"The archive lacks {pages} of the log, such as {missing[0]}. --fresh crawls them again.")

    async def add(self, job: Job, snapshot: Snapshot, mask: Mask) -> Archived:
        """The snapshot's first exchange is its document."""
        exchanges = [exchange for exchange in snapshot.exchanges if exchange.is_for_archive]
        document = exchanges[0]
        gaps = _gaps_by_url(exchanges, await self._store.add(exchanges, mask))
        gaps |= dict.fromkeys(_socket_urls(snapshot), _IS_A_SOCKET)
        if not snapshot.redirect_to:
            page = await self._read_page(snapshot, document)
            scripts_gap = _SCRIPTS_NOT_RUN if snapshot.live is None else None
            gaps[document.url] = "; ".join(filter(None, (gaps[document.url], page.gap, scripts_gap)))
            gaps |= await self._complete(job, mask, page.names, exchanges)
        await asyncio.to_thread(self._files.sync)
        path = self._files.file_of_page(mask.text(document.url))
        assert path is not None
        shown_gaps = {mask.text(url): mask.text(gap) for url, gap in gaps.items() if gap}
        return Archived(f"{path.parent.name}/{path.name}", shown_gaps)

    async def _read_page(self, snapshot: Snapshot, document: HttpExchange) -> KnownFile:
        """After a move to another folder, the live page's relative addresses no longer mean what they did."""
        has_moved = folder_of(snapshot.final_url or document.url) != folder_of(document.url)
        if snapshot.loaded is not LoadedBy.BROWSER or has_moved:
            return await self._store.read(document)
        read = partial(files_named_in_live_page, snapshot.source, document.url)
        return known_file_of(await self._workers.run(read, is_quick=is_small_page(snapshot.source, {})))

    async def _complete(
        self, job: Job, mask: Mask, named: tuple[NamedFile, ...], exchanges: list[HttpExchange]
    ) -> dict[str, str | None]:
        """A style sheet or a frame that only a script has loaded names files too."""
        loaded = [NamedFile(each.url, each.kind) for each in exchanges if each.url in self._store.known]
        had_already = {each.url for each in exchanges if each.kind is ExchangeKind.PAGE}
        completion = Completion(job, mask, self._store, self._downloads, self._locks)
        return await completion.run([*loaded, *named], had_already)


def _gaps_by_url(exchanges: list[HttpExchange], gaps: list[str | None]) -> dict[str, str | None]:
    """An answer makes up for a failed try of the same request, but not for another request to the same URL."""
    by_request: dict[tuple[str, str, bytes], str | None] = {}
    answered_last = sorted(zip(exchanges, gaps, strict=True), key=lambda pair: pair[0].body is not None)
    for exchange, gap in answered_last:
        by_request[exchange.url, exchange.method, exchange.request_body] = gap
    by_url: dict[str, str | None] = {}
    for (url, _method, _body), gap in by_request.items():
        by_url[url] = by_url.get(url) or gap
    return by_url


def _socket_urls(snapshot: Snapshot) -> list[str]:
    """A dependency has the scheme of the socket's handshake."""
    sockets = (each for each in snapshot.dependencies if each.kind == DependencyKind.SOCKET)
    return ["ws" + socket.url.removeprefix("http") for socket in sockets]
