"""Adds to the archive the files that one page names, and those that they name in turn."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from weakref import WeakValueDictionary

from render_crawler._engine.archive.downloads import Downloads
from render_crawler._engine.archive.file_store import FileStore, KnownFile
from render_crawler._engine.archive.named_files import NamedFile
from render_crawler._model.enums import LoadError
from render_crawler._model.limits import EXCHANGES_PER_PAGE, REDIRECT_HOPS
from render_crawler._model.loading import Failure, Job
from render_crawler._policy.kept_bodies import TOO_MANY, not_sent
from render_crawler._policy.secret_masks import Mask
from render_crawler._urls.parts import origin_of

# As many as a browser opens connections to one host. The host's own limits apply as well.
_DOWNLOADS_AT_ONCE = 6
# A host that hangs must not cost a page the whole --timeout for each of its files.
_MOST_TIMEOUTS = 3
_TOO_DEEP = f"more than {REDIRECT_HOPS} redirects, imports or frames lead to it"

# By URL. Pages that name the same file at the same time wait for one download.
DownloadLocks = WeakValueDictionary[str, asyncio.Lock]


class Completion:
    """Used once."""

    def __init__(self, job: Job, mask: Mask, store: FileStore, downloads: Downloads, locks: DownloadLocks) -> None:
        self._job = job
        self._mask = mask
        self._store = store
        self._downloads = downloads
        self._locks = locks
        self._room = asyncio.Semaphore(_DOWNLOADS_AT_ONCE)
        self._timeouts_by_origin: Counter[str] = Counter()
        self._gaps: dict[str, str | None] = {}

    async def run(self, files: Iterable[NamedFile], had_already: set[str]) -> dict[str, str | None]:
        """Gives the gap of each file by its URL, or None. `had_already` holds URLs that need no look."""
        waiting = self._unseen(files, had_already)
        for _ in range(REDIRECT_HOPS):
            known = await self._get_all(waiting)
            self._gaps.update((file.url, each.gap) for file, each in zip(waiting, known, strict=True))
            waiting = self._unseen((name for each in known for name in each.names), had_already)
            if not waiting:
                break
        return self._gaps | {file.url: _TOO_DEEP for file in waiting}

    def _unseen(self, files: Iterable[NamedFile], had_already: set[str]) -> list[NamedFile]:
        by_url = {file.url: file for file in files if file.url not in self._gaps and file.url not in had_already}
        unseen = list(by_url.values())
        room = EXCHANGES_PER_PAGE - len(self._gaps)
        if 0 <= room < len(unseen):
            self._gaps[unseen[room].url] = TOO_MANY
        return unseen[: max(room, 0)]

    async def _get_all(self, files: list[NamedFile]) -> list[KnownFile]:
        known = {file: self._store.known.get(file.url) for file in files}
        unknown = [file for file in files if known[file] is None]
        # None may run on when another has raised.
        results = await asyncio.gather(*map(self._get, unknown), return_exceptions=True)
        for file, result in zip(unknown, results, strict=True):
            if isinstance(result, BaseException):
                raise result
            known[file] = result
        return [known[file] or KnownFile() for file in files]

    async def _get(self, file: NamedFile) -> KnownFile:
        if refusal := self._downloads.refusal(file, self._job):
            return KnownFile(gap=None if refusal.is_unwanted else not_sent(refusal.reason))
        async with self._room, self._locks.setdefault(file.url, asyncio.Lock()):
            if file.url in self._store.known:
                return self._store.known[file.url]
            if self._timeouts_by_origin[origin_of(file.url)] >= _MOST_TIMEOUTS:
                return KnownFile(gap=not_sent(f"{_MOST_TIMEOUTS} other files of its host got no answer"))
            return self._store.known.setdefault(file.url, await self._download(file))

    async def _download(self, file: NamedFile) -> KnownFile:
        exchange = await self._downloads.get(file, self._job)
        if isinstance(exchange, Failure):
            if exchange.error is LoadError.TIMEOUT:
                self._timeouts_by_origin[origin_of(file.url)] += 1
            return KnownFile(gap=exchange.detail)
        (gap,) = await self._store.add([exchange], self._mask)
        return KnownFile(gap=gap)
