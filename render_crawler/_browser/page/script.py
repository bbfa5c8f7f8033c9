"""Builds the script that runs in every page."""

import json
from importlib.resources import files

from render_crawler._browser.process.flags import images_are_off
from render_crawler._model.limits import BODY_BYTES, LINKS_PER_PAGE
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
        "draws": settings.options.takes_pictures,
        "linksPerPage": LINKS_PER_PAGE,
        "htmlLength": BODY_BYTES,
        "localStorage": settings.state.local_storage,
    }
    wanted = {"controls": settings.options.click, "pose": settings.options.takes_pictures}
    parts = (part for part in _PARTS if wanted.get(part, True))
    body = "\n".join(files("render_crawler._browser").joinpath("js", f"{part}.js").read_text("utf-8") for part in parts)
    return f"((config) => {{\n{body}\n}})({json.dumps(config)})"
