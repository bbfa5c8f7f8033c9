"""Counts and lists, as sentences need them."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    """Such as "1 page" or "1,200 pages"."""
    plural_ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{plural_ending}"


def listed(items: Sequence[str], most: int = 10, separator: str = ", ") -> str:
    """Such as "a, b and 3 more"."""
    shown = separator.join(items[:most])
    left_out = len(items) - most
    return f"{shown} and {left_out:,} more" if left_out > 0 else shown


def clipped(text: str, length: int) -> str:
    """At most `length` characters, the last of them an ellipsis if the text was longer."""
    return text if len(text) <= length else f"{text[: length - 1]}…"
