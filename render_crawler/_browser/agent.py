"""The script that runs in every page, and the shapes of its answers."""

import json
from importlib.resources import files

from msgspec import Struct

from render_crawler._browser.flags import images_are_off
from render_crawler._model.limits import BODY_BYTES, LINKS_PER_PAGE
from render_crawler._model.records import Link
from render_crawler._model.settings import Settings

NAME = "__renderCrawl"
# The answer to a call that must be resumed once the page has had a frame.
WANTS_FRAME = "frame"
_PARTS = (
    "natives",
    "pending",
    "clock",
    "sources",
    "watchers",
    "frames",
    "images",
    "guards",
    "links",
    "scroll",
    "controls",
    "pose",
    "readiness",
    "agent",
)


def source(settings: Settings) -> str:
    config = {
        "imagesAreOff": images_are_off(settings),
        "draws": settings.options.draws,
        "linksPerPage": LINKS_PER_PAGE,
        "htmlLength": BODY_BYTES,
        "localStorage": settings.state.local_storage,
    }
    wanted = {"controls": settings.options.click, "pose": settings.options.draws}
    parts = (part for part in _PARTS if wanted.get(part, True))
    body = "\n".join(files(__package__).joinpath("js", f"{part}.js").read_text("utf-8") for part in parts)
    return f"((config) => {{\n{body}\n}})({json.dumps(config)})"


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
