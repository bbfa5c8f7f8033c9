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
_DURATION = re.compile(r"(?P<number>\d+\.?\d*|\.\d+)\s*(?P<unit>ms|s|m|h|)")
# 18 digits always fit in 64 bits.
_WHOLE_NUMBER = re.compile(r"[0-9]{1,18}")
_HEADER_LINE = re.compile(
    r"""
    [!\#$%&'*+.^_`|~0-9A-Za-z-]+    # the characters that HTTP allows in a name
    \s*:
    [^\x00-\x08\x0a-\x1f]*          # a value, with no control character but the tab
    """,
    re.VERBOSE,
)
_ROBOTS_TOKEN = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")


def switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"must be true or false, not {value!r}")
    return value


def text(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"needs some text, not {value!r}")
    return value


def path(value: object) -> Path:
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    return Path(text(value)).expanduser()


def whole_number(minimum: int) -> Callable[[object], int]:
    def parse(value: object) -> int:
        digits = str(value).strip()
        if not _WHOLE_NUMBER.fullmatch(digits) or int(digits) < minimum:
            raise ValueError(f"must be a whole number, {minimum} or more, not {value!r}")
        return int(digits)

    return parse


def seconds(value: object) -> float:
    duration = _DURATION.fullmatch(str(value).strip().lower())
    if not duration or not math.isfinite(float(duration["number"])):
        raise ValueError(f"must be seconds or a time such as 500ms, 2s or 10m, not {value!r}")
    return float(duration["number"]) * _SECONDS_PER_UNIT[duration["unit"]]


def positive_seconds(value: object) -> float:
    parsed = seconds(value)
    if parsed == 0:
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
    if not isinstance(value, str) or not _HEADER_LINE.fullmatch(value):
        # The value may be a secret, so the message does not repeat it.
        raise ValueError("must look like 'Name: value', on one line")
    return value


def one_line(value: object) -> str:
    line = text(value)
    if not line.isprintable():
        raise ValueError(f"must be one line of text, not {value!r}")
    return line


def robots_token(value: object) -> str:
    token = text(value)
    if not _ROBOTS_TOKEN.fullmatch(token):
        raise ValueError(f"must be a bare name such as Googlebot, not {value!r}")
    return token


def address(*schemes: str) -> Callable[[object], str]:
    def parse(value: object) -> str:
        if not isinstance(value, str) or not _is_address(value, schemes):
            beginnings = " or ".join(f"{scheme}://" for scheme in schemes)
            # The address may hold a password, so the message does not repeat it.
            raise ValueError(f"must be an address that begins with {beginnings}")
        return value

    return parse


def _is_address(value: str, schemes: tuple[str, ...]) -> bool:
    try:
        parts = urlsplit(value)
        # Reading the port is what checks it.
        return parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
