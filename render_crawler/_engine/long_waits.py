"""Tells a host that asks everyone to come back much later from a page that does, such as one under maintenance."""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass, field

from render_crawler._engine.control_pages import ControlPages
from render_crawler._frontier.host_limits import Host, HostLimits, host_key
from render_crawler._model.loading import Failure
from render_crawler._policy.retries import host_trouble

# Without any sign that a page can still be loaded, no more than this many in one run are taken to ask for themselves.
_MOST_PAGES_WITHOUT_PROGRESS = 8


@dataclass
class _History:
    """Of one host, in this run."""

    asking_urls: set[str] = field(default_factory=set)
    pages_without_progress: int = 0
    # One page is judged at a time, so that a host that does ask everyone gets only one more request.
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class LongWaits:
    def __init__(self, hosts: HostLimits, control_pages: ControlPages) -> None:
        self._hosts = hosts
        self._control_pages = control_pages
        # By `host_key`.
        self._histories: defaultdict[str, _History] = defaultdict(_History)

    async def is_only_for_page(self, url: str, seconds: float) -> bool:
        """If not, the host is left for the next run."""
        host = self._hosts.of(url)
        history = self._histories[host_key(url)]
        history.asking_urls.add(url)
        with host.pages_held_back():
            async with history.lock:
                if not host.given_up and await self._serves_other_pages(host, url, history):
                    return True
                host.back_off(time.monotonic(), seconds)
                return False

    async def _serves_other_pages(self, host: Host, url: str, history: _History) -> bool:
        # A page that is still to be loaded says the most, since one that worked before may come from a cache.
        queued_page = self._control_pages.queued_page(url, other_than=history.asking_urls)
        if queued_page and await self._answers(queued_page):
            return True
        is_the_only_one_left = queued_page is None and len(history.asking_urls) == 1
        # Or else a few such pages at the head of the queue would stop every later run as well.
        has_loaded_nothing = host.good_pages.first is None
        good_page = self._control_pages.good_page(url)
        if good_page is None or not (is_the_only_one_left or has_loaded_nothing):
            return False
        history.pages_without_progress += 1
        return history.pages_without_progress <= _MOST_PAGES_WITHOUT_PROGRESS and await self._answers(good_page)

    async def _answers(self, url: str) -> bool:
        answer = await self._control_pages.ask(url)
        return not isinstance(answer, Failure) and not host_trouble(answer)
