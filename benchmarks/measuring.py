"""Times a whole process, with everything that it starts."""

import asyncio
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

SAMPLE_SECONDS = 0.5


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    # Pages that processes share are counted once.
    peak_bytes: int


async def measure(*command):
    cpu, peak, began = {}, 0, time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = await asyncio.create_subprocess_exec(*map(str, command), cwd=folder, **quiet)
        ended = asyncio.create_task(process.wait())
        while not (await asyncio.wait([ended], timeout=SAMPLE_SECONDS))[0]:
            peak = max(peak, await asyncio.to_thread(_sample, process.pid, cpu))
        return Cost(time.monotonic() - began, sum(cpu.values()), peak)


def _sample(pid, cpu):
    memory = 0
    with suppress(psutil.Error):
        for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
            with suppress(psutil.Error):
                cpu[process.pid] = sum(process.cpu_times()[:2])
                memory += process.memory_full_info().pss
    return memory
