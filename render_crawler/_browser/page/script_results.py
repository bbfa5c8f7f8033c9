"""The shapes of the page script's answers."""

from msgspec import Struct, field

from render_crawler._model.records import Link


class Found(Struct, array_like=True):
    """A link in the live page."""

    url: str
    text: str
    via: str
    rel: str | None

    def link(self) -> Link:
        return Link(url=self.url, text=self.text, static=False, rendered=True, via=self.via, rel=self.rel)


class Departure(Struct):
    """A navigation that the page attempted while it was loading. It was not carried out."""

    url: str
    reload: bool = False


class Idle(Struct):
    """The page script sees nothing more to wait for, except perhaps timers; or the page wants to leave."""

    departure: Departure | None
    has_timers: bool = field(name="timers")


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
    links: list[Found]
    # Links that were there for a while during the load, but are gone.
    passing: list[Found]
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


class Control(Struct, frozen=True):
    """Something that --click can work, such as a button."""

    # Tells it from all others on the page.
    key: str
    # Like `key`, but without the text around the control, which may change.
    name: str
    description: str
    # True in a header, footer or menu.
    in_boilerplate: bool = field(name="chrome")


class ClickResult(Struct):
    links: list[Found]
    # True if the app tried to move to another route.
    changed_route: bool = field(name="moved")
    # False if the DOM is as it was, and so are its controls.
    changed_dom: bool = field(name="changed")
