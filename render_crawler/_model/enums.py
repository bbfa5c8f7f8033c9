"""The fixed sets of values that options and records use. docs/log.md and docs/options.md say what each means.

A member equals its text, so it can be compared with a record's field. Use `==` there: a record that was read from a
log holds plain text, and may hold a value that a later release has added.
"""

from enum import StrEnum, auto


class Mode(StrEnum):
    RENDER = auto()
    STATIC = auto()
    AUTO = auto()
    PLAIN = auto()


class CrawlOrder(StrEnum):
    BREADTH_FIRST = "bfs"
    DEPTH_FIRST = "dfs"


class ScopeKind(StrEnum):
    PREFIX = auto()
    ORIGIN = auto()
    HOST = auto()
    DOMAIN = auto()
    ANY = auto()


class SaveKind(StrEnum):
    HTML = auto()
    MARKDOWN = auto()
    SCREENSHOT = auto()
    PDF = auto()
    WARC = auto()


class CheckKind(StrEnum):
    """What --check looks at."""

    ASSETS = auto()
    ANCHORS = auto()
    EXTERNAL = auto()
    CANONICALS = auto()


# These need what a page holds, so they cannot be added for pages that have been read.
CHECKS_WHILE_READING = (CheckKind.ASSETS, CheckKind.ANCHORS)


class CheckOutcome(StrEnum):
    """What came of asking for an address for --check."""

    OK = auto()
    REDIRECT = auto()
    DEAD = auto()
    # We were turned away, were not allowed to ask, or got no answer in time.
    UNKNOWN = auto()


class ServedOnly(StrEnum):
    """Why a served link is not in the live page, where that is by design."""

    NOSCRIPT = auto()
    # A script makes it a mail address, or something else that is no page.
    MASKED = auto()
    # A script gives it another page's address.
    REPLACED = auto()


class Via(StrEnum):
    """How a URL was found."""

    SEED = auto()
    SITEMAP = auto()
    ANCHOR = auto()
    FRAME = auto()
    REDIRECT = auto()
    SCRIPT_REDIRECT = auto()
    SCROLL = auto()
    CLICK = auto()
    FORM = auto()


REDIRECT_VIAS = (Via.REDIRECT, Via.SCRIPT_REDIRECT)


class Outcome(StrEnum):
    """What came of loading a URL."""

    OK = auto()
    REDIRECT = auto()
    HTTP_ERROR = auto()
    NOT_HTML = auto()
    FAILED = auto()


class UrlState(StrEnum):
    """Where a URL stands after its last record. A URL that has been loaded is in the state named for its outcome."""

    # It has no record of its own yet.
    NEW = auto()
    QUEUED = auto()
    SKIPPED = auto()
    OK = auto()
    REDIRECT = auto()
    HTTP_ERROR = auto()
    NOT_HTML = auto()
    FAILED = auto()
    # Loaded, with an outcome that a later release has added.
    UNKNOWN = auto()

    @classmethod
    def of_outcome(cls, outcome: str) -> "UrlState":
        try:
            return cls(outcome)
        except ValueError:
            return cls.UNKNOWN


class LoadedBy(StrEnum):
    BROWSER = auto()
    HTTP = auto()
    # By in-app navigation.
    ROUTE = auto()
    # Taken from the log of --previous.
    PREVIOUS = auto()


class LoadError(StrEnum):
    """Why a request gave no page."""

    TIMEOUT = auto()
    DNS = auto()
    CONNECTION = auto()
    TLS = auto()
    TOO_LARGE = auto()
    CRASHED = auto()
    OTHER = auto()
    # A request that a rule held back. The log has these as skipped URLs, never as errors.
    PRIVATE = auto()
    ROBOTS = auto()


class SkipReason(StrEnum):
    SCOPE = auto()
    PRIVATE = auto()
    EXCLUDED = auto()
    ROBOTS = auto()
    ROBOTS_UNREACHABLE = auto()
    TRAP = auto()
    DUPLICATE = auto()
    DEPTH = auto()


class EndReason(StrEnum):
    FINISHED = auto()
    MAX_PAGES = auto()
    MAX_TIME = auto()
    INTERRUPTED = auto()
    ERROR = auto()


# A run that ends so did all that it was asked to. Any other was cut short.
CONCLUDED = (EndReason.FINISHED, EndReason.MAX_PAGES)
