"""The driver's program: join the cluster, and serve the coordinator until it closes the channel."""

import asyncio
import os
import shutil
import socket
import sys
from typing import NoReturn

from render_crawler._cluster.channel import Channel
from render_crawler._cluster.connecting import join_cluster
from render_crawler._cluster.messages import ClusterSetup, ErrorMessage, WorkerMessage
from render_crawler._cluster.process import kill_descendants
from render_crawler._cluster.supervisor import Supervisor


async def _main(connection: socket.socket) -> NoReturn:
    scratch_folder = os.getcwd()
    try:
        await _serve(await Channel.over(connection))
    finally:
        # Ray's own shutdown waits on a dead head. Actors end with their driver, and a local cluster holds nothing.
        kill_descendants(os.getpid())
        shutil.rmtree(scratch_folder, ignore_errors=True)
        os._exit(0)


async def _serve(channel: Channel) -> None:
    [setup] = await channel.receive()
    assert isinstance(setup, ClusterSetup)
    supervisor = Supervisor(setup, channel)
    supervising = asyncio.create_task(_join_and_supervise(setup.address, supervisor, channel))
    while messages := await channel.receive():
        for message in messages:
            assert isinstance(message, WorkerMessage)
            supervisor.forward(message)
    await supervisor.close_browsers()
    supervising.cancel()


async def _join_and_supervise(address: str, supervisor: Supervisor, channel: Channel) -> None:
    try:
        await asyncio.to_thread(join_cluster, address)
        await supervisor.run()
    except Exception as error:
        channel.send(ErrorMessage.of(_first_error(error)))


def _first_error(error: Exception) -> Exception:
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    return error


def _take_connection_from_stdin() -> socket.socket:
    """If it stayed stdin, Ray's processes would inherit it and keep it open."""
    stdin = sys.stdin.fileno()
    connection = socket.socket(fileno=os.dup(stdin))
    os.dup2(os.open(os.devnull, os.O_RDONLY), stdin)
    return connection


if __name__ == "__main__":
    asyncio.run(_main(_take_connection_from_stdin()))
