"""The driver's process: started apart from the terminal, and ended with everything that it started."""

import asyncio
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

from render_crawler._cluster.channel import Channel
from render_crawler._cluster.watchdog import LOCAL_START_SECONDS
from render_crawler._model.options import LOCAL_CLUSTER

_OUTPUT_FILE = "driver.log"
_QUOTED_OUTPUT_LENGTH = 200
_STOP_SECONDS = 5
_POLL_SECONDS = 0.02


class DriverProcess:
    """The coordinator's handle on the driver. The driver and Ray keep their files in the folder `scratch`."""

    def __init__(self, process: subprocess.Popen[bytes], channel: Channel, scratch: Path) -> None:
        self.channel = channel
        self._process = process
        self._scratch = scratch

    @classmethod
    async def start(cls, address: str) -> Self:
        our_end, driver_end = socket.socketpair()
        channel = await Channel.over(our_end)
        # Not TMPDIR: Ray puts its sockets here, and their paths must stay short.
        scratch = Path(tempfile.mkdtemp(prefix="ray-", dir=os.environ.get("RAY_TMPDIR", "/tmp")))
        with driver_end, (scratch / _OUTPUT_FILE).open("wb") as output:
            process = subprocess.Popen(
                [sys.executable, "-m", "render_crawler._cluster.driver"],
                stdin=driver_end.fileno(),
                stdout=output,
                stderr=output,
                # Ray lets workers import from the driver's folder, and the user's may hold a stranger's code.
                cwd=scratch,
                env=_environment(address),
                # Ctrl-C is for the coordinator, which then stops the browsers in good order.
                start_new_session=True,
            )
        return cls(process, channel, scratch)

    def last_output_line(self) -> str:
        """To explain why the driver ended."""
        lines = []
        with suppress(OSError):
            output = (self._scratch / _OUTPUT_FILE).read_text(errors="replace")
            lines = output.strip().splitlines()
        return lines[-1][:_QUOTED_OUTPUT_LENGTH] if lines else "it gave no reason"

    async def stop(self) -> None:
        """The driver cleans up when its channel closes, which covers a coordinator that is killed too."""
        self.channel.close()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_STOP_SECONDS):
                    while self._is_running():
                        await asyncio.sleep(_POLL_SECONDS)
        finally:
            if self._is_running():
                kill_descendants(self._process.pid)
                self._process.kill()
                self._process.wait()
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _is_running(self) -> bool:
        return self._process.poll() is None


def kill_descendants(pid: int) -> None:
    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                process.kill()


def _environment(address: str) -> dict[str, str]:
    environment = {
        **os.environ,
        "RAY_USAGE_STATS_ENABLED": "0",
        # Under `uv run`, Ray would otherwise upload the current folder and install it on each node.
        "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    }
    if address == LOCAL_CLUSTER:
        environment |= {
            # Despite its name, this is what keeps Ray on loopback on every system.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
            # Ray would run the browsers at a low priority, behind everything else on the machine.
            "RAY_worker_niceness": "0",
            # On a busy machine, Ray would give up on its own processes before we do.
            "RAY_gcs_server_port_wait_time_s": str(LOCAL_START_SECONDS),
            "RAY_raylet_start_wait_time_s": str(LOCAL_START_SECONDS),
            "RAY_agent_register_timeout_ms": str(LOCAL_START_SECONDS * 1000),
            "RAY_worker_register_timeout_seconds": str(LOCAL_START_SECONDS),
            # Ray would start an idle Python for each core.
            "RAY_enable_worker_prestart": "0",
            "RAY_prestart_worker_first_driver": "0",
        }
    return environment
