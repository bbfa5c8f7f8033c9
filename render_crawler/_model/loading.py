"""What the crawl asks of a loader, and what it gets back. Both are plain data, so they can cross to another machine."""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import Any, Protocol

from msgspec import Struct, field

from render_crawler._model.audit import NO_AUDIT, Audit
from render_crawler._model.enums import LoadedBy, LoadError
from render_crawler._model.exchanges import HttpExchange
from render_crawler._model.gist import Gist
from render_crawler._model.prerendering import AppView, PrerenderTask
from render_crawler._model.records import Facts, Link
from render_crawler._model.sources import Sources
from render_crawler._model.visitor_state import VisitorState

# Headers that hold secrets, by the origin that may see them.
Secrets = Mapping[str, Mapping[str, str]]

# In `Job.shortcuts`, stands for every fingerprint that is not named.
ANY_OTHER_FINGERPRINT = "*"


class Shortcut(StrEnum):
    """What --mode auto may do in place of a full load."""

    # Take the served HTML, and use no tab.
    HTTP = auto()
    # Move an app that already runs in a tab to the page.
    ROUTE = auto()
    # Try ROUTE, then load in full, and report whether the two agree.
    CHECK = auto()


class Fault(StrEnum):
    """Who may be to blame for a failure."""

    SERVER = auto()
    PAGE = auto()
    # A browser or a worker was lost.
    OURS = auto()


class DependencyKind(StrEnum):
    SCRIPT = auto()
    # Has no URL. It is there unless the document's own scripts are known to be too slight to make the page.
    INLINE_SCRIPT = auto()
    DATA = auto()
    SOCKET = auto()


class Dependency(Struct, frozen=True, gc=False):
    """A request without which a page might lack text or links."""

    url: str
    kind: DependencyKind
    # As in `ForbiddenRequest`. Only looked for where a bot may be unable to make the request.
    holds_text: bool = False
    holds_links: tuple[str, ...] = ()
    # True if nothing suggests that the page's content depends on it. That counts only if it goes to another site.
    may_be_a_widget: bool = False


class Fetched(Struct, frozen=True, kw_only=True):
    """The answer for a page's document. `Response` explains the fields."""

    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes
    truncated: bool
    latency: float
    cookies_changed: bool
    may_be_cut_short: bool
    detail: str | None


class Job(Struct, frozen=True, kw_only=True):
    """One attempt at one URL."""

    url: str
    # The page whose link led here. It is cut down by the referrer policy before it is sent.
    referrer: str | None = None
    state: VisitorState = VisitorState()
    # True while nothing suggests a trap, so that a sample of a long page's gist will do.
    may_sample_gist: bool = False
    # Fragments with which other pages link here. Those that turn out to be routes come back in `Snapshot.routes`.
    fragments: tuple[str, ...] = ()
    # The robots.txt rules of the URL's origin, for the requests that the page makes.
    robots_rules: str = ""
    # The same for the bots that render. None if they are not known yet.
    rules_for_bots: tuple[str, ...] | None = ()
    # With --scope prefix: the folders of the scope that hold the page. Frames outside them are out of scope.
    scope_folders: tuple[str, ...] = ()
    secrets: Secrets = field(default_factory=dict)
    # For --mode auto, by the fingerprint of a page's scripts. A page with any other fingerprint loads in full.
    shortcuts: dict[str, Shortcut] = field(default_factory=dict)
    # The result is only compared with other pages, so nothing is clicked or saved.
    verify_only: bool = False
    # The URL is made up, to learn what the site shows for a page that does not exist.
    is_probe: bool = False
    # Set if --previous has already requested the document.
    fetched: Fetched | None = None
    prerender: PrerenderTask | None = None


class Reused(Struct, frozen=True, kw_only=True):
    """What a snapshot takes from an old record, in place of what only a real load gives."""

    gist_hash: str | None
    nothing_new: bool


class Snapshot(Struct, frozen=True, kw_only=True):
    """What an attempt that got an answer saw. docs/log.md explains the fields that go on into the `page` record."""

    status: int
    content_type: str | None = None
    is_html: bool = False
    loaded: LoadedBy = LoadedBy.HTTP
    plain: str | None = None
    settled: bool = True
    redirect_to: str | None = None
    final_url: str | None = None
    detail: str | None = None
    served: Facts | None = None
    live: Facts | None = None
    view_hash: str | None = None
    gist: Gist | None = None
    # Of the live page. --mode auto compares two loads by it, since dates, counters and tokens make no difference.
    words_hash: str = ""
    clickables: int = 0
    js_errors: list[str] = field(default_factory=list)
    blocked: list[str] = field(default_factory=list)
    audit: Audit = NO_AUDIT
    links: list[Link] = field(default_factory=list)
    # How its main text begins.
    first_words: str = ""
    # The scripts, styles and data that it loaded.
    needed_requests: tuple[str, ...] = ()
    dependencies: tuple[Dependency, ...] = ()
    # The page's scripts and data requests that met trouble which may pass, and words for it, by URL.
    passing_failures: dict[str, str] = field(default_factory=dict)
    # Those of `Job.fragments` that are routes.
    routes: tuple[str, ...] = ()
    # For --save and --extract: the page's HTML.
    source: str = ""
    # For Markdown and --extract, if it had a tab: its HTML with what only a browser knows. See `js/content/`.
    shown_html: str = ""
    # Its `html` and `markdown`. The crawl makes them from those two.
    content: dict[str, str] = field(default_factory=dict)
    data: dict[str, Any] = field(default_factory=dict)
    data_errors: dict[str, str] = field(default_factory=dict)
    # Its `screenshot` and `pdf`.
    pictures: dict[str, bytes] = field(default_factory=dict)
    # For --save warc, its document and then all that it requested. For --capture, the requests that match.
    exchanges: tuple[HttpExchange, ...] = ()
    # Only for a job with a `prerender` task, if the page had a tab.
    app_view: AppView | None = None
    # The seconds that a Retry-After header asks for.
    retry_after: float | None = None
    # How long the server took to begin its answer.
    latency: float = 0.0
    cookies_changed: bool = False
    # What the visitor leaves the page with. None if that is the job's own state.
    state_after: VisitorState | None = None
    # None if the page depends on something that cannot be asked for again.
    sources: Sources | None = None
    reused: Reused | None = None
    # The same for pages that load the same scripts.
    fingerprint: str = ""
    # For --mode auto: whether each shortcut that was tried gave the same as the full load.
    agreed: dict[Shortcut, bool] = field(default_factory=dict)


class Failure(Struct, frozen=True):
    """An attempt that gave no page."""

    error: LoadError
    detail: str
    fault: Fault = Fault.SERVER
    # As in `Snapshot`. The server may have renewed a sign-in before the page failed.
    state_after: VisitorState | None = None
    # How far the page came. None where the error and the fault say so.
    loaded: LoadedBy | None = None
    # True if the cause is known to stop every visitor, and not just this crawl or this machine.
    stops_everyone: bool = False


class Loader(Protocol):
    """Makes one attempt at a page within the timeout.

    Whether to try again, whether to follow a redirect and what to record are the crawl's decisions.
    """

    @property
    def capacity(self) -> int:
        """How many jobs it can usefully take at once, just now."""

    async def load(self, job: Job) -> Snapshot | Failure: ...

    async def close(self) -> None: ...


def shortage(resource: str) -> Failure:
    """A page that this machine had no means to load. It says nothing about the site, and is never recorded."""
    return Failure(LoadError.CONNECTION, f"this machine has run out of {resource}", Fault.OURS)
