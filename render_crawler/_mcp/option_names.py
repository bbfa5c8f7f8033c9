"""Messages name the command's options. Where a tool has an argument for one, an agent should be told that instead."""

import re
from collections.abc import Iterable

_ARGUMENTS_BY_OPTION = {
    "--content": "content",
    "--wait-for": "wait_for",
    "--max-pages": "max_pages",
    "--max-time": "max_seconds",
    "--sitemaps": "sitemaps",
    "--baseline": "baseline",
}
_OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


def with_argument_names(message: str) -> str:
    """Not for a page's own text, which may well be about some other program's options."""
    return _OPTION.sub(_argument_for, message)


def note_lines(messages: Iterable[str]) -> list[str]:
    return [f"Note: {with_argument_names(message)}" for message in messages]


def _argument_for(option: re.Match[str]) -> str:
    argument = _ARGUMENTS_BY_OPTION.get(option[0])
    return f"`{argument}`" if argument else option[0]
