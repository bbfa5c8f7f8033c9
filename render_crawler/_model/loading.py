"""The seam between the crawl and whatever loads pages. Both sides are plain data."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct, field

from render_crawler._model.records import Facts, Link, Record

# In `Job.shortcuts`, stands for every fingerprint that is not named.
ANY_OTHER = "*"


class Job(Struct, frozen=True, kw_only=True):
    """One attempt at one URL."""

    url: str
    # The robots.txt rules of the URL's origin, for the requests that the page makes.
    robots: str = ""
    # With --scope prefix: the folders that hold the frames which may load.
    folders: tuple[str, ...] = ()
    # Headers that hold secrets, by the origin that may see them.
    secrets: dict[str, dict[str, str]] = field(default_factory=dict)
    # For --mode auto: by the fingerprint of a page's scripts, `http`, `route` or `check`. Others load in full.
    shortcuts: dict[str, str] = field(default_factory=dict)
    # A probe or a second look: nothing is clicked or saved.
    verify_only: bool = False
    probe: bool = False


class Snapshot(Struct, frozen=True, kw_only=True):
    """What an attempt that got an answer saw. Fields that `Page` also has mean the same."""

    status: int
    content_type: str | None = None
    html: bool = False
    loaded: str = "http"
    settled: bool = True
    redirect_to: str | None = None
    final_url: str | None = None
    detail: str | None = None
    served: Facts | None = None
    live: Facts | None = None
    view_hash: str | None = None
    gist_hash: str | None = None
    clickables: int = 0
    js_errors: list[str] = field(default_factory=list)
    blocked: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    # For --save: the page's HTML, and its `screenshot` and `pdf`.
    source: str = ""
    pictures: dict[str, bytes] = field(default_factory=dict)
    retry_after: float | None = None
    # How long the server took to begin its answer.
    latency: float = 0.0
    cookies_changed: bool = False
    # For --mode auto: the scripts' fingerprint, and whether each shortcut that was tried gave the same as a full load.
    fingerprint: str = ""
    agreed: dict[str, bool] = field(default_factory=dict)


class Failure(Struct, frozen=True):
    """An attempt that gave no page. `error` is one of the log's values, or `private`."""

    error: str
    detail: str
    # Whose fault it may be: the `server`'s, the `page`'s, or `ours` when a browser or worker was lost.
    fault: str = "server"


class Loader(Protocol):
    """Makes one attempt within the timeout. It never retries, follows a redirect, judges scope or writes."""

    @property
    def capacity(self) -> int:
        """How many jobs it can usefully take at once, just now."""

    async def load(self, job: Job) -> Snapshot | Failure: ...

    async def close(self) -> None: ...


class CrawlListener(Protocol):
    """Whoever watches a crawl: the terminal, or a Python caller."""

    @property
    def wants_more(self) -> bool:
        """False holds back new pages until the crawl is woken."""

    def recorded(self, records: Sequence[Record]) -> None: ...

    def notice(self, text: str) -> None: ...
