"""Loads each route as a first-time visitor would, and keeps what the app showed."""

import asyncio
from pathlib import Path

import msgspec
from msgspec.structs import replace

from render_crawler._extract.hashing import digest
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.loading import Failure, Job, Loader, Snapshot
from render_crawler._model.prerendering import AppView, PrerenderTask
from render_crawler._urls.parts import path_of, target_of

COPY_SEED = 1


class FirstVisits:
    """The loader of the crawl that finds the routes. Afterwards it loads them again, for the proof."""

    def __init__(self, loader: Loader, fetcher: Fetcher, folder: Path, retries: int) -> None:
        """The views are kept in `folder`, since a large site's would not fit into memory."""
        self._loader = loader
        self._fetcher = fetcher
        self._folder = folder
        self._retries = retries
        self._jobs: dict[str, Job] = {}
        self._room: asyncio.Semaphore | None = None

    @property
    def capacity(self) -> int:
        return self._loader.capacity

    async def load(self, job: Job) -> Snapshot | Failure:
        job = replace(job, referrer=None)
        if job.is_probe:
            return await self._loader.load(replace(job, prerender=PrerenderTask(random_seed=COPY_SEED)))
        self._jobs[job.url] = job
        can_have_file = target_of(job.url) == path_of(job.url)
        task = PrerenderTask(random_seed=COPY_SEED, wants_copy=can_have_file, in_fixed_order=can_have_file)
        result = await self._loader.load(replace(job, prerender=task))
        if isinstance(result, Failure):
            return replace(result, state_after=None)
        self._keep_view(job.url, result)
        # A file is the same for all visitors, so no page may pass on what it stores. A cookie gate is the exception.
        return replace(result, app_view=None, state_after=result.state_after if result.redirect_to else None)

    async def close(self) -> None:
        """The loader is the caller's to close."""

    def view_of(self, url: str) -> AppView | None:
        """None if the page needed no tab."""
        file = self._file_for(url)
        return msgspec.msgpack.decode(file.read_bytes(), type=AppView) if file.exists() else None

    async def load_unlinked(self, url: str) -> Snapshot | Failure:
        """Like `load`, for an address that the crawl may not have met."""
        result = await self.load_again(url, PrerenderTask(random_seed=COPY_SEED, wants_copy=True, in_fixed_order=True))
        if isinstance(result, Snapshot):
            self._keep_view(url, result)
        return result

    async def load_again(self, url: str, task: PrerenderTask) -> Snapshot | Failure:
        """After the crawl. Trouble that may pass gets further attempts."""
        known_job = self._jobs.get(url) or next(iter(self._jobs.values()))
        job = replace(known_job, url=url, fragments=(), verify_only=True, prerender=task)
        self._room = self._room or asyncio.Semaphore(self.capacity)
        attempts_left = self._retries
        while True:
            async with self._room, self._fetcher.turn(url):
                result = await self._loader.load(job)
            if attempts_left == 0 or not (isinstance(result, Failure) or result.passing_failures):
                return result
            attempts_left -= 1

    def _keep_view(self, url: str, snapshot: Snapshot) -> None:
        if snapshot.app_view:
            self._file_for(url).write_bytes(msgspec.msgpack.encode(snapshot.app_view))

    def _file_for(self, url: str) -> Path:
        return self._folder / f"{digest(url)}.view"
