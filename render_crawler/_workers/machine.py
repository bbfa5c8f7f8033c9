"""The cores, memory and file descriptors that this process may use, within a container's limits if it has any."""

import math
import os
import sys
from contextlib import suppress
from pathlib import Path

import psutil

_CGROUP = Path("/sys/fs/cgroup")
_MICROSECONDS_PER_SECOND = 1e6


def usable_cores() -> float:
    return min(len(_allowed_cpus()), _container_cores() or math.inf)


def usable_memory() -> int:
    """In bytes."""
    available = psutil.virtual_memory().available
    try:
        container_limit = int((_CGROUP / "memory.max").read_text())
    except (OSError, ValueError):
        return available
    return min(available, container_limit)


def browser_descriptors() -> float:
    """How many the browser may have open. What starts it raises the limit to the hard one."""
    if sys.platform == "win32":
        return math.inf
    import resource

    _soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    return math.inf if hard_limit == resource.RLIM_INFINITY else hard_limit


def busy_cpu_seconds() -> float:
    """How long the usable cores have worked in all, for any process. Only differences mean something."""
    if _container_cores():
        with suppress(OSError, ValueError):
            # The file begins with "usage_usec 12345".
            _label, microseconds, *_rest = (_CGROUP / "cpu.stat").read_text().split()
            return int(microseconds) / _MICROSECONDS_PER_SECOND
    allowed = _allowed_cpus()
    times_by_cpu = enumerate(psutil.cpu_times(percpu=True))
    return sum(times.user + times.system for cpu, times in times_by_cpu if cpu in allowed)


def _allowed_cpus() -> set[int]:
    if hasattr(os, "sched_getaffinity"):
        return os.sched_getaffinity(0)
    return set(range(os.cpu_count() or 1))


def _container_cores() -> float | None:
    """None if there is no limit, for which the file says "max" in place of a quota."""
    try:
        quota, period = (_CGROUP / "cpu.max").read_text().split()
        return int(quota) / int(period)
    except (OSError, ValueError):
        return None
