"""Stands in for the browser in each actor: after a pause, it returns what a page with 100 links would give."""

import asyncio
import hashlib
from typing import Self

from render_crawler._model.gist import Gist
from render_crawler._model.loading import Job, Snapshot
from render_crawler._model.records import Facts, Link

# Most links of a real page are its site's navigation, or lead to pages that are known already.
NAVIGATION, RELATED, NEW = 60, 37, 3


class StandIn:
    """Much faster than a browser, so that a few of them saturate the coordinator."""

    capacity, pause = 64, 0.1

    def __init__(self, origin: str, pages: int) -> None:
        self._origin, self._pages = origin, pages
        self._navigation = [self._link(n) for n in range(NAVIGATION)]

    @classmethod
    async def start(cls, settings, fetcher, notice, cores) -> Self:
        return cls(settings.seeds[0].rstrip("/"), settings.options.max_pages)

    async def load(self, job: Job) -> Snapshot:
        await asyncio.sleep(self.pause)
        if job.is_probe:
            return Snapshot(status=404)
        number = int(job.url.rpartition("-")[2]) if "/products/" in job.url else 0
        # Each page is found once and loaded once, as in a whole crawl.
        new = [n for n in range(NEW * number + 1, NEW * number + NEW + 1) if n < self._pages]
        related = [(number * 31 + n * 7919) % (number + 1) for n in range(RELATED + NEW - len(new))]
        digest = hashlib.sha256(job.url.encode()).hexdigest()[:16]
        title = f"Walking boot, model {number}"
        facts = Facts(title=title, description=f"{title}. " * 6, h1=title, words=600, text_hash=digest)
        return Snapshot(
            status=200,
            content_type="text/html",
            is_html=True,
            loaded="browser",
            served=Facts(title="Shop", words=4, text_hash="0" * 16),
            live=facts,
            view_hash=digest,
            gist=Gist(frozenset(range(100 * number, 100 * number + 100))),
            links=[*self._navigation, *map(self._link, new + related)],
            latency=0.03,
        )

    async def close(self) -> None:
        pass

    def _link(self, number: int) -> Link:
        url = f"{self._origin}/products/walking-boot-{number}"
        return Link(url, f"Walking boot, model {number}", False, True, "anchor")


class BrowserPaced(StandIn):
    """About as fast as a browser on four cores, so that few of its pages share a call."""

    capacity, pause = 9, 0.3
