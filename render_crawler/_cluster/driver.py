"""The driver's program: join the cluster, and serve the coordinator until it hangs up."""

import asyncio
import os
import re
import shutil
import socket
from typing import NoReturn

import ray

from render_crawler._browser.process.tab_budget import usable_cores
from render_crawler._cluster.channel import Channel
from render_crawler._cluster.fleet import Fleet
from render_crawler._cluster.messages import LOCAL, Parcel, Plan, Trouble, cluster_name
from render_crawler._cluster.process import kill_descendants
from render_crawler._model.errors import CrawlError, InputError

_KNOCK_SECONDS = 10
# Only large reports pass through the object store, and only for a moment.
_LOCAL_STORE_BYTES = 512 * 1024 * 1024


async def _serve(connection: socket.socket) -> NoReturn:
    scratch = os.getcwd()
    try:
        channel = await Channel.over(connection)
        (plan,) = await channel.receive()
        assert isinstance(plan, Plan)
        fleet = Fleet(plan, channel)
        running = asyncio.create_task(_run(plan.address, fleet, channel))
        while parcels := await channel.receive():
            for parcel in parcels:
                assert isinstance(parcel, Parcel)
                fleet.deliver(parcel)
        await fleet.close_browsers()
        running.cancel()
    finally:
        # Ray's own shutdown waits on a dead head. Actors end with their driver, and a local cluster holds nothing.
        kill_descendants(os.getpid())
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)


async def _run(address: str, fleet: Fleet, channel: Channel) -> None:
    try:
        await asyncio.to_thread(_join, address)
        await fleet.follow_nodes()
    except Exception as error:
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        channel.send(Trouble.of(error))


def _join(address: str) -> None:
    if address != LOCAL:
        _knock(address)
    try:
        if address == LOCAL:
            ray.init(
                LOCAL,
                num_cpus=max(1, round(usable_cores())),
                num_gpus=0,
                object_store_memory=_LOCAL_STORE_BYTES,
                include_dashboard=False,
                log_to_driver=False,
                _temp_dir=os.getcwd(),
            )
        else:
            ray.init(address, log_to_driver=False)
    except Exception as error:
        raise CrawlError(f"Cannot join {cluster_name(address)}: {_cause_and_remedy(error, address)}") from None


def _knock(address: str) -> None:
    """Ray would try a closed port for minutes."""
    if not (parts := re.fullmatch(r"([\w.-]+|\[[0-9a-fA-F:]+\]):(\d{1,5})", address)) or int(parts[2]) > 65535:
        raise InputError(f"--ray takes HOST:PORT of a cluster's head, or 'local', not {address!r}.")
    try:
        socket.create_connection((parts[1].strip("[]"), int(parts[2])), _KNOCK_SECONDS).close()
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise CrawlError(
            f"No Ray head answers at {address} ({cause.lower()}). "
            "Start one with 'ray start --head', or try --ray local."
        ) from None


def _cause_and_remedy(error: Exception, address: str) -> str:
    said = " ".join(f"{error} {error.__cause__ or ''}".split())
    if len(versions := re.findall(r"Ray: (\S+) Python: (\S+)", said)) == 2:
        theirs, ours = (f"Ray {ray_version} on Python {python}" for ray_version, python in versions)
        return f"it runs {theirs}, but this is {ours}. Install the same versions on every machine."
    if "authentication" in said.lower():
        return "its token is missing here or differs. Set RAY_AUTH_TOKEN and RAY_AUTH_MODE as they are on the head."
    if address == LOCAL:
        return f"Ray does not start ({said[:200]}). Mend that, or crawl without --ray."
    return f"{said[:200].rstrip('.')}. Make this machine a node first: 'ray start --address {address}'."


if __name__ == "__main__":
    # The channel arrives as stdin, where Ray's processes would inherit it and keep it open.
    inherited = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    asyncio.run(_serve(inherited))
