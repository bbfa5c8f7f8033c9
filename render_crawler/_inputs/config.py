"""Reads playwright.config.toml."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from render_crawler._inputs.text import read_text
from render_crawler._model import values
from render_crawler._model.errors import InputError
from render_crawler._model.options import SPECS, did_you_mean, parse_value
from render_crawler._model.settings import BrowserSettings

CONFIG_NAME = "playwright.config.toml"


def _viewport(value: object) -> tuple[int, int]:
    sides = [value.get("width"), value.get("height")] if isinstance(value, dict) and len(value) == 2 else value
    if isinstance(sides, list) and len(sides) == 2 and all(type(n) is int and 0 < n <= 10_000 for n in sides):
        return sides[0], sides[1]
    raise ValueError("must look like { width = 1280, height = 800 }")


def _arguments(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) and item.startswith("-") for item in value):
        raise ValueError('must be a list of flags, such as ["--lang=de"]')
    return tuple(value)


def _scale(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= 4:
        raise ValueError("must be a number over 0 and up to 4")
    return float(value)


def _locale(value: object) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*", locale := values.text(value)):
        raise ValueError(f"must be a language tag such as de-DE, not {value!r}")
    return locale


_BROWSER_KEYS: dict[str, Callable[[object], object]] = {
    "executable_path": values.text,
    "headless": values.switch,
    "args": _arguments,
    "viewport": _viewport,
    "device_scale_factor": _scale,
    "is_mobile": values.switch,
    "locale": _locale,
    "timezone_id": values.one_line,
    "color_scheme": values.one_of("light", "dark"),
}
HARMLESS_BROWSER_KEYS = ("viewport", "device_scale_factor", "is_mobile", "locale", "timezone_id", "color_scheme")


@dataclass(frozen=True)
class Config:
    crawl: dict[str, object] = field(default_factory=dict)
    browser: BrowserSettings = field(default_factory=BrowserSettings)


def find_config(named: Path | None) -> Config:
    """The named file, or else the one in the current folder, which is trusted less."""
    if named is not None:
        return read_config(named)
    return read_config(Path(CONFIG_NAME), trusted=False) if Path(CONFIG_NAME).is_file() else Config()


def read_config(path: Path, *, trusted: bool = True) -> Config:
    try:
        tables = tomllib.loads(read_text(path, "--config"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Put text in quotes, and paths or patterns with \\ in 'single' ones."
        ) from None
    for name, table in tables.items():
        if name not in ("crawl", "browser") or not isinstance(table, dict):
            raise InputError(f"{path} has the unknown entry {name!r}. Keys belong under [crawl] or [browser].")
    crawl: dict[str, object] = {}
    browser: dict[str, Any] = {}
    for table, known, parsed in (("crawl", SPECS, crawl), ("browser", _BROWSER_KEYS, browser)):
        for key, value in tables.get(table, {}).items():
            if key not in known:
                raise InputError(f"{path} has the unknown key {key!r} in [{table}].{did_you_mean(key, known)}")
            try:
                parsed[key] = parse_value(key, value) if table == "crawl" else _BROWSER_KEYS[key](value)
            except ValueError as error:
                raise InputError(f"{path}: {key} {error}.") from None
            if not trusted and not _is_harmless(key, parsed[key]):
                raise InputError(
                    f"{path} sets {key}, which a config file that was merely found here may not do. "
                    f"If you trust it, pass --config {path}."
                )
    return Config(crawl, BrowserSettings(**browser))


def _is_harmless(key: str, value: object) -> bool:
    if key == "scope":
        return value != "any"
    return SPECS[key].harmless if key in SPECS else key in HARMLESS_BROWSER_KEYS
