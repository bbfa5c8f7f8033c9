"""What can be said of one page for one bot. docs/bots.md has the rules."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from render_crawler._model.audit import NO_SOCKETS, UNREADABLE_ROBOTS_TXT


class Reason(StrEnum):
    """Why a bot misses a page, in the order in which they are tried. These are the words of the JSON."""

    ROBOTS = auto()
    LINKS = auto()
    NOINDEX = auto()
    CONTENT = auto()


class Cause(Enum):
    """Finer than `Reason`. Those without one say why the log cannot judge a page."""

    PAGE_FORBIDDEN = auto()
    NOT_REACHED = auto()
    HASH_ROUTE = auto()
    NOINDEX = auto()
    NEEDS_SCRIPTS = auto()
    SERVED_EMPTY = auto()
    REQUEST_FORBIDDEN = auto()
    STATUS_404 = auto()
    TEXT_REMOVED = auto()

    NO_ROBOTS_TXT = auto()
    CRAWLED_AS_ANOTHER = auto()
    SCRIPTS_NOT_RUN = auto()
    COOKIE_GATE = auto()
    NOT_DRAWN = auto()
    NO_TEXT = auto()
    MAY_NEED_REQUEST = auto()
    MAY_BE_REACHED = auto()


_REASONS = {
    Cause.PAGE_FORBIDDEN: Reason.ROBOTS,
    Cause.NOT_REACHED: Reason.LINKS,
    Cause.HASH_ROUTE: Reason.LINKS,
    Cause.NOINDEX: Reason.NOINDEX,
    Cause.NEEDS_SCRIPTS: Reason.CONTENT,
    Cause.SERVED_EMPTY: Reason.CONTENT,
    Cause.REQUEST_FORBIDDEN: Reason.CONTENT,
    Cause.STATUS_404: Reason.CONTENT,
    Cause.TEXT_REMOVED: Reason.CONTENT,
}


class Rule(NamedTuple):
    """A line of one origin's robots.txt, or what `ForbiddenRequest.line` holds in place of one."""

    origin: str
    line: str

    @property
    def is_a_line(self) -> bool:
        return self.line not in (NO_SOCKETS, UNREADABLE_ROBOTS_TXT)


class Verdict(NamedTuple):
    """On a page that is not known to be readable."""

    cause: Cause
    # These two are set where a cause is about them.
    rule: Rule | None = None
    request: str | None = None
    # True if the log does not say which of several forbidden requests is the needed one.
    request_is_an_example: bool = False

    @property
    def reason(self) -> Reason | None:
        """None if the log cannot judge."""
        return _REASONS.get(self.cause)
