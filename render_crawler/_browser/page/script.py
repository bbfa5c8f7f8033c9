"""Builds the script that runs in every page, from the CommonJS modules in `_browser/js`."""

import json
import logging
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

from render_crawler._browser.process.flags import images_are_off
from render_crawler._frontier.shortcut_trust import allowed_shortcuts
from render_crawler._model.limits import BODY_BYTES, DATA_CHARACTERS, LINKS_PER_PAGE
from render_crawler._model.loading import Shortcut
from render_crawler._model.settings import Settings
from render_crawler._policy.request_rules import IMAGE_ACCEPT
from render_crawler._policy.trackers import AD_NETWORKS, TRACKER_DOMAINS

# The property of `window` through which the script is called.
NAME = "__renderCrawl"
# The answer to a call that must be resumed once the page has had a frame.
WANTS_FRAME = "frame"
_LOADER = "loader"
# The folders and modules that the script requires only if this key of its config is true.
_OPTIONAL_FEATURES = {
    "capture": "takesPictures",
    "clicking": "clicks",
    "content": "readsWhatIsShown",
    "prerendering": "prerenders",
    "rewriting": "rewrites",
    "user-scripts": "runsUserScripts",
}


def source(settings: Settings, *, plain: bool = False) -> str:
    config = _config(settings, plain)
    modules = dict(_read_modules(files("render_crawler._browser") / "js"))
    loader = modules.pop(_LOADER)
    bodies = [_as_function(name, code) for name, code in modules.items() if _is_needed(name, config)]
    call = f"runModules({{\n{''.join(bodies)}}}, {json.dumps(config)});"
    # Inside a function, so that the page sees none of the names.
    return f'(() => {{\n"use strict";\n{loader}\n{call}\n}})()'


def _config(settings: Settings, plain: bool) -> dict[str, object]:
    """The `Config` of config.js."""
    return {
        "globalName": NAME,
        "wantsFrame": WANTS_FRAME,
        "plain": plain,
        "imagesAreOff": not (plain or settings.options.loads_images),
        "imagesAreStubbed": not images_are_off(settings),
        "imageAccept": IMAGE_ACCEPT,
        "trackerDomains": [] if settings.options.allow_trackers else sorted(TRACKER_DOMAINS),
        "adDomains": [] if settings.options.allow_trackers else sorted(AD_NETWORKS),
        "platform": settings.client_hints.platform.legacy_name,
        "readOnly": settings.options.read_only,
        "refusesSockets": settings.options.bot is not None and not settings.options.bot.opens_sockets,
        "clicks": settings.options.click,
        "takesPictures": settings.options.takes_pictures,
        "readsWhatIsShown": settings.options.reads_what_is_shown,
        "runsUserScripts": bool(settings.options.eval),
        "prerenders": settings.prerenders,
        "rewrites": Shortcut.ROUTE in allowed_shortcuts(settings.options) and not plain,
        "logsWaits": logging.getLogger("render_crawler").isEnabledFor(logging.DEBUG),
        "maxLinks": LINKS_PER_PAGE,
        "maxResultLength": DATA_CHARACTERS,
        "maxHtmlLength": BODY_BYTES,
    }


def _read_modules(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each module's name, such as "dom/links", and its code."""
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _read_modules(entry, f"{prefix}{entry.name}/")
        elif entry.name.endswith(".js"):
            yield prefix + entry.name.removesuffix(".js"), entry.read_text("utf-8")


def _is_needed(module_name: str, config: dict[str, object]) -> bool:
    """Every frame of every page pays for the script's length."""
    feature, _, _rest = module_name.partition("/")
    return feature not in _OPTIONAL_FEATURES or bool(config[_OPTIONAL_FEATURES[feature]])


def _as_function(module_name: str, code: str) -> str:
    """An entry of the loader's table. The parentheses make V8 compile it at once, instead of parsing it twice."""
    return f"{json.dumps(module_name)}: (function (require, module) {{\n{code}}}),\n"
