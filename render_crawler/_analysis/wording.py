"""Counts and lists, as sentences need them."""

from collections.abc import Collection, Sequence


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 page" or "1,200 pages"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or f'{noun}s'}"


def listed(items: Sequence[str], most: int = 10, separator: str = ", ", *, unlisted: int = 0) -> str:
    """Such as "a, b and 3 more". `unlisted` counts further items."""
    shown = separator.join(items[:most])
    left_out = max(len(items) - most, 0) + unlisted
    return f"{shown} and {left_out:,} more" if left_out > 0 else shown


def clipped(text: str, length: int) -> str:
    """At most `length` characters, the last of them an ellipsis if the text was longer."""
    return text if len(text) <= length else f"{text[: length - 1]}…"


def quoted(value: str | None) -> str:
    return f'"{value}"' if value else "none"


def describe_withheld(urls: Collection[str]) -> str:
    return (
        f"Not served, and not counted as missing: {counted(len(urls), 'file')}, such as {min(urls)}. Hidden files and "
        "symbolic links that lead out of the folder never are; crawl a copy made with cp -rL for the links."
    )
