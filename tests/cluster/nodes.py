"""Ray nodes and other programs that a test starts, and ends by their process ids."""

import os
import random
import socket
import subprocess
import sys
from contextlib import suppress

import psutil
from support.results import wait_until


def free_port():
    """Below those that the system hands out, one of which another test could get before the program has started."""
    while True:
        port = random.randrange(20_000, 32_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def descendants(pid, word=""):
    """The living processes below `pid` whose command line has the word."""
    found = []
    for process in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error):
            if is_alive(process) and word in " ".join(process.cmdline()):
                found.append(process)
    return found


def is_alive(process):
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Program:
    def __init__(self, *command, **environment):
        self._process = subprocess.Popen(
            list(map(str, command)),
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def running(self, word):
        return descendants(self._process.pid, word)

    def kill(self):
        if self._process.poll() is None:
            below = self.running("")
            self._process.kill()
            for process in below:
                with suppress(psutil.Error):
                    process.kill()
            self._process.wait()


class Node(Program):
    """A node with one core."""

    def __init__(self, *arguments, **environment):
        common = "--block", "--num-cpus=1", "--node-ip-address=127.0.0.1", "--object-store-memory=100000000"
        # Port 0 lets the system choose, so that nodes on one machine do not compete for the same ports.
        ports = "--min-worker-port=0", "--max-worker-port=0"
        # Each of these would be one more Python process that imports Ray, and that no check needs.
        spared = "--no-monitor", "--include-log-monitor=false"
        command = sys.executable, "-m", "ray.scripts.scripts", "start", *common, *ports, *spared, *arguments
        super().__init__(*command, RAY_enable_worker_prestart="0", RAY_prestart_worker_first_driver="0", **environment)

    def __enter__(self):
        try:
            wait_until(lambda: self.running("raylet/raylet "))
        except BaseException:
            self.kill()
            raise
        return self

    @property
    def renders(self):
        return bool(self.running("--type=renderer"))
