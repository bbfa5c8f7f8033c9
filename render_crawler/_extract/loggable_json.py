"""Parses a page's JSON into values that the log, and a cluster's messages, can hold."""

import json
from typing import Any, NoReturn

# A cluster's workers send their results as MessagePack, whose integers have 64 bits.
_MOST_DIGITS = 18


def parse_loggable_json(source: str, most_levels: int) -> Any:
    """Raises ValueError if it is no JSON, and RecursionError if it is nested too deeply."""
    return _as_loggable(json.loads(source, parse_constant=_refuse, parse_int=_number), most_levels)


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is no JSON value")


def _number(digits: str) -> int | float:
    return int(digits) if len(digits) <= _MOST_DIGITS else float(digits)


def _as_loggable(value: object, levels_left: int) -> object:
    """An escape can stand for half of a surrogate pair, which UTF-8 cannot hold."""
    if levels_left < 0:
        raise RecursionError
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, list):
        return [_as_loggable(item, levels_left - 1) for item in value]
    if isinstance(value, dict):
        return {_as_loggable(key, 0): _as_loggable(item, levels_left - 1) for key, item in value.items()}
    return value
