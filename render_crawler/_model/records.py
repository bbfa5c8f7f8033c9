"""The records of the log, format 1.

Fields with a fixed set of values are typed `str`, because a reader must accept values that a later release adds.
"""

from typing import Any, ClassVar, Literal, Protocol

from msgspec import Struct, field

from render_crawler._model.audit import NO_AUDIT, Audit, Reference
from render_crawler._model.sources import Sources

FORMAT = 1


class Link(Struct, frozen=True, omit_defaults=True, gc=False):
    """One target of a page."""

    url: str
    text: str
    static: bool
    rendered: bool | None
    via: str
    rel: str | None = None
    unsafe: bool = False
    fragments: tuple[str, ...] = ()
    # These two hold the address as it is written; see `_extract/written_hrefs.py`.
    href: str | None = None
    absolute: bool = False
    served_only: str | None = None
    nofollow_changed: bool = False


class CapturedResponse(Struct, frozen=True, omit_defaults=True):
    """The answer to a data request that --capture matches."""

    url: str
    status: int | None
    body: Any
    detail: str | None = None


class Facts(Struct, frozen=True, kw_only=True, gc=False):
    """What a search engine reads from a page, either as served or after scripts."""

    title: str | None = None
    description: str | None = None
    h1: str | None = None
    canonical: str | None = None
    robots: str | None = None
    words: int = 0
    text_hash: str = ""
    # None where release 0.1.0 read the page.
    main_words: int | None = None
    main_text_hash: str = ""
    other_canonicals: tuple[str, ...] = ()
    # Pairs of a language code and a URL.
    hreflang: tuple[tuple[str, str], ...] = ()
    structured_data: list[dict[str, Any]] = field(default_factory=list)
    structured_data_error: str | None = None

    def __hash__(self) -> int:
        """Programs may keep these in sets, and JSON-LD objects cannot be hashed."""
        return hash((self.title, self.text_hash))


FACT_NAMES: tuple[str, ...] = Facts.__struct_fields__
# What a run recorded whose `start` record does not say, as those of release 0.1.0 do not.
_FIRST_FACT_NAMES = ("title", "description", "h1", "canonical", "robots", "words", "text_hash")


class Start(Struct, frozen=True, kw_only=True, tag="start"):
    """Begins each run."""

    type: ClassVar[Literal["start"]] = "start"
    format: int = FORMAT
    version: str = ""
    time: str = ""
    seeds: list[str] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    # The fields of `Facts` that this run records. Any other has its default because nobody looked.
    facts: tuple[str, ...] = _FIRST_FACT_NAMES
    # True if our own server stands in for the site's host.
    from_folder: bool = False
    # That folder, as the user named it.
    folder: str = ""
    # A digest of the `[browser]` settings that pages can notice. Empty if the run records no `sources`.
    browser_digest: str = ""


class Queued(Struct, frozen=True, kw_only=True, tag="queued", gc=False):
    """A URL that waits to be loaded."""

    type: ClassVar[Literal["queued"]] = "queued"
    url: str
    depth: int = 0
    parent: str | None = None
    via: str = "anchor"
    lastmod: str | None = None


class Skipped(Struct, frozen=True, kw_only=True, tag="skipped", gc=False):
    """A URL that a rule refused."""

    type: ClassVar[Literal["skipped"]] = "skipped"
    url: str
    depth: int = 0
    parent: str | None = None
    via: str = "anchor"
    reason: str
    detail: str = ""


class ShorterPath(Struct, frozen=True, kw_only=True, tag="shorter_path", gc=False):
    """A URL that has been loaded turns out to be nearer to a start URL."""

    type: ClassVar[Literal["shorter_path"]] = "shorter_path"
    # Not `url`, so that a program that keeps the last record of each URL does not take this one for the page.
    target: str
    depth: int = 0
    parent: str | None = None
    via: str = "anchor"


class StartMoved(Struct, frozen=True, kw_only=True, tag="start_moved", gc=False):
    """A start URL leads to another address in its domain, which becomes a start URL too."""

    type: ClassVar[Literal["start_moved"]] = "start_moved"
    # Not `url`, for the reason given in `ShorterPath`.
    start_url: str
    moved_to: str


