"""Keeps a worker running on every few cores of every node, and carries parcels to and from them."""

import asyncio
import itertools
import math
from contextlib import suppress
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from render_crawler._cluster import actor
from render_crawler._cluster.channel import Channel
from render_crawler._cluster.messages import Joined, Lost, Parcel, Plan, Pulse, Trouble, cluster_name
from render_crawler._model.errors import CrawlError
from render_crawler._model.version import __version__

# One Python process and one browser process steer all of a worker's tabs, and can keep about this many cores busy.
CORES_PER_WORKER = 4
_PULSE_SECONDS = 1
_START_SECONDS = 60
_START_ATTEMPTS = 3
# A worker reports every second or so, even with nothing to say.
_SILENT_SECONDS = 20
_CLOSE_SECONDS = 3

ray.cloudpickle.register_pickle_by_value(actor)  # type: ignore[no-untyped-call]
_Actor: Any = ray.remote(actor.Actor)


def shares(cores: int) -> list[int]:
    """A node's cores, split as evenly as whole numbers allow."""
    workers = math.ceil(cores / CORES_PER_WORKER)
    return [(cores + n) // workers for n in range(workers)]


class Fleet:
    def __init__(self, plan: Plan, channel: Channel) -> None:
        self._plan, self._channel = plan, channel
        self._numbers = itertools.count()
        # The handles of the actors that have been given their cores.
        self._placed: set[Any] = set()
        self._orders: dict[int, asyncio.Queue[bytes]] = {}

    def deliver(self, parcel: Parcel) -> None:
        # The coordinator may not have heard yet that the worker is lost.
        if parcel.worker in self._orders:
            self._orders[parcel.worker].put_nowait(parcel.content)

    async def close_browsers(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSE_SECONDS):
                await asyncio.gather(*(handle.close.remote() for handle in self._placed), return_exceptions=True)

    async def follow_nodes(self) -> None:
        keepers: dict[str, list[asyncio.Task[None]]] = {}
        async with asyncio.TaskGroup() as group:
            while True:
                nodes = await self._living_nodes()
                for gone in keepers.keys() - nodes.keys():
                    for keeper in keepers.pop(gone):
                        keeper.cancel()
                for new in nodes.keys() - keepers.keys():
                    name, cores = nodes[new]["NodeManagerAddress"], int(nodes[new]["Resources"].get("CPU", 0))
                    keepers[new] = [group.create_task(self._keep(new, name, share)) for share in shares(cores)]
                self._channel.send(Pulse(sum(map(len, keepers.values())), len(self._placed)))
                await asyncio.sleep(_PULSE_SECONDS)

    async def _living_nodes(self) -> dict[str, Any]:
        """Keeps asking a head that does not answer. The coordinator misses the pulse, and decides when to give up."""
        while True:
            with suppress(RayError, OSError):
                return {node["NodeID"]: node for node in await asyncio.to_thread(ray.nodes) if node["Alive"]}
            await asyncio.sleep(_PULSE_SECONDS)

    async def _keep(self, node_id: str, node: str, cores: int) -> None:
        """One worker after another, for as long as the node lives."""
        placement = NodeAffinitySchedulingStrategy(node_id, soft=False)
        template = _Actor.options(num_cpus=cores, scheduling_strategy=placement, enable_task_events=False)
        where = f"On node {node} of {cluster_name(self._plan.address)}"
        failed_starts = 0
        while failed_starts < _START_ATTEMPTS:
            handle = await asyncio.to_thread(template.remote)
            try:
                # No deadline: the cores may be busy with another job for a long time.
                _require_our_version(await handle.version.remote(), where)
                self._placed.add(handle)
                failed_starts += 1
                await self._start(handle, cores, where)
                failed_starts = 0
                await self._relay(handle, node)
            except RayTaskError:
                raise
            except (RayError, TimeoutError):
                await asyncio.to_thread(ray.kill, handle)
            finally:
                self._placed.discard(handle)
            await asyncio.sleep(_PULSE_SECONDS)
        raise CrawlError(f"{where}, workers keep dying as they start. Run 'render-crawl doctor' there.")

    async def _start(self, handle: Any, cores: int, where: str) -> None:
        async with asyncio.timeout(_START_SECONDS):
            trouble: Trouble | None = await handle.start.remote(self._plan, cores)
        if trouble:
            raise Trouble(f"{where}: {trouble.text}", trouble.kind).as_error()

    async def _relay(self, handle: Any, node: str) -> None:
        """Ends only by raising. One call at a time each way keeps the order, and makes batches under load."""
        number = next(self._numbers)
        orders = self._orders[number] = asyncio.Queue()
        self._channel.send(Joined(number, node))
        ways = [asyncio.create_task(way) for way in (_send_orders(handle, orders), self._pass_reports(handle, number))]
        try:
            await asyncio.gather(*ways)
        finally:
            for way in ways:
                way.cancel()
            del self._orders[number]
            self._channel.send(Lost(number))

    async def _pass_reports(self, handle: Any, number: int) -> None:
        while True:
            async with asyncio.timeout(_SILENT_SECONDS):
                self._channel.send(Parcel(number, await handle.report.remote()))


async def _send_orders(handle: Any, orders: asyncio.Queue[bytes]) -> None:
    while True:
        batch = [await orders.get()]
        batch += [orders.get_nowait() for _ in range(orders.qsize())]
        await handle.take.remote(batch)


def _require_our_version(found: str | None, where: str) -> None:
    if found != __version__:
        state = f"is version {found}, not {__version__}" if found else "is not installed"
        raise CrawlError(
            f"{where}, render-crawl {state}. Install render-crawler {__version__} in the Python that runs Ray there."
        )
