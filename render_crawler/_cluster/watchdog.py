"""Decides when a cluster is ready, and when it is no use waiting for it any longer."""

from render_crawler._cluster.messages import Heartbeat, cluster_name
from render_crawler._model.errors import CrawlError, ResumableError
from render_crawler._model.limits import LONGEST_WAIT_SECONDS
from render_crawler._model.options import LOCAL_CLUSTER

# How long the head may give no answer.
SILENT_SECONDS = 20
# For each step of a local start: the head, and then its first worker.
LOCAL_START_SECONDS = 300
FIRST_WORKER_SECONDS = 20
# The others get this long after the first, so that a faulty node is reported before the log is touched.
OTHER_WORKERS_SECONDS = 5


class Watchdog:
    """Counts ticks instead of reading the clock: while the coordinator replays a long log, it receives nothing."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._last_heartbeat: Heartbeat | None = None
        self._seconds_since_heartbeat = 0
        # In a row, while the head answers but has given no worker its cores.
        self._seconds_without_cores = 0
        # In total.
        self._seconds_with_workers = 0

    def receive(self, heartbeat: Heartbeat) -> None:
        self._last_heartbeat = heartbeat
        self._seconds_since_heartbeat = 0

    def is_ready(self, workers: int) -> bool:
        """`workers` counts those that can take jobs."""
        if workers == 0:
            return False
        if self._last_heartbeat and workers >= self._last_heartbeat.wanted_workers:
            return True
        return self._seconds_with_workers >= OTHER_WORKERS_SECONDS

    def tick(self, workers: int) -> None:
        """Call once a second. Raises CrawlError when the time is up."""
        self._seconds_since_heartbeat += 1
        if workers > 0:
            self._seconds_with_workers += 1
        if self._last_heartbeat and self._last_heartbeat.scheduled_workers == 0:
            self._seconds_without_cores += 1
        else:
            self._seconds_without_cores = 0

        if self._last_heartbeat is None:
            self._check_start()
        elif self._address == LOCAL_CLUSTER and self._seconds_with_workers == 0:
            # Our own cluster has no other job and no node to lose, so it can only be slow.
            self._check_local_start(max(self._seconds_since_heartbeat, self._seconds_without_cores))
        else:
            self._check_head()
            self._check_cores()

    def _check_start(self) -> None:
        if self._address == LOCAL_CLUSTER:
            self._check_local_start(self._seconds_since_heartbeat)
        elif self._seconds_since_heartbeat > SILENT_SECONDS:
            raise CrawlError(
                f"Cannot join {cluster_name(self._address)}: it does not answer. Check that this is the address that "
                "'ray start --head' printed, and that this machine is one of its nodes."
            )

    def _check_local_start(self, seconds_waited: int) -> None:
        if seconds_waited > LOCAL_START_SECONDS:
            raise CrawlError(
                f"Ray did not start within {LOCAL_START_SECONDS} s. The machine may be too busy; crawl without --ray."
            )

    def _check_head(self) -> None:
        if self._seconds_since_heartbeat > SILENT_SECONDS:
            raise ResumableError(f"The head of {cluster_name(self._address)} has stopped answering. Check it.")

    def _check_cores(self) -> None:
        has_had_workers = self._seconds_with_workers > 0
        longest_wait = LONGEST_WAIT_SECONDS if has_had_workers else FIRST_WORKER_SECONDS
        if self._seconds_without_cores > longest_wait:
            raise ResumableError(
                f"No node of {cluster_name(self._address)} has free cores to render on. "
                "Add one with 'ray start', or end the jobs that 'ray status' counts."
            )
