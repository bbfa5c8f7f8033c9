"""The crawl loop: hand out what may be loaded now, then sleep until something changes."""

import asyncio
import math
import time

from render_crawler._engine.empty_crawl import why_nothing_was_crawled
from render_crawler._engine.sitemaps import SitemapReader
from render_crawler._engine.state import Run, timestamp
from render_crawler._engine.visits import Visits
from render_crawler._frontier.admission import Admission, skipped
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.queue import OUTSIDE
from render_crawler._model.errors import CrawlError
from render_crawler._model.options import for_the_log
from render_crawler._model.records import End, Record, Start
from render_crawler._model.version import __version__

SYNC_SECONDS = 1.0


class Crawl:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.permissions = run.client.robots
        self.admission = Admission(run.settings, run.frontier, self.permissions.known_refusal)
        self._visits = Visits(run, self.permissions, self.admission)
        self._sitemaps = SitemapReader(run, self.permissions, self.admission)
        self._looked_again: set[str] = set()

    async def go(self, opening: list[Record]) -> None:
        """Crawl to the end, a limit, an error or cancellation, and say in the log which it was."""
        run = self.run
        options = for_the_log(run.options)
        run.record([Start(version=__version__, time=timestamp(), seeds=list(run.settings.seeds), options=options)])
        syncing = asyncio.create_task(self._keep_syncing())
        reason, detail = "error", None
        try:
            run.record(opening)
            reason = await self._loop(syncing)
        except asyncio.CancelledError:
            reason = "interrupted"
            raise
        except CrawlError as error:
            detail = str(error)
            raise
        finally:
            syncing.cancel()
            await run.cancel_tasks()
            run.record([End(time=timestamp(), reason=reason, detail=detail)])
            run.log.sync()

    async def _loop(self, syncing: asyncio.Task[None]) -> str:
        run = self.run
        deadline = time.monotonic() + (run.options.max_time or math.inf)
        while (now := time.monotonic()) < deadline:
            self._hand_out(now)
            if not run.tasks and (self._is_full() or not self._waiting_hosts()) and not self._take_second_looks():
                return self._conclusion()
            busy = run.pace.in_flight >= run.loader.capacity
            waiting = run.frontier.counts["queued"] > self._visits.open and not self._is_full()
            await run.until_woken(min(deadline, now + SYNC_SECONDS if busy else self._next_change(now)) - now)
            run.seconds_held_by["loader" if busy else "host"] += waiting * (time.monotonic() - now)
            if syncing.done():
                syncing.result()
        return "max_time"

    def _hand_out(self, now: float) -> None:
        run = self.run
        while run.pace.in_flight < run.loader.capacity and not self._is_full() and run.observer.wants_more:
            best = run.frontier.queue.best(now, lambda host: run.pace.takes_pages(host, now))
            if best is None or (best[0] == OUTSIDE and (self._visits.open_at_home or self._waiting_hosts(OUTSIDE))):
                break
            entry = best[1]
            if self._sitemaps.hold_back(entry, now):
                break
            # Judged again, because robots.txt may be newly read and a trap newly seen.
            if refusal := self.admission.refusal_of(entry):
                if refusal.reason != "robots" or not self.permissions.must_read(entry.url):
                    run.record([skipped(entry, refusal)])
                    continue
            if self.permissions.must_read(entry.url):
                self._read_robots(entry)
            else:
                self._visits.begin(entry, now)
        if not self._is_full():
            self._sitemaps.start_when_due(now)

    def _read_robots(self, entry: Entry) -> None:
        pace = self.run.pace
        host = pace.of(entry.url)
        host.urgent_requests += 1
        pace.begin_request(host, None)

        def done() -> None:
            host.urgent_requests -= 1
            pace.end_request(host)

        self.run.spawn(self.permissions.read(entry.url, self.run.secrets()), done)

    def _is_full(self) -> bool:
        """Counts the visits under way as pages, so that none is requested beyond the limit."""
        return self.run.frontier.counts["ok"] + self._visits.open >= (self.run.options.max_pages or math.inf)

    def _waiting_hosts(self, below_tier: int = OUTSIDE + 1) -> set[str]:
        return {host for host in self.run.frontier.queue.hosts(below_tier) if not self.run.pace.is_given_up(host)}

    def _next_change(self, now: float) -> float:
        queue = self.run.frontier.queue
        times = (queue.next_retry(), self.run.pace.next_free(queue.hosts(), now))
        return min([now + SYNC_SECONDS, *(moment for moment in times if moment and moment > now)])

    def _take_second_looks(self) -> bool:
        run = self.run
        for url in set(run.shortcuts.last_unchecked()) - self._looked_again:
            self._looked_again.add(url)
            if not run.pace.of(url).given_up:
                run.spawn(self._visits.second_look(url))
        return bool(run.tasks)

    def _conclusion(self) -> str:
        run = self.run
        if self._is_full():
            return "max_pages" if run.frontier.counts["queued"] else "finished"
        own = {origin.partition("://")[2] for origin in run.frontier.scope.origins}
        for host in sorted(run.frontier.queue.hosts(), key=lambda host: host in own):
            problem = f"Stopped asking {host}: {run.pace.by_key[host].given_up}. Its URLs stay queued"
            if host in own:
                raise CrawlError(f"{problem}; run the same command later to continue.")
            run.observer.notice(f"{problem} for the next run.")
        if not run.frontier.counts["ok"]:
            raise CrawlError(why_nothing_was_crawled(run, self.admission))
        return "finished"

    async def _keep_syncing(self) -> None:
        while True:
            await asyncio.sleep(SYNC_SECONDS)
            await asyncio.to_thread(self.run.log.sync)
