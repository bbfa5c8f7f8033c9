"""The loader that hands each job to the least busy worker of a Ray cluster."""

import asyncio
import itertools
import math
import os
import pickle
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import Self

from msgspec import msgpack

from render_crawler._cluster.log_forwarding import coordinator_log_level, log_in_coordinator
from render_crawler._cluster.messages import (
    Assignment,
    ClusterSetup,
    ErrorMessage,
    Heartbeat,
    Message,
    WorkerJoined,
    WorkerLost,
    WorkerMessage,
    WorkerReport,
    cluster_name,
)
from render_crawler._cluster.process import DriverProcess
from render_crawler._cluster.watchdog import Watchdog
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.enums import LoadError
from render_crawler._model.errors import InputError, ResumableError
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Failure, Fault, Job, Snapshot
from render_crawler._model.options import LOCAL_CLUSTER
from render_crawler._model.settings import Settings, StorageState

_BROWSER_LOADER = "render_crawler._browser.loader:BrowserLoader"
_report_decoder = msgpack.Decoder(WorkerReport)


@dataclass
class _RemoteWorker:
    """What the coordinator knows of one worker."""

    id: int
    node_address: str
    capacity: int = 0
    # The results that the crawl waits for, by job id.
    results: dict[int, asyncio.Future[Snapshot | Failure]] = field(default_factory=dict)

    def share_in_use(self) -> float:
        return len(self.results) / self.capacity if self.capacity else math.inf

    def finish(self, job_id: int, result: Snapshot | Failure) -> None:
        future = self.results.get(job_id)
        # The crawl may have stopped waiting for it.
        if future and not future.done():
            future.set_result(result)

    def unfinished(self) -> list[asyncio.Future[Snapshot | Failure]]:
        return [future for future in self.results.values() if not future.done()]


