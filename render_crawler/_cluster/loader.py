"""The loader that hands each job to the least busy worker of a Ray cluster."""

import asyncio
import itertools
import math
import os
import pickle
import sys
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field, replace
from typing import Any, Self

from msgspec import msgpack

from render_crawler._cluster.messages import (
    LOCAL,
    Joined,
    Lost,
    Message,
    Order,
    Parcel,
    Plan,
    Pulse,
    Report,
    Trouble,
    cluster_name,
)
from render_crawler._cluster.process import DriverProcess
from render_crawler._cluster.watchdog import Watchdog
from render_crawler._http.cookies import Key, key_of
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.enums import LoadError
from render_crawler._model.errors import CrawlError, InputError
from render_crawler._model.loading import Failure, Fault, Job, Snapshot
from render_crawler._model.settings import Cookie, Settings

_BROWSER = "render_crawler._browser.loader:BrowserLoader"
_reports = msgpack.Decoder(Report)


@dataclass
class _Worker:
    number: int
    node: str
    unsent_cookies: dict[Key, Cookie]
    capacity: int = 0
    waiting: dict[int, asyncio.Future[Snapshot | Failure]] = field(default_factory=dict)


class ClusterLoader:
    def __init__(
        self, settings: Settings, fetcher: Fetcher, notice: Callable[[str], None], driver: DriverProcess
    ) -> None:
        self._jar, self._notice, self._driver = fetcher.jar, notice, driver
        self._address = settings.options.ray or LOCAL
        self._watchdog = Watchdog(self._address)
        self._workers: dict[int, _Worker] = {}
        self._capacity, self._most = 0, settings.options.concurrency or sys.maxsize
        self._tickets = itertools.count()
        self._said: set[str] = set()
        self._changed = asyncio.Event()
        self._error: Exception | None = None
        self._tasks = [asyncio.create_task(self._guarded(step)) for step in (self._listen, self._watch)]

    @classmethod
    async def start(
        cls, settings: Settings, fetcher: Fetcher, notice: Callable[[str], None], renderer: str = _BROWSER
    ) -> Self:
        """`renderer` names the loader class that the workers run."""
        plan = _plan(settings, renderer)
        loader = cls(settings, fetcher, notice, await DriverProcess.start(plan.address))
        loader._driver.channel.send(plan)
        try:
            await loader._until(lambda: loader._watchdog.is_ready(loader._working()))
        except BaseException:
            await loader.close()
            raise
        return loader

    @property
    def capacity(self) -> int:
        # Raised here too, so that a crawl with no page in flight does not wait on a cluster that is gone.
        if self._error:
            raise self._error
        return min(self._capacity, self._most)

    async def load(self, job: Job) -> Snapshot | Failure:
        await self._until(lambda: self._capacity > 0)
        worker = min(self._workers.values(), key=lambda w: len(w.waiting) / w.capacity if w.capacity else math.inf)
        # To the back, so that equally busy workers take turns.
        self._workers[worker.number] = self._workers.pop(worker.number)
        order = Order(next(self._tickets), job, list(worker.unsent_cookies.values()))
        worker.unsent_cookies.clear()
        self._driver.channel.send(Parcel(worker.number, msgpack.encode(order)))
        worker.waiting[order.ticket] = asyncio.get_running_loop().create_future()
        try:
            return await worker.waiting[order.ticket]
        finally:
            del worker.waiting[order.ticket]

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await self._driver.stop()

    def _working(self) -> int:
        return sum(worker.capacity > 0 for worker in self._workers.values())

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not self._error and not condition():
            self._changed.clear()
            await self._changed.wait()
        if self._error:
            raise self._error

    async def _guarded(self, step: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Passes the first error of a background step on to whoever uses the loader."""
        try:
            await step()
        except Exception as error:
            self._error = self._error or error
            self._changed.set()
            for worker in self._workers.values():
                for result in worker.waiting.values():
                    if not result.done():
                        result.set_exception(self._error)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(1)
            self._watchdog.tick(self._working())

    async def _listen(self) -> None:
        while messages := await self._driver.channel.receive():
            for message in messages:
                self._hear(message)
            self._changed.set()
        raise CrawlError(
            f"The connection to {cluster_name(self._address)} ended ({self._driver.last_words()}). "
            "Check that the cluster runs and that this machine is one of its nodes, then run the same command again."
        )

    def _hear(self, message: Message) -> None:
        match message:
            case Parcel(number, content):
                self._take_report(self._workers[number], _reports.decode(content))
            case Pulse():
                self._watchdog.hear(message)
            case Joined(number, node):
                unsent = self._jar.subscribe()
                unsent |= {key_of(cookie): cookie for cookie in self._jar.all()}
                self._workers[number] = _Worker(number, node, unsent)
            case Lost(number):
                self._lose(self._workers.pop(number))
            case Trouble():
                raise message.as_error()

    def _take_report(self, worker: _Worker, report: Report) -> None:
        if report.trouble:
            raise report.trouble.as_error()
        self._resize(worker, report.capacity)
        for cookie in report.cookies:
            worker.unsent_cookies.pop(key_of(cookie), None)
            self._jar.put(cookie, worker.unsent_cookies)
        for text in report.notices:
            # Every node has the same things to say.
            if text not in self._said:
                self._said.add(text)
                self._notice(text)
        for ticket, outcome in (report.snapshots | report.failures).items():
            if (result := worker.waiting.get(ticket)) and not result.done():
                result.set_result(outcome)

    def _lose(self, lost: _Worker) -> None:
        # Its neighbours get nothing until they report again, or a page could use up its attempts on one dead node.
        for worker in [lost, *self._workers.values()]:
            if worker.node == lost.node:
                self._resize(worker, 0)
        remedy = "its pages go to the others" if self._workers else "waiting for another"
        self._notice(f"A worker on {lost.node} was lost; {remedy}.")
        # The crawl hands these out again, which keeps them under --delay and --per-host.
        for result in lost.waiting.values():
            if not result.done():
                result.set_result(Failure(LoadError.CRASHED, f"the worker on {lost.node} was lost", Fault.OURS))

    def _resize(self, worker: _Worker, capacity: int) -> None:
        self._capacity += capacity - worker.capacity
        worker.capacity = capacity


def _plan(settings: Settings, renderer: str) -> Plan:
    address = settings.options.ray or LOCAL
    if sys.platform == "win32":
        raise InputError("--ray works on Linux and macOS only. Run it under WSL, or use --browser-url.")
    # The total of pages in flight and the cookies as they are now both come from the coordinator.
    for_workers = replace(
        settings, options=replace(settings.options, concurrency=None), state=replace(settings.state, cookies=())
    )
    return Plan(address, renderer, pickle.dumps(for_workers), os.getcwd() if address == LOCAL else None)
