"""Parsers for option values, which arrive as command-line text, TOML values or Python arguments.

Each raises ValueError with the words that complete "--option ...".
"""

import math
import os
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

_SECONDS_PER_UNIT = {"": 1.0, "ms": 0.001, "s": 1.0, "m": 60.0, "h": 3600.0}


def switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"must be true or false, not {value!r}")
    return value


def text(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"needs some text, not {value!r}")
    return value


def path(value: object) -> Path:
    return Path(text(os.fspath(value) if isinstance(value, os.PathLike) else value)).expanduser()


def whole_number(least: int) -> Callable[[object], int]:
    def parse(value: object) -> int:
        if not re.fullmatch(r"[0-9]{1,18}", str(value).strip()) or int(str(value)) < least:
            raise ValueError(f"must be a whole number, {least} or more, not {value!r}")
        return int(str(value))

    return parse


def seconds(value: object) -> float:
    found = re.fullmatch(r"(\d+\.?\d*|\.\d+)\s*(ms|s|m|h|)", str(value).strip().lower())
    if not found or not math.isfinite(float(found[1])):
        raise ValueError(f"must be seconds or a time such as 500ms, 2s or 10m, not {value!r}")
    return float(found[1]) * _SECONDS_PER_UNIT[found[2]]


def positive_seconds(value: object) -> float:
    if (parsed := seconds(value)) == 0:
        raise ValueError("must be more than 0")
    return parsed


def one_of(*choices: str) -> Callable[[object], str]:
    """The parser returns the choice itself, so choices can be the members of an enum."""

    def parse(value: object) -> str:
        for choice in choices:
            if isinstance(value, str) and value.strip().lower() == choice:
                return choice
        raise ValueError(f"must be one of {', '.join(choices)}, not {value!r}")

    return parse


def pattern(value: object) -> str:
    try:
        return re.compile(text(value)).pattern
    except re.error as error:
        raise ValueError(
            f"needs a regular expression, but {value!r} is none ({error}); write .* for any text and \\ before ? ( ["
        ) from None


def header(value: object) -> str:
    # The value may be a secret, so the message does not repeat it.
    if not isinstance(value, str) or not re.fullmatch(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+\s*:[^\x00-\x08\x0a-\x1f]*", value):
        raise ValueError("must look like 'Name: value', on one line")
    return value


def one_line(value: object) -> str:
    if not (line := text(value)).isprintable():
        raise ValueError(f"must be one line of text, not {value!r}")
    return line


def robots_token(value: object) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", token := text(value)):
        raise ValueError(f"must be a bare name such as Googlebot, not {value!r}")
    return token


def address(*schemes: str) -> Callable[[object], str]:
    def parse(value: object) -> str:
        try:
            parts = urlsplit(text(value))
            if parts.scheme in schemes and parts.hostname and parts.port != 0:
                return text(value)
        except ValueError:
            pass
        # The address may hold a password, so the message does not repeat it.
        raise ValueError(f"must be an address that begins with {' or '.join(f'{s}://' for s in schemes)}")

    return parse
