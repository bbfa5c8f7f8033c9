"""The shapes of the page script's answers."""

from msgspec import Struct

from render_crawler._model.records import Link


class Found(Struct, array_like=True):
    url: str
    text: str
    via: str
    rel: str | None

    def link(self) -> Link:
        return Link(self.url, self.text, False, True, self.via, self.rel)


class Departure(Struct):
    url: str
    reload: bool = False


class Quiet(Struct):
    """The page has nothing left to do, or only `timers`, or wants to leave."""

    departure: Departure | None
    timers: bool


class Reading(Struct, rename="camel"):
    url: str
    html: str
    clickables: int
    links: list[Found]
    passing: list[Found]
    errors: list[str]
    data_requests: list[str]
    never_answered: list[str]
    answered: list[str]
    gave_up: bool
    wrote_cookies: bool


class Control(Struct, frozen=True):
    # `key` tells it from all others on the page; `name` leaves out the text around it, which may change.
    key: str
    name: str
    description: str
    # True in a header, footer or menu.
    chrome: bool


class Outcome(Struct):
    links: list[Found]
    # True if the app tried to change its route.
    moved: bool
    # False if the DOM is as it was, and so are its controls.
    changed: bool
