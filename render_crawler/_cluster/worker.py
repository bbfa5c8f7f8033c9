"""What runs inside an actor: the same loader as on one machine, with its own browser and its own copy of the jar."""

import asyncio
import os
import pickle
import pkgutil
from contextlib import AsyncExitStack, suppress

from msgspec import msgpack

from render_crawler._cluster.messages import Order, Plan, Report, Trouble
from render_crawler._http.cookies import key_of
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.errors import CrawlError
from render_crawler._model.loading import Failure, Loader

_QUIET_SECONDS = 1
_orders = msgpack.Decoder(Order)


class Worker:
    def __init__(self) -> None:
        self._report = Report()
        self._has_news = asyncio.Event()
        self._tasks: set[asyncio.Task[object]] = set()
        self._cleanup = AsyncExitStack()

    async def start(self, plan: Plan, cores: int) -> Trouble | None:
        starting = asyncio.create_task(self._start(plan, cores))
        self._hold(starting)
        try:
            await starting
        except CrawlError as error:
            return Trouble.of(error)
        # The coordinator waits for the first report to learn the capacity.
        self._has_news.set()
        return None

    def take(self, orders: list[bytes]) -> None:
        """Each job begins at once, so that the gaps that the coordinator left between them reach the site."""
        for order in map(_orders.decode, orders):
            for cookie in order.cookies:
                # A change that has yet to be reported will overrule this one everywhere.
                if key_of(cookie) not in self._unreported:
                    self._jar.put(cookie, self._unreported)
            self._hold(asyncio.create_task(self._load(order)))

    async def report(self) -> bytes:
        """Waits for a result, but not for long: a report is also the sign of life."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_QUIET_SECONDS):
                await self._has_news.wait()
        self._has_news.clear()
        report, self._report = self._report, Report()
        report.capacity, report.cookies = self._loader.capacity, list(self._unreported.values())
        self._unreported.clear()
        return msgpack.encode(report)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._cleanup.aclose()

    async def _start(self, plan: Plan, cores: int) -> None:
        if plan.folder:
            os.chdir(plan.folder)
        settings = pickle.loads(plan.pickled_settings)
        fetcher = Fetcher(settings, self._notice)
        self._cleanup.push_async_callback(fetcher.close)
        self._jar, self._unreported = fetcher.jar, fetcher.jar.subscribe()
        renderer = pkgutil.resolve_name(plan.renderer)
        self._loader: Loader = await renderer.start(settings, fetcher, self._notice, cores=cores)
        self._cleanup.push_async_callback(self._loader.close)

    async def _load(self, order: Order) -> None:
        try:
            result = await self._loader.load(order.job)
        except Exception as error:
            self._report.trouble = Trouble.of(error)
        else:
            if isinstance(result, Failure):
                self._report.failures[order.ticket] = result
            else:
                self._report.snapshots[order.ticket] = result
        self._has_news.set()

    def _notice(self, text: str) -> None:
        self._report.notices.append(text)

    def _hold(self, task: asyncio.Task[object]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
