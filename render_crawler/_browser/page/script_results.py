"""The shapes of the page script's answers."""

from msgspec import Struct, field

from render_crawler._browser.page.live_link import LiveLink


class ScriptRedirect(Struct):
    """A navigation that the page attempted while it was loading. It was not carried out."""

    url: str
    reload: bool = False


class Idle(Struct, rename="camel"):
    """The page script sees nothing more to wait for, except perhaps timers; or the page wants to leave."""

    redirect: ScriptRedirect | None
    # Also true if the page may yet get content over an open connection: `fast_forward` then waits a while for that.
    has_timers: bool


class Returned(Struct):
    """What came of a function of --eval. It has one of the two."""

    json: str | None = None
    error: str | None = None


class Wait(Struct):
    """Something that the page script waited for."""

    what: str
    milliseconds: float
    # "finished", "gave up" or "still pending".
    ended: str


class Reading(Struct, rename="camel"):
    """The page as it is when it is ready."""

    url: str
    html: str
    clickables: int
    links: list[LiveLink]
    # Links that were there for a while during the load, but are gone.
    transient_links: list[LiveLink]
    # The fragments of links within the page that name no element, and so may be routes.
    loose_fragments: list[str]
    # The text in hidden parts and overlays, a line for each text node.
    unseen: list[str]
    # Each `href` that a script overwrote, with whether its element still leads to a page.
    changed_hrefs: list[tuple[str, bool]]
    errors: list[str]
    # Pairs of an error and where it was thrown, if that is known.
    error_sources: list[tuple[str, str]]
    # The same for the mistakes in the code that the page caught and logged.
    caught_errors: list[tuple[str, str]]
    data_requests: list[str]
    # Both hold keys for `UnansweredRequests`.
    never_answered: list[str]
    answered: list[str]
    # True if a request that the page seemed to need was never answered, or the browser had no time for the page.
    gave_up: bool
    # True if it tried to leave by a POST form while it loaded.
    tried_to_post: bool
    # What makes the page look unfinished, in a few words, if anything does.
    unfinished: str | None
    # The values of `Doubt` that the page has given cause for.
    doubts: list[str]
    wrote_state: bool
    # True if it was scrolled to something that an IntersectionObserver watches.
    scrolled_to_target: bool
    # Both only for Markdown and --extract. The second has words for each limit that has cost the page some text.
    shown_html: str = ""
    content_gaps: list[str] = field(default_factory=list)
    # True if another document could be written into its window. Only --mode auto asks.
    rewritable: bool = False
    # True if it was to be moved to another route, and has turned out to have no means for that.
    lacks_router: bool = False
    # Empty unless debug logging is on.
    waits: list[Wait] = field(default_factory=list)
