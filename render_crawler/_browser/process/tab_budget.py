"""How many tabs to use: enough to keep the cores busy, and no more than memory and file descriptors allow."""

import math
import time

from render_crawler._model.enums import Mode
from render_crawler._model.options import Options
from render_crawler._workers.machine import browser_descriptors, busy_cpu_seconds, usable_cores, usable_memory

TAB_BYTES = 400 * 1024 * 1024
MOST_TABS_PER_CORE = 8
# A browser that runs out of file descriptors dies. It needs some for itself, some for each tab, and some for the
# connections that a tab keeps open to each origin that it has shown.
_DESCRIPTORS_OF_BROWSER = 50
_DESCRIPTORS_PER_TAB = 30
_DESCRIPTORS_PER_ORIGIN = 2
_FEWEST_ORIGINS_PER_TAB = 8
# A page in a plain tab spends more of its time waiting.
_FIRST_TABS_PER_CORE: dict[str, float] = {Mode.RENDER: 1.5, Mode.AUTO: 1.5, Mode.PLAIN: 2}
# Load is the share of the time for which the cores were busy.
_GROW_BELOW_LOAD = 0.92
_SHRINK_ABOVE_LOAD = 0.98
_SATURATED_SAMPLES_TO_SHRINK = 14
_SAMPLE_SECONDS = 0.5


class TabBudget:
    """`tabs` is how many tabs may be in use just now. It is `fixed` if --concurrency gave the number."""

    def __init__(self, options: Options, cores: float | None = None) -> None:
        """`cores` is this process's share, where others render on the same machine."""
        self._machine_cores = usable_cores()
        own_cores = cores or self._machine_cores
        own_memory = int(usable_memory() * own_cores / self._machine_cores)
        self._descriptors = browser_descriptors() - _DESCRIPTORS_OF_BROWSER
        descriptors_per_tab = _DESCRIPTORS_PER_TAB + _FEWEST_ORIGINS_PER_TAB * _DESCRIPTORS_PER_ORIGIN
        tabs_that_fit = max(1, int(min(own_memory / TAB_BYTES, self._descriptors / descriptors_per_tab)))

        self.fixed = options.concurrency is not None
        self.tabs = options.concurrency or min(tabs_that_fit, math.ceil(own_cores * _FIRST_TABS_PER_CORE[options.mode]))
        self._fewest_tabs = self.tabs
        # The load on a remote browser's machine cannot be seen from here.
        if self.fixed or options.browser_url:
            self._most_tabs = self.tabs
        else:
            self._most_tabs = min(tabs_that_fit, math.ceil(own_cores * MOST_TABS_PER_CORE))

        self._sampled_at = time.monotonic()
        self._busy_seconds_at_sample = busy_cpu_seconds()
        self._saturated_samples = 0

    @property
    def origins_per_tab(self) -> float:
        """A tab that has shown more is closed, which closes its connections."""
        descriptors_for_origins = self._descriptors / self._most_tabs - _DESCRIPTORS_PER_TAB
        return max(_FEWEST_ORIGINS_PER_TAB, descriptors_for_origins / _DESCRIPTORS_PER_ORIGIN)

    def adjust(self, *, all_in_use: bool) -> None:
        """Grows while pages wait for a tab though the cores are idle, since the tabs then wait on the network."""
        if self._most_tabs == self._fewest_tabs or time.monotonic() - self._sampled_at < _SAMPLE_SECONDS:
            return
        load = self._sample_load()
        if load > _SHRINK_ABOVE_LOAD:
            self._saturated_samples += 1
        else:
            self._saturated_samples = 0

        if load < _GROW_BELOW_LOAD and all_in_use:
            extra_tabs = max(1, round(self.tabs * (_GROW_BELOW_LOAD - load)))
            self.tabs = min(self._most_tabs, self.tabs + extra_tabs)
        elif self._saturated_samples >= _SATURATED_SAMPLES_TO_SHRINK:
            self.tabs = max(self._fewest_tabs, self.tabs - 1)
            self._saturated_samples = 0

    def _sample_load(self) -> float:
        """The load since the previous sample."""
        now = time.monotonic()
        busy_seconds = busy_cpu_seconds()
        busy_cores = (busy_seconds - self._busy_seconds_at_sample) / (now - self._sampled_at)
        self._sampled_at = now
        self._busy_seconds_at_sample = busy_seconds
        return busy_cores / self._machine_cores