class Listed(Struct, frozen=True, kw_only=True, tag="listed"):
    """What sitemaps say that no `queued` record holds: above all, the URLs that were found in another way."""

    type: ClassVar[Literal["listed"]] = "listed"
    # The `lastmod` of each.
    pages: dict[str, str | None]
    # True if a sitemap has hreflang links, which are not read.
    has_hreflang: bool = False


class RobotsTxt(Struct, frozen=True, kw_only=True, tag="robots_txt"):
    """What the robots.txt of an origin says."""

    type: ClassVar[Literal["robots_txt"]] = "robots_txt"
    origin: str
    # Its directives, each on its original line. Empty if there is no such file.
    text: str


class Page(Struct, frozen=True, kw_only=True, tag="page"):
    """What came of loading one URL."""

    type: ClassVar[Literal["page"]] = "page"
    url: str
    outcome: str
    status: int | None = None
    depth: int = 0
    parent: str | None = None
    title: str | None = None
    content_type: str | None = None
    time: str = ""
    seconds: float = 0.0
    loaded: str = "http"
    plain: str | None = None
    settled: bool = True
    redirect_to: str | None = None
    final_url: str | None = None
    error: str | None = None
    detail: str | None = None
    served: Facts | None = None
    live: Facts | None = None
    view_hash: str | None = None
    gist_hash: str | None = None
    nothing_new: bool = False
    clickables: int = 0
    js_errors: list[str] = field(default_factory=list)
    blocked: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    content: dict[str, str] = field(default_factory=dict)
    data: dict[str, Any] = field(default_factory=dict)
    data_errors: dict[str, str] = field(default_factory=dict)
    responses: list[CapturedResponse] = field(default_factory=list)
    archive_gaps: dict[str, str] = field(default_factory=dict)
    audit: Audit = NO_AUDIT
    # None if --previous cannot reuse the record.
    sources: Sources | None = None
    links: list[Link] = field(default_factory=list)


class _MayMove(Protocol):
    @property
    def redirect_to(self) -> str | None: ...

    @property
    def final_url(self) -> str | None: ...


def moved_to(page: _MayMove) -> str | None:
    """Where the page sends its visitor, by a redirect or by changing its own address."""
    return page.redirect_to or page.final_url


class Probe(Struct, frozen=True, kw_only=True, tag="probe"):
    """What an origin shows for an address that does not exist."""

    type: ClassVar[Literal["probe"]] = "probe"
    url: str
    status: int | None = None
    redirect_to: str | None = None
    final_url: str | None = None
    served: Facts | None = None
    live: Facts | None = None
    view_hash: str | None = None
    # The URL pattern that it stands for. None if it stands for its whole origin.
    pattern: str | None = None
    # How its main text begins.
    text: str = ""


class Checked(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="checked", gc=False):
    """The answer for an address that --check or --previous asked for. It is no page of the crawl."""

    type: ClassVar[Literal["checked"]] = "checked"
    # Not `url`, for the reason given in `ShorterPath`.
    target: str
    outcome: str
    status: int | None = None
    content_type: str | None = None
    redirect_to: str | None = None
    error: str | None = None
    detail: str | None = None
    # Of a canonical or hreflang target.
    served: Facts | None = None
    # Of a style sheet.
    assets: tuple[Reference, ...] = ()
    # True if it was asked for only because of --previous.
    no_longer_linked: bool = False


class End(Struct, frozen=True, kw_only=True, tag="end"):
    """Ends a run that was not killed."""

    type: ClassVar[Literal["end"]] = "end"
    time: str = ""
    reason: str
    detail: str | None = None
    # The kinds of --check for which the run asked every address.
    checked: tuple[str, ...] = ()
    # The URLs of a folder's files that our server answered with 404, though they are there.
    withheld: tuple[str, ...] = ()
    # By URL: what kept a sitemap from being read in full. Its pages may be missing, though they are not removed.
    unread_sitemaps: dict[str, str] = field(default_factory=dict)


Record = Start | Queued | Skipped | ShorterPath | StartMoved | Listed | RobotsTxt | Page | Probe | Checked | End
