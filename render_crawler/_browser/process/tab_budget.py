"""How many tabs to use: enough to keep the cores busy, and no more than the memory allows."""

import math
import os
import time
from contextlib import suppress
from pathlib import Path

import psutil

from render_crawler._model.options import Options

TAB_BYTES = 400 * 1024 * 1024
MOST_TABS_PER_CORE = 8
# To begin with. An app that is only moved from route to route spends more of its time waiting.
_TABS_PER_CORE = {"render": 1.5, "auto": 2}
_GROW_BELOW, _SHRINK_ABOVE = 0.88, 0.98
_SAMPLE_SECONDS = 0.7
_CGROUP = Path("/sys/fs/cgroup")


class Governor:
    def __init__(self, options: Options, cores: float | None = None) -> None:
        """`cores` is this process's share, where others render on the same machine."""
        self._cores = usable_cores()
        share = cores or self._cores
        fitting = max(1, int(_usable_memory() * share / self._cores) // TAB_BYTES)
        self.fixed = options.concurrency is not None
        self.tabs = self._least = options.concurrency or min(fitting, math.ceil(share * _TABS_PER_CORE[options.mode]))
        # The load on a remote browser's machine cannot be seen from here.
        adaptive = not (self.fixed or options.browser_url)
        self._most = min(fitting, math.ceil(share * MOST_TABS_PER_CORE)) if adaptive else self.tabs
        self._sampled_at, self._busy_seconds, self._saturated = time.monotonic(), _busy_seconds(), 0

    def adjust(self, *, all_in_use: bool) -> None:
        """Grow while pages wait for a tab though the cores are idle: the tabs then wait on the network."""
        now = time.monotonic()
        if self._most == self._least or now - self._sampled_at < _SAMPLE_SECONDS:
            return
        busy_seconds = _busy_seconds()
        load = (busy_seconds - self._busy_seconds) / (now - self._sampled_at) / self._cores
        self._sampled_at, self._busy_seconds = now, busy_seconds
        self._saturated = self._saturated + 1 if load > _SHRINK_ABOVE else 0
        if load < _GROW_BELOW and all_in_use:
            self.tabs = min(self._most, self.tabs + max(1, round(self.tabs * (_GROW_BELOW - load))))
        elif self._saturated >= 10:
            self.tabs, self._saturated = max(self._least, self.tabs - 1), 0


def usable_cores() -> float:
    return min(len(_allowed_cpus()), _quota() or math.inf)


def _allowed_cpus() -> set[int]:
    affinity = getattr(os, "sched_getaffinity", None)
    return affinity(0) if affinity else set(range(os.cpu_count() or 1))


def _quota() -> float | None:
    """The cores that a container is allowed, if it is limited."""
    with suppress(OSError, ValueError):
        quota, period = (_CGROUP / "cpu.max").read_text().split()
        return int(quota) / int(period)
    return None


def _busy_seconds() -> float:
    if _quota():
        with suppress(OSError, ValueError, IndexError):
            return int((_CGROUP / "cpu.stat").read_text().split()[1]) / 1e6
    allowed = _allowed_cpus()
    return sum(t.user + t.system for n, t in enumerate(psutil.cpu_times(percpu=True)) if n in allowed)


def _usable_memory() -> int:
    available = psutil.virtual_memory().available
    with suppress(OSError, ValueError):
        return min(available, int((_CGROUP / "memory.max").read_text()))
    return available
