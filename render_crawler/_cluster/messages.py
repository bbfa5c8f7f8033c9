"""What the coordinator, the driver and the workers say to each other."""

import traceback
from enum import StrEnum, auto
from typing import Self

from msgspec import Struct

from render_crawler._model.errors import CrawlError, InputError
from render_crawler._model.loading import Failure, Job, Snapshot
from render_crawler._model.options import LOCAL_CLUSTER


def cluster_name(address: str) -> str:
    return "the local Ray cluster" if address == LOCAL_CLUSTER else f"the Ray cluster at {address}"


class ClusterSetup(Struct, tag=True, kw_only=True):
    """The first message to the driver, and all that a worker needs to start."""

    address: str
    # The loader class that each worker runs, as `module:name`.
    renderer: str
    pickled_settings: bytes
    # Where relative paths start, for workers on the coordinator's machine.
    working_folder: str | None
    # Workers send the coordinator what they log at this level or above.
    log_level: int


class Heartbeat(Struct, tag=True, kw_only=True):
    """The cluster's head has answered the driver."""

    # How many workers the nodes have cores for.
    wanted_workers: int
    # How many of those Ray has given their cores.
    scheduled_workers: int


class WorkerMessage(Struct, tag=True):
    """An encoded `Assignment` for a worker, or its encoded `WorkerReport`. The driver does not decode either."""

    worker_id: int
    content: bytes


class WorkerJoined(Struct, tag=True):
    worker_id: int
    node_address: str


class WorkerLost(Struct, tag=True):
    worker_id: int


class ErrorKind(StrEnum):
    CRAWL = auto()
    INPUT = auto()
    BUG = auto()


_EXCEPTION_CLASSES = {
    ErrorKind.CRAWL: CrawlError,
    ErrorKind.INPUT: InputError,
    ErrorKind.BUG: RuntimeError,
}


class ErrorMessage(Struct, tag=True):
    """An exception on its way to the coordinator."""

    text: str
    kind: ErrorKind

    @classmethod
    def of(cls, error: Exception) -> Self:
        if isinstance(error, InputError):
            return cls(str(error), ErrorKind.INPUT)
        if isinstance(error, CrawlError):
            return cls(str(error), ErrorKind.CRAWL)
        return cls("".join(traceback.format_exception(error)), ErrorKind.BUG)

    def as_exception(self) -> Exception:
        exception_class = _EXCEPTION_CLASSES[self.kind]
        return exception_class(self.text)


# What passes between the coordinator and the driver.
Message = ClusterSetup | Heartbeat | WorkerMessage | WorkerJoined | WorkerLost | ErrorMessage


class Assignment(Struct):
    """A job for a worker."""

    job_id: int
    job: Job


class LogLine(Struct):
    """Something that a worker passed to `logging`."""

    logger_name: str
    level: int
    text: str


class WorkerReport(Struct):
    """What has happened in a worker since its last report."""

    capacity: int = 0
    # The results by job id. They are apart because msgspec cannot decode a union of structs that have no tags.
    snapshots: dict[int, Snapshot] = {}
    failures: dict[int, Failure] = {}
    notices: list[str] = []
    log_lines: list[LogLine] = []
    error: ErrorMessage | None = None
