"""The shapes of the page script's answers."""

from msgspec import Struct, field

from render_crawler._model.records import Link


class LiveLink(Struct, array_like=True):
    """A link in the live page."""

    url: str
    text: str
    via: str
    rel: str | None

    def link(self) -> Link:
        return Link(url=self.url, text=self.text, static=False, rendered=True, via=self.via, rel=self.rel)


class ScriptRedirect(Struct):
    """A navigation that the page attempted while it was loading. It was not carried out."""

    url: str
    reload: bool = False


class Idle(Struct, rename="camel"):
    """The page script sees nothing more to wait for, except perhaps timers; or the page wants to leave."""

    redirect: ScriptRedirect | None
    has_timers: bool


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
    errors: list[str]
    data_requests: list[str]
    # Both hold keys for `UnansweredRequests`.
    never_answered: list[str]
    answered: list[str]
    # True if a request that the page seemed to need was never answered.
    gave_up: bool
    wrote_cookies: bool
    # Empty unless debug logging is on.
    waits: list[Wait] = field(default_factory=list)


class Control(Struct, frozen=True, rename="camel"):
    """Something that --click can work, such as a button."""

    # Tells it from all others on the page.
    key: str
    # Like `key`, but without the text around the control, which may change.
    name: str
    description: str
    # True in a header, footer or menu.
    in_boilerplate: bool


class ClickResult(Struct, rename="camel"):
    links: list[LiveLink]
    # True if the app tried to move to another route.
    changed_route: bool
    # False if the DOM is as it was, and so are its controls.
    changed_dom: bool
