"""Keeps the log short: a script or data file that many pages share is spelled out only with the first of them."""

from msgspec.structs import replace

from render_crawler._model.recent_set import RecentSet
from render_crawler._model.records import Page
from render_crawler._model.sources import Source, spelled_out
from render_crawler._urls.parts import origin_of

# Between one and two times this many are remembered. One that is forgotten is merely spelled out again.
_REMEMBERED = 5_000


class WrittenSources:
    def __init__(self) -> None:
        # Hashes of a page's origin and a digest.
        self._written = RecentSet(_REMEMBERED)

    def shortened(self, page: Page) -> Page:
        """For a page that is recorded next."""
        if page.sources is None or not page.sources.requests:
            return page
        origin = origin_of(page.url)
        requests = tuple(self._shortened(origin, source) for source in spelled_out(page.sources))
        return replace(page, sources=replace(page.sources, requests=requests))

    def _shortened(self, origin: str, source: Source) -> Source | str:
        key = hash((origin, source.digest))
        was_written = key in self._written
        self._written.update([key])
        return source.digest if was_written else source
