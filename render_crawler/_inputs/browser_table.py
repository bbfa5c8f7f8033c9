"""The keys of a config file's `[browser]` table."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from render_crawler._model import values

_LONGEST_VIEWPORT_SIDE = 10_000
_VIEWPORT_FORM = "must look like { width = 1280, height = 800 }"
_LARGEST_SCALE = 4
# A language, then any number of subtags such as a script or a region.
_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*")


@dataclass(frozen=True)
class BrowserKey:
    # Raises ValueError with the words that follow the key's name.
    parse: Callable[[object], object]
    allowed_in_found_config: bool = False


def _viewport(value: object) -> tuple[int, int]:
    match value:
        case {"width": width, "height": height, **others} if not others:
            return _side(width), _side(height)
        case [width, height]:
            return _side(width), _side(height)
    raise ValueError(_VIEWPORT_FORM)


def _side(pixels: object) -> int:
    if isinstance(pixels, bool) or not isinstance(pixels, int) or not 0 < pixels <= _LONGEST_VIEWPORT_SIDE:
        raise ValueError(_VIEWPORT_FORM)
    return pixels


def _flags(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(map(_is_flag, value)):
        raise ValueError('must be a list of flags, such as ["--lang=de"]')
    return tuple(value)


def _is_flag(value: object) -> bool:
    return isinstance(value, str) and value.startswith("-")


def _scale(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= _LARGEST_SCALE:
        raise ValueError(f"must be a number over 0 and up to {_LARGEST_SCALE}")
    return float(value)


def _locale(value: object) -> str:
    locale = values.text(value)
    if not _LANGUAGE_TAG.fullmatch(locale):
        raise ValueError(f"must be a language tag such as de-DE, not {value!r}")
    return locale


# One for each field of `BrowserSettings`.
BROWSER_KEYS = {
    "executable_path": BrowserKey(values.text),
    "headless": BrowserKey(values.switch),
    "args": BrowserKey(_flags),
    "viewport": BrowserKey(_viewport, allowed_in_found_config=True),
    "device_scale_factor": BrowserKey(_scale, allowed_in_found_config=True),
    "is_mobile": BrowserKey(values.switch, allowed_in_found_config=True),
    "locale": BrowserKey(_locale, allowed_in_found_config=True),
    "timezone_id": BrowserKey(values.one_line, allowed_in_found_config=True),
    "color_scheme": BrowserKey(values.one_of("light", "dark"), allowed_in_found_config=True),
}
