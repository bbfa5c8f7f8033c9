"""Turns the values that a user gave, as flags, TOML or Python keywords, into checked `Options`."""

import difflib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from render_crawler._model import values
from render_crawler._model.bots import Bot
from render_crawler._model.enums import Mode
from render_crawler._model.errors import InputError
from render_crawler._model.option_spec import OptionSpec, flag
from render_crawler._model.options import PICTURE_KINDS, SPECS, Options
from render_crawler._model.system_text import as_file_name, as_unicode

_NEED_A_BROWSER = ("click", "wait", "wait_for", "eval", "capture", "browser_url", "ray")
_CONTRADICTIONS = (
    ("browser_url", "ray"),
    ("strict_robots", "ignore_robots_txt"),
    ("fresh", "retry_failed"),
    ("as_", "user_agent"),
    ("as_", "click"),
    ("as_", "forms"),
)


def parse_options(given: Mapping[str, object]) -> Options:
    """Check each value, then the combination. None stands for "not given"."""
    parsed: dict[str, Any] = {}
    for name, value in given.items():
        if name not in SPECS:
            raise InputError(f"There is no option {name!r}.{did_you_mean(name, SPECS)}")
        if value is None:
            continue
        try:
            parsed[name] = parse_value(name, value)
        except ValueError as error:
            raise InputError(f"{flag(name)} {error}.") from None
    options = Options(**parsed)
    _refuse_contradictions(options)
    _refuse_repeated_data_names(options)
    if options.bot:
        options = _as_bot(options, options.bot, parsed.keys())
    if options.mode == Mode.STATIC:
        _refuse_browser_options(options)
    return options


def _as_bot(options: Options, bot: Bot, given: Collection[str]) -> Options:
    """Sets the options that say what the bot does."""
    if "robots_agent" in given and options.robots_agent.lower() != bot.name:
        raise InputError("--as and --robots-agent contradict each other. Drop one of the two.")
    options = replace(options, robots_agent=bot.name)
    if bot.runs_scripts:
        return replace(options, strict_robots=not options.ignore_robots_txt)
    if "mode" in given and options.mode != Mode.STATIC:
        raise InputError(f"{bot.title} runs no JavaScript, but --mode {options.mode} does. Drop --as or --mode.")
    return replace(options, mode=Mode.STATIC)


def parse_value(name: str, value: object) -> object:
    """Raises ValueError with the words that follow the option's name."""
    spec = SPECS[name]
    if not spec.is_repeatable:
        return _parse_one(spec, value)
    parsed = [_parse_one(spec, item) for item in _items(name, value)]
    without_repeats = dict.fromkeys(parsed)
    return tuple(without_repeats)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing if no known word is close."""
    close = difflib.get_close_matches(word, list(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""


def _parse_one(spec: OptionSpec, value: object) -> object:
    if spec.parse is values.path:
        return _parse_path(value)
    return spec.parse(as_unicode(value) if type(value) is str else value)


def _parse_path(value: object) -> Path:
    try:
        return as_file_name(values.path(value))
    except RuntimeError:
        raise ValueError(f"is in a home folder that cannot be found ({value}); write the whole path") from None


def _items(name: str, value: object) -> list[Any]:
    """The single values in what was given for a repeatable option."""
    if name == "header" and isinstance(value, Mapping):
        return [f"{header}: {content}" for header, content in value.items()]
    if name == "extract" and isinstance(value, Mapping):
        return [f"{field_name}={selector}" for field_name, selector in value.items()]
    items = list(value) if isinstance(value, list | tuple | set) else [value]
    if name in ("save", "check"):
        return [kind for item in items for kind in str(item).split(",")]
    return items


def _refuse_browser_options(options: Options) -> None:
    flags = [flag(name) for name in _NEED_A_BROWSER if getattr(options, name)]
    flags += [f"--save {kind}" for kind in options.save if kind in PICTURE_KINDS]
    if flags:
        cause = f"--as {options.as_}" if options.bot and not options.bot.runs_scripts else "--mode static"
        raise InputError(f"{flags[0]} needs a browser, but {cause} uses none. Drop one of the two.")


def _refuse_repeated_data_names(options: Options) -> None:
    names = [field.name for field in options.fields] + [file.stem for file in options.eval]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"Two results of --extract or --eval would be named {name!r}. Rename a field or a file.")


def _refuse_contradictions(options: Options) -> None:
    for one, other in _CONTRADICTIONS:
        if getattr(options, one) and getattr(options, other):
            raise InputError(f"{flag(one)} and {flag(other)} contradict each other. Drop one of the two.")