class ClusterLoader:
    """A `Loader` in the coordinator. It reaches the workers through the driver."""

    def __init__(self, address: str, concurrency: int | None, notify: Notify, driver: DriverProcess) -> None:
        self._address = address
        self._concurrency = concurrency or sys.maxsize
        self._notify = notify
        self._driver = driver
        self._watchdog = Watchdog(address)
        # By id, with the one that was last given a job at the end.
        self._workers: dict[int, _RemoteWorker] = {}
        self._total_capacity = 0
        self._job_ids = itertools.count()
        self._shown_notices: set[str] = set()
        self._state_changed = asyncio.Event()
        self._error: Exception | None = None
        self._background_tasks = [
            asyncio.create_task(self._passing_on_errors(self._receive_messages)),
            asyncio.create_task(self._passing_on_errors(self._run_watchdog)),
        ]

    @classmethod
    async def start(cls, settings: Settings, fetcher: Fetcher, notify: Notify, renderer: str = _BROWSER_LOADER) -> Self:
        """`renderer` names the loader class that the workers run."""
        if sys.platform == "win32":
            raise InputError("--ray works on Linux and macOS only. Run it under WSL, or use --browser-url.")
        setup = _cluster_setup(settings, renderer)
        driver = await DriverProcess.start(setup.address)
        loader = cls(setup.address, settings.options.concurrency, notify, driver)
        driver.channel.send(setup)
        try:
            await loader._wait_until(loader._is_ready)
        except BaseException:
            await loader.close()
            raise
        return loader

    @property
    def capacity(self) -> int:
        # Raised here too, so that a crawl with no page in flight does not wait on a cluster that is gone.
        if self._error:
            raise self._error
        return min(self._total_capacity, self._concurrency)

    async def load(self, job: Job) -> Snapshot | Failure:
        await self._wait_until(lambda: self._total_capacity > 0)
        worker = self._choose_worker()
        job_id = next(self._job_ids)
        assignment = Assignment(job_id, job)
        self._driver.channel.send(WorkerMessage(worker.id, msgpack.encode(assignment)))
        worker.results[job_id] = asyncio.get_running_loop().create_future()
        try:
            return await worker.results[job_id]
        finally:
            del worker.results[job_id]

    async def close(self) -> None:
        for task in self._background_tasks:
            task.cancel()
        await self._driver.stop()

    def _choose_worker(self) -> _RemoteWorker:
        worker = min(self._workers.values(), key=_RemoteWorker.share_in_use)
        # Moved to the end, so that equally busy workers take turns.
        del self._workers[worker.id]
        self._workers[worker.id] = worker
        return worker

    def _count_usable_workers(self) -> int:
        return len([worker for worker in self._workers.values() if worker.capacity > 0])

    def _is_ready(self) -> bool:
        return self._watchdog.is_ready(self._count_usable_workers())

    async def _wait_until(self, condition: Callable[[], bool]) -> None:
        while not self._error and not condition():
            self._state_changed.clear()
            await self._state_changed.wait()
        if self._error:
            raise self._error

    async def _passing_on_errors(self, background_work: Callable[[], Awaitable[None]]) -> None:
        """The first error in the background is raised to whoever uses the loader."""
        try:
            await background_work()
        except Exception as error:
            if self._error is None:
                self._error = error
            self._state_changed.set()
            for worker in self._workers.values():
                for future in worker.unfinished():
                    future.set_exception(self._error)

    async def _run_watchdog(self) -> None:
        while True:
            await asyncio.sleep(1)
            self._watchdog.tick(self._count_usable_workers())

    async def _receive_messages(self) -> None:
        while messages := await self._driver.channel.receive():
            for message in messages:
                self._handle(message)
            self._state_changed.set()
        raise ResumableError(
            f"The connection to {cluster_name(self._address)} ended ({self._driver.last_output_line()}). "
            "Check that the cluster runs and that this machine is one of its nodes."
        )

    def _handle(self, message: Message) -> None:
        match message:
            case WorkerMessage(worker_id, content):
                self._handle_report(self._workers[worker_id], _report_decoder.decode(content))
            case Heartbeat():
                self._watchdog.receive(message)
            case WorkerJoined(worker_id, node_address):
                self._add_worker(worker_id, node_address)
            case WorkerLost(worker_id):
                self._remove_worker(worker_id)
            case ErrorMessage():
                raise message.as_exception()

    def _handle_report(self, worker: _RemoteWorker, report: WorkerReport) -> None:
        for line in report.log_lines:
            log_in_coordinator(line)
        if report.error:
            raise report.error.as_exception()
        self._set_capacity(worker, report.capacity)
        for text in report.notices:
            # Every node has the same things to say.
            if text not in self._shown_notices:
                self._shown_notices.add(text)
                self._notify(text)
        for job_id, result in (report.snapshots | report.failures).items():
            worker.finish(job_id, result)

    def _add_worker(self, worker_id: int, node_address: str) -> None:
        self._workers[worker_id] = _RemoteWorker(worker_id, node_address)

    def _remove_worker(self, worker_id: int) -> None:
        lost = self._workers[worker_id]
        # Others on its node get nothing until they report again, or a page could use up its attempts on a dead node.
        for worker in self._workers.values():
            if worker.node_address == lost.node_address:
                self._set_capacity(worker, 0)
        del self._workers[worker_id]
        remedy = "its pages go to the others" if self._workers else "waiting for another"
        self._notify(f"A worker on {lost.node_address} was lost; {remedy}.")
        # The crawl hands these out again, which keeps them under --delay and --per-host.
        for future in lost.unfinished():
            future.set_result(Failure(LoadError.CRASHED, f"the worker on {lost.node_address} was lost", Fault.OURS))

    def _set_capacity(self, worker: _RemoteWorker, capacity: int) -> None:
        self._total_capacity += capacity - worker.capacity
        worker.capacity = capacity


def _cluster_setup(settings: Settings, renderer: str) -> ClusterSetup:
    address = settings.options.ray or LOCAL_CLUSTER
    # The total of pages in flight comes from the coordinator, and each job brings its cookies and storage.
    worker_settings = replace(
        settings,
        options=replace(settings.options, concurrency=None),
        state=StorageState(),
    )
    return ClusterSetup(
        address=address,
        renderer=renderer,
        pickled_settings=pickle.dumps(worker_settings),
        working_folder=os.getcwd() if address == LOCAL_CLUSTER else None,
        log_level=coordinator_log_level(),
    )
