"""Loads that are only for comparing with other pages: probes, and the last checks of shortcuts."""

from render_crawler._engine.jobs import Jobs
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.loading import Loader, Shortcut, Snapshot


class ExtraLoads:
    """They keep to robots.txt and the host's limits as pages do, but are not queued and get one attempt."""

    def __init__(self, jobs: Jobs, loader: Loader, fetcher: Fetcher) -> None:
        self._jobs = jobs
        self._loader = loader
        self._fetcher = fetcher

    async def load(
        self, url: str, *, shortcuts: dict[str, Shortcut] | None = None, is_probe: bool = False
    ) -> Snapshot | None:
        """None if the URL may not be requested, or gave no answer."""
        if self._fetcher.hosts.of(url).given_up:
            return None
        if await self._fetcher.robots.check(url, self._jobs.secrets()):
            return None
        async with self._fetcher.turn(url):
            job = self._jobs.for_comparing(url, shortcuts or {}, is_probe=is_probe)
            result = await self._loader.load(job)
        return result if isinstance(result, Snapshot) else None
