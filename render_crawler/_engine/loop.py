"""The crawl loop: start what may be started now, then sleep until something changes."""

import math
import time

from render_crawler._engine.dispatcher import Dispatcher
from render_crawler._engine.tasks import Tasks
from render_crawler._engine.visit import Visitor
from render_crawler._frontier.host_limits import HostLimits
from render_crawler._model.listener import CrawlListener

# The loader's capacity can grow, and the sitemaps' hold can end, without anything waking the loop.
_LONGEST_SLEEP_SECONDS = 1.0


class CrawlLoop:
    def __init__(
        self,
        dispatcher: Dispatcher,
        visitor: Visitor,
        hosts: HostLimits,
        listener: CrawlListener,
        tasks: Tasks,
    ) -> None:
        self._dispatcher = dispatcher
        self._visitor = visitor
        self._hosts = hosts
        self._listener = listener
        self._tasks = tasks
        # How long queued pages were held up by their hosts' limits, and by the loader's.
        self.seconds_held_by_hosts = 0.0
        self.seconds_held_by_loader = 0.0

    async def run(self, max_time: float | None) -> bool:
        """True when nothing is left that this run can do, and False when the time is up first."""
        deadline = time.monotonic() + (max_time or math.inf)
        while time.monotonic() < deadline:
            self._dispatcher.dispatch(self._has_capacity)
            if self._is_idle():
                self._visitor.shortcuts.start_last_checks()
                if not self._tasks.any_running:
                    return True
            await self._sleep(deadline)
        return False

    def _has_capacity(self) -> bool:
        return not self._loader_is_busy() and self._listener.wants_more

    def _loader_is_busy(self) -> bool:
        return self._hosts.in_flight >= self._visitor.capacity

    def _is_idle(self) -> bool:
        return not self._tasks.any_running and not self._dispatcher.can_start_more

    async def _sleep(self, deadline: float) -> None:
        now = time.monotonic()
        loader_is_busy = self._loader_is_busy()
        pages_are_waiting = self._dispatcher.has_waiting_urls
        until = min(deadline, now + _LONGEST_SLEEP_SECONDS)
        if not loader_is_busy:
            until = min(until, self._dispatcher.next_chance(now))
        await self._tasks.until_woken(until - now)

        if pages_are_waiting and loader_is_busy:
            self.seconds_held_by_loader += time.monotonic() - now
        elif pages_are_waiting:
            self.seconds_held_by_hosts += time.monotonic() - now
