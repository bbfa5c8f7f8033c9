"""Puts exchanges into the archive, and remembers for one run what became of each address."""

import asyncio
from collections.abc import Sequence
from functools import partial
from http import HTTPStatus
from typing import NamedTuple

from render_crawler._engine.archive.named_files import (
    NamedFile,
    files_named_in_body,
    may_name_files,
    target_of_redirect,
)
from render_crawler._engine.archive.warc_files import WarcFiles
from render_crawler._extract.small_pages import is_small_page
from render_crawler._model.exchanges import ExchangeKind, HttpExchange
from render_crawler._model.loading import Failure
from render_crawler._policy.secret_masks import MASKED, Mask, shows_mask
from render_crawler._workers.pool import WorkerPool

# Neither holds the whole file, and a replayer would give it to every request for that file.
_PARTIAL_STATUSES = (HTTPStatus.PARTIAL_CONTENT, HTTPStatus.NOT_MODIFIED)


class KnownFile(NamedTuple):
    # What a replay of it will ask for next.
    names: tuple[NamedFile, ...] = ()
    # Why the archive lacks it, or has it otherwise than a visitor would get it.
    gap: str | None = None


class FileStore:
    def __init__(self, files: WarcFiles, workers: WorkerPool) -> None:
        self._files = files
        self._workers = workers
        # By URL. Pages and data are not among them, since no other page names those as files.
        self.known: dict[str, KnownFile] = {}

    async def add(self, exchanges: Sequence[HttpExchange], mask: Mask) -> list[str | None]:
        """Gives the gap of each."""
        gaps = await asyncio.to_thread(self._write, exchanges, mask)
        for exchange, gap in zip(exchanges, gaps, strict=True):
            if _is_whole_file(exchange) and self._is_news(exchange):
                read = await self.read(exchange)
                self.known[exchange.url] = KnownFile(read.names, gap or read.gap)
        return gaps

    async def read(self, exchange: HttpExchange) -> KnownFile:
        if exchange.is_redirect:
            return KnownFile(target_of_redirect(exchange))
        if not may_name_files(exchange):
            return KnownFile()
        is_small = is_small_page(exchange.body or b"", {})
        return known_file_of(await self._workers.run(partial(files_named_in_body, exchange), is_quick=is_small))

    def _is_news(self, exchange: HttpExchange) -> bool:
        known = self.known.get(exchange.url)
        return known is None or known.gap not in (None, MASKED)

    def _write(self, exchanges: Sequence[HttpExchange], mask: Mask) -> list[str | None]:
        masked = [mask.exchange(exchange) for exchange in exchanges]
        self._files.write(each for each in masked if each.body is not None and not _is_partial(each))
        return [_gap_of(original, each) for original, each in zip(exchanges, masked, strict=True)]


def known_file_of(names: tuple[NamedFile, ...] | Failure) -> KnownFile:
    if isinstance(names, Failure):
        return KnownFile(gap=f"the files that it names are not known: {names.detail}")
    return KnownFile(names)


def _is_whole_file(exchange: HttpExchange) -> bool:
    is_file = exchange.kind in (ExchangeKind.FILE, ExchangeKind.FRAME) and exchange.method == "GET"
    return is_file and exchange.body is not None and not _is_partial(exchange)


def _is_partial(exchange: HttpExchange) -> bool:
    """A page's own answer is all that a visitor gets, whatever its status."""
    return exchange.status in _PARTIAL_STATUSES and exchange.kind is not ExchangeKind.PAGE


def _gap_of(original: HttpExchange, masked: HttpExchange) -> str | None:
    """A 404 is what every visitor gets, but a 503 or a 429 is not."""
    status = original.status or 0
    if original.problem:
        return original.problem
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.TOO_MANY_REQUESTS:
        return f"the server answered {status}"
    if _is_partial(original):
        return f"the server answered {status}, without the whole file"
    return MASKED if shows_mask(original, masked) else None
