"""What the coordinator, the driver and the workers say to each other."""

import traceback
from typing import Literal, Self

from msgspec import Struct

from render_crawler._model.errors import CrawlError, InputError
from render_crawler._model.loading import Failure, Job, Snapshot
from render_crawler._model.settings import Cookie

LOCAL = "local"


def cluster_name(address: str) -> str:
    return "the local Ray cluster" if address == LOCAL else f"the Ray cluster at {address}"


class Plan(Struct, tag=True):
    """The first message to the driver, and all that a worker needs to start."""

    address: str
    # The loader class that each worker runs, as `module:name`.
    renderer: str
    pickled_settings: bytes
    # Where relative paths start, for workers on the coordinator's machine.
    folder: str | None


class Pulse(Struct, tag=True):
    """The head has answered. Its nodes have cores for `wanted` workers, of which `placed` have been given theirs."""

    wanted: int
    placed: int


class Parcel(Struct, tag=True):
    """An encoded Order for a worker, or its encoded Report. The driver passes both on unopened."""

    worker: int
    content: bytes


class Joined(Struct, tag=True):
    worker: int
    node: str


class Lost(Struct, tag=True):
    worker: int


class Trouble(Struct, tag=True):
    """An exception on its way to the coordinator."""

    text: str
    kind: Literal["crawl", "input", "bug"]

    @classmethod
    def of(cls, error: Exception) -> Self:
        if isinstance(error, CrawlError):
            return cls(str(error), "input" if isinstance(error, InputError) else "crawl")
        return cls("".join(traceback.format_exception(error)), "bug")

    def as_error(self) -> Exception:
        return {"crawl": CrawlError, "input": InputError, "bug": RuntimeError}[self.kind](self.text)


Message = Plan | Pulse | Parcel | Joined | Lost | Trouble


class Order(Struct):
    """A job, with the cookies that have changed elsewhere since the worker's last one."""

    ticket: int
    job: Job
    cookies: list[Cookie]


class Report(Struct):
    """What has happened in a worker since its last report. Results are listed by ticket."""

    capacity: int = 0
    snapshots: dict[int, Snapshot] = {}
    failures: dict[int, Failure] = {}
    cookies: list[Cookie] = []
    notices: list[str] = []
    trouble: Trouble | None = None
