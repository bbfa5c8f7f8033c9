"""What `inspect` has found out about a page, as plain data. docs/inspect.md explains it."""

from enum import Enum, auto

from msgspec import Struct, field

from render_crawler._model.records import Facts


class FailureKind(Enum):
    NO_ANSWER = auto()
    STATUS_503 = auto()


class RequestName(Struct, frozen=True):
    url: str
    method: str = "GET"
    # Of a GraphQL request, since many share one address.
    operation: str | None = None


class ScriptLink(Struct, frozen=True):
    url: str
    text: str
    # A CSS selector. None if the link was not in the page's own markup when that was read.
    place: str | None


class Loss(Struct, frozen=True, kw_only=True):
    """What a failure does to the page."""

    links: tuple[str, ...] = ()
    words: int = 0
    noindex: bool = False
    moves_to: str | None = None


NO_LOSS = Loss()


class Need(Struct, frozen=True):
    request: RequestName
    # For each kind of failure that was judged.
    losses: dict[FailureKind, Loss]


class NotJudged(Struct, frozen=True):
    request: RequestName
    reason: str


class Verdicts(Struct, frozen=True, kw_only=True):
    """A request may be in `needs` for one kind of failure, and in `not_judged` for the other."""

    needs: list[Need] = field(default_factory=list)
    not_judged: list[NotJudged] = field(default_factory=list)
    not_needed: list[RequestName] = field(default_factory=list)


class Inspection(Struct, frozen=True, kw_only=True):
    # After any redirects.
    url: str
    served: Facts
    live: Facts
    has_scripts: bool
    served_link_count: int
    live_link_count: int
    text_added: list[str] = field(default_factory=list)
    text_removed: list[str] = field(default_factory=list)
    script_links: list[ScriptLink] = field(default_factory=list)
    verdicts: Verdicts = field(default_factory=Verdicts)
    # Sentences on how the page was loaded, and on what limits the result.
    notes: list[str] = field(default_factory=list)
