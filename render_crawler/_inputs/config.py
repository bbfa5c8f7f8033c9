"""Reads playwright.config.toml."""

import os
import tomllib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from render_crawler._inputs.browser_table import BROWSER_KEYS
from render_crawler._inputs.text import read_text
from render_crawler._model.enums import ScopeKind
from render_crawler._model.errors import InputError
from render_crawler._model.option_parsing import did_you_mean, parse_value
from render_crawler._model.option_spec import config_key
from render_crawler._model.options import SPECS
from render_crawler._model.settings import BrowserSettings

CONFIG_NAME = "playwright.config.toml"
# Scripts tell a phone by its width too.
_PHONE_VIEWPORT = (412, 915)
# By key. An option's name in Python is a key too.
_OPTION_NAMES = {key: name for name in SPECS for key in (config_key(name), name)}


@dataclass(frozen=True)
class Config:
    # The crawl options that the file sets, by name.
    crawl: dict[str, object] = field(default_factory=dict)
    browser: BrowserSettings = field(default_factory=BrowserSettings)


@dataclass(frozen=True)
class _Table:
    """How one table of the file is read. Both functions take a key and its value."""

    name: str
    keys: Collection[str]
    parse: Callable[[str, object], object]
    is_allowed_in_found_config: Callable[[str, object], bool]


def _is_allowed_crawl_option(key: str, value: object) -> bool:
    if key == "scope" and value == ScopeKind.ANY:
        return False
    return SPECS[_OPTION_NAMES[key]].allowed_in_found_config


_CRAWL = _Table(
    name="crawl",
    keys=_OPTION_NAMES,
    parse=lambda key, value: parse_value(_OPTION_NAMES[key], value),
    is_allowed_in_found_config=_is_allowed_crawl_option,
)
_BROWSER = _Table(
    name="browser",
    keys=BROWSER_KEYS,
    parse=lambda key, value: BROWSER_KEYS[key].parse(value),
    is_allowed_in_found_config=lambda key, _value: BROWSER_KEYS[key].allowed_in_found_config,
)


def find_config(named: Path | None) -> Config:
    """The named file, or else the one in the current folder, which is trusted less."""
    if named is not None:
        return read_config(named)
    found = Path(CONFIG_NAME)
    # Unlike `Path.is_file`, this does not raise in a folder that the user may not enter.
    if os.path.isfile(found):
        return read_config(found, trusted=False)
    return Config()


def read_config(path: Path, *, trusted: bool = True) -> Config:
    document = _read_toml(path)
    for name, content in document.items():
        if name not in (_CRAWL.name, _BROWSER.name) or not isinstance(content, dict):
            raise InputError(f"{path} has the unknown entry {name!r}. Keys belong under [crawl] or [browser].")
    crawl = {_OPTION_NAMES[key]: value for key, value in _read_table(_CRAWL, document, path, trusted).items()}
    browser = _read_table(_BROWSER, document, path, trusted)
    if browser.get("is_mobile"):
        browser.setdefault("viewport", _PHONE_VIEWPORT)
    return Config(crawl, BrowserSettings(**browser))


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, "--config"))
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Put text in quotes, and paths or patterns with \\ in 'single' ones."
        ) from None


def _read_table(table: _Table, document: dict[str, Any], path: Path, trusted: bool) -> dict[str, Any]:
    parsed = {}
    for key, value in document.get(table.name, {}).items():
        if key not in table.keys:
            raise InputError(f"{path} has the unknown key {key!r} in [{table.name}].{did_you_mean(key, table.keys)}")
        try:
            parsed[key] = table.parse(key, value)
        except ValueError as error:
            raise InputError(f"{path}: {key} {error}.") from None
        if not trusted and not table.is_allowed_in_found_config(key, parsed[key]):
            raise InputError(
                f"{path} sets {key}, which a config file that was merely found here may not do. "
                f"If you trust it, pass --config {path}."
            )
    return parsed
