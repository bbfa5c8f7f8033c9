"""Keeps a worker running on every few cores of every node, and forwards messages to and from them."""

import asyncio
import itertools
import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from render_crawler._cluster import actor
from render_crawler._cluster.channel import Channel
from render_crawler._cluster.messages import (
    ClusterSetup,
    ErrorMessage,
    Heartbeat,
    WorkerJoined,
    WorkerLost,
    WorkerMessage,
    cluster_name,
)
from render_crawler._model.errors import CrawlError
from render_crawler._model.version import __version__

# One Python process and one browser process steer all of a worker's tabs, and can keep about this many cores busy.
_CORES_PER_WORKER = 4
_HEARTBEAT_SECONDS = 1
_RETRY_SECONDS = 1
_START_SECONDS = 60
_START_ATTEMPTS = 3
# A worker reports every second or so, even with nothing to say.
_SILENT_SECONDS = 20
_CLOSE_SECONDS = 3

# Ray makes an actor's methods as it runs, so a handle has no useful type.
_ActorHandle = Any

ray.cloudpickle.register_pickle_by_value(actor)  # type: ignore[no-untyped-call, unused-ignore]
_RemoteActor: Any = ray.remote(actor.Actor)


@dataclass(frozen=True)
class _Node:
    id: str
    address: str
    cores: int


class Supervisor:
    """Runs in the driver. It starts workers on nodes that join, and replaces workers that die."""

    def __init__(self, setup: ClusterSetup, channel: Channel) -> None:
        self._setup = setup
        self._channel = channel
        self._worker_ids = itertools.count()
        # The actors that Ray has given their cores.
        self._scheduled: set[_ActorHandle] = set()
        # The encoded assignments that have yet to be sent, by worker id.
        self._assignments: dict[int, asyncio.Queue[bytes]] = {}

    def forward(self, message: WorkerMessage) -> None:
        # The coordinator may not have heard yet that the worker is lost.
        if message.worker_id in self._assignments:
            self._assignments[message.worker_id].put_nowait(message.content)

    async def close_browsers(self) -> None:
        closing = [handle.close.remote() for handle in self._scheduled]
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSE_SECONDS):
                await asyncio.gather(*closing, return_exceptions=True)

    async def run(self) -> None:
        """Ends only by raising."""
        # One task for each worker that a node has cores for, by node id.
        tasks_by_node: dict[str, list[asyncio.Task[None]]] = {}
        async with asyncio.TaskGroup() as group:
            while True:
                nodes = await _living_nodes()
                for gone_id in tasks_by_node.keys() - nodes.keys():
                    for task in tasks_by_node.pop(gone_id):
                        task.cancel()
                for new_id in nodes.keys() - tasks_by_node.keys():
                    node = nodes[new_id]
                    tasks_by_node[new_id] = [
                        group.create_task(self._keep_worker_running(node, cores)) for cores in _split_cores(node.cores)
                    ]
                wanted = sum(len(tasks) for tasks in tasks_by_node.values())
                self._channel.send(Heartbeat(wanted_workers=wanted, scheduled_workers=len(self._scheduled)))
                await asyncio.sleep(_HEARTBEAT_SECONDS)

    async def _keep_worker_running(self, node: _Node, cores: int) -> None:
        """Starts one worker after another, for as long as the node lives."""
        actor_class = _RemoteActor.options(
            num_cpus=cores,
            scheduling_strategy=NodeAffinitySchedulingStrategy(node.id, soft=False),
            enable_task_events=False,
        )
        where = f"On node {node.address} of {cluster_name(self._setup.address)}"
        unfinished_starts = 0
        while unfinished_starts < _START_ATTEMPTS:
            handle = await asyncio.to_thread(actor_class.remote)
            try:
                # No deadline: the cores may be busy with another job for a long time.
                version = await handle.version.remote()
                _require_our_version(version, where)
                self._scheduled.add(handle)
                unfinished_starts += 1
                await self._start_worker(handle, cores, where)
                unfinished_starts = 0
                await self._exchange_messages(handle, node)
            except RayTaskError:
                # The worker's own code raised, which is a bug that another worker would have too.
                raise
            except (RayError, TimeoutError):
                await asyncio.to_thread(ray.kill, handle)
            finally:
                self._scheduled.discard(handle)
            await asyncio.sleep(_RETRY_SECONDS)
        raise CrawlError(f"{where}, workers keep dying as they start. Run 'render-crawl doctor' there.")

    async def _start_worker(self, handle: _ActorHandle, cores: int, where: str) -> None:
        async with asyncio.timeout(_START_SECONDS):
            error: ErrorMessage | None = await handle.start.remote(self._setup, cores)
        if error:
            raise ErrorMessage(f"{where}: {error.text}", error.kind).as_exception()

    async def _exchange_messages(self, handle: _ActorHandle, node: _Node) -> None:
        """Ends only by raising. One call at a time each way keeps the order, and makes batches under load."""
        worker_id = next(self._worker_ids)
        self._assignments[worker_id] = asyncio.Queue()
        self._channel.send(WorkerJoined(worker_id, node.address))
        sending = asyncio.create_task(_send_assignments(handle, self._assignments[worker_id]))
        receiving = asyncio.create_task(self._forward_reports(handle, worker_id))
        try:
            await asyncio.gather(sending, receiving)
        finally:
            sending.cancel()
            receiving.cancel()
            del self._assignments[worker_id]
            self._channel.send(WorkerLost(worker_id))

    async def _forward_reports(self, handle: _ActorHandle, worker_id: int) -> None:
        while True:
            async with asyncio.timeout(_SILENT_SECONDS):
                report = await handle.report.remote()
            self._channel.send(WorkerMessage(worker_id, report))


async def _living_nodes() -> dict[str, _Node]:
    """By id."""
    nodes = {}
    for described in await _ask_head_for_nodes():
        if described["Alive"]:
            node = _Node(
                id=described["NodeID"],
                address=described["NodeManagerAddress"],
                cores=int(described["Resources"].get("CPU", 0)),
            )
            nodes[node.id] = node
    return nodes


async def _ask_head_for_nodes() -> list[dict[str, Any]]:
    """Keeps asking a head that does not answer. The coordinator misses the heartbeat, and decides when to give up."""
    while True:
        with suppress(RayError, OSError):
            nodes: list[dict[str, Any]] = await asyncio.to_thread(ray.nodes)
            return nodes
        await asyncio.sleep(_RETRY_SECONDS)


def _split_cores(cores: int) -> list[int]:
    """The cores of each worker on a node, as even as whole numbers allow."""
    workers = math.ceil(cores / _CORES_PER_WORKER)
    return [(cores + index) // workers for index in range(workers)]


async def _send_assignments(handle: _ActorHandle, assignments: asyncio.Queue[bytes]) -> None:
    while True:
        batch = [await assignments.get()]
        while not assignments.empty():
            batch.append(assignments.get_nowait())
        await handle.assign.remote(batch)


def _require_our_version(found: str | None, where: str) -> None:
    if found == __version__:
        return
    problem = f"is version {found}, not {__version__}" if found else "is not installed"
    raise CrawlError(
        f"{where}, render-crawl {problem}. Install render-crawler {__version__} in the Python that runs Ray there."
    )
