"""Decides when a cluster is ready, and when it is no use waiting for it any longer."""

from render_crawler._cluster.messages import LOCAL, Pulse, cluster_name
from render_crawler._model.errors import CrawlError
from render_crawler._model.limits import LONGEST_WAIT_SECONDS

SILENT_SECONDS = 20
LOCAL_START_SECONDS = 60
FIRST_WORKER_SECONDS = 20
# The others get this long after the first, so that a faulty node is reported before the log is touched.
OTHER_WORKERS_SECONDS = 5


class Watchdog:
    """Counts ticks instead of reading the clock: while the coordinator replays a long log, it hears nothing."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._pulse: Pulse | None = None
        self._silent = self._idle = self._working = 0

    def hear(self, pulse: Pulse) -> None:
        self._pulse, self._silent = pulse, 0

    def is_ready(self, workers: int) -> bool:
        complete = self._pulse is not None and workers >= self._pulse.wanted
        return workers > 0 and (complete or self._working >= OTHER_WORKERS_SECONDS)

    def tick(self, workers: int) -> None:
        """Call once a second. Raises CrawlError when the time is up."""
        self._silent += 1
        self._working += workers > 0
        self._idle = self._idle + 1 if self._pulse and not self._pulse.placed else 0
        name = cluster_name(self._address)
        if self._pulse is None and self._address == LOCAL:
            if self._silent > LOCAL_START_SECONDS:
                raise CrawlError(f"Ray did not start within {LOCAL_START_SECONDS} s. Crawl without --ray.")
        elif self._silent > SILENT_SECONDS:
            raise CrawlError(
                f"The head of {name} has stopped answering. Check it, then run the same command to continue."
                if self._pulse
                else f"Cannot join {name}: it does not answer. Check that this is the address that "
                "'ray start --head' printed, and that this machine is one of its nodes."
            )
        if self._idle > (LONGEST_WAIT_SECONDS if self._working else FIRST_WORKER_SECONDS):
            raise CrawlError(
                f"No node of {name} has free cores to render on. "
                "Add one with 'ray start', or end the jobs that 'ray status' counts, and run the same command again."
            )
