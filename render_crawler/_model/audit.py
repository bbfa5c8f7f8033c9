"""What the log holds about a page only for findings and the change list. docs/log.md explains the fields."""

from msgspec import Struct, field

# What `ForbiddenRequest.line` holds where no line of robots.txt is to blame.
NO_SOCKETS = ""
UNREADABLE_ROBOTS_TXT = "robots.txt cannot be read"


class Reference(Struct, frozen=True, omit_defaults=True, gc=False):
    """An address that a page or a style sheet names, with what helps to find it there."""

    url: str
    # As it is written. Empty if that is the URL itself, or if only the browser's request showed it.
    href: str = ""
    text: str = ""


class TagChange(Struct, frozen=True, gc=False):
    name: str
    served: str | None
    live: str | None


class ForbiddenRequest(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """A script or data request of a page that some bots cannot make."""

    url: str
    bots: tuple[str, ...] = ()
    # Of robots.txt.
    line: str = NO_SOCKETS
    # True if all of the page's scripts are forbidden, and this is the first of them.
    stops_scripts: bool = False
    # What its answer, and no allowed one, holds of the text and the links that scripts add.
    holds_text: bool = False
    holds_links: tuple[str, ...] = ()


class Audit(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """Most pages have little of this, so what is empty is left out of the log."""

    words_added: int = 0
    words_removed: int = 0
    text_added: tuple[str, ...] = ()
    text_removed: tuple[str, ...] = ()
    preview_changes: tuple[TagChange, ...] = ()
    text_sketch: str = ""
    # With --save markdown. See `_analysis/markdown_hashes.py`.
    markdown_hashes: tuple[str, str] | None = None
    structured_data_left_out: bool = False
    # By the message in `js_errors`: the file, line and column.
    error_sources: dict[str, str] = field(default_factory=dict)
    # By URL: what became of the request.
    failed_requests: dict[str, str] = field(default_factory=dict)
    # The line of robots.txt that forbids Googlebot the page, and by URL those that forbid it the page's requests.
    line_against_google: str = ""
    blocked_for_google: dict[str, str] = field(default_factory=dict)
    forbidden_to_bots: tuple[ForbiddenRequest, ...] = ()
    # True if scrolling added links, and the page watches what comes into view. A tall window may then do the same.
    loads_what_is_in_view: bool = False
    # True if the crawl got the page only on coming back with a cookie.
    behind_cookie_gate: bool = False
    # With --check assets.
    assets: tuple[Reference, ...] = ()
    # With --check anchors: the names that a fragment can jump to, and the page's links that have a fragment.
    anchors: tuple[str, ...] = ()
    anchor_links: tuple[Reference, ...] = ()


NO_AUDIT = Audit()
