"""The value of --extract."""

import re
from typing import NamedTuple

_FIELD = re.compile(
    r"""
    \s* (?P<name> \w[\w .-]*? ) \s* =
    (?P<selector> .+? )
    # A selector's own @ is escaped, or stands inside brackets.
    (?: (?<!\\) @ (?P<attribute> [\w:.-]+ ) )? \s*
    """,
    re.VERBOSE | re.DOTALL,
)


class Field(NamedTuple):
    name: str
    selector: str
    # None for the text of each match.
    attribute: str | None


def parse_field(value: object) -> Field:
    """Raises ValueError with the words that follow the option's name."""
    parts = _FIELD.fullmatch(value) if isinstance(value, str) else None
    if parts is None:
        raise ValueError(f"must look like price=.price or photos=img@src, not {value!r}")
    return Field(parts["name"], parts["selector"].strip(), parts["attribute"])


def field_as_text(value: object) -> str:
    """In one spelling, so that two runs can be compared."""
    name, selector, attribute = parse_field(value)
    return f"{name}={selector}@{attribute}" if attribute else f"{name}={selector}"
