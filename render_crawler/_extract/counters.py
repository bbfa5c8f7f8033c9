"""Tells the numbers that count something off, such as days, rows and pages, from those that say something."""

import re
from collections.abc import Collection, Iterator

# What a server says of its own work, and of its visitors.
ABOUT_THE_SERVER = re.compile(
    r"\b(?:generat|render|quer[yi]|memory|elapsed|execution|server|online|visitors|views|(?:ms|[km]i?b|cpu|load)\b)",
    re.IGNORECASE,
)
YEAR = re.compile(r"(?:1[89]|2\d)\d\d")
_NUMBER = re.compile(r"\d{1,18}")
# A date has three, and the work grows with the square of this.
_MOST_NUMBERS = 3

_Numbers = tuple[int, ...]


def with_neighbours(texts: Collection[str], own_words: Collection[str] = ()) -> set[str]:
    """Those that differ from another by one in one number, as "17" from "18" and "5.11." from "6.11." do.

    The other may also be among `own_words`, which are those of the page's address.
    """
    numbers_by_text = {text: _numbers_in(text) for text in texts}
    present = {*numbers_by_text.values(), *map(_numbers_in, own_words)}
    return {
        text
        for text, numbers in numbers_by_text.items()
        if len(numbers) <= _MOST_NUMBERS and not present.isdisjoint(_neighbours_of(numbers))
    }


def _numbers_in(text: str) -> _Numbers:
    return tuple(map(int, _NUMBER.findall(text)))


def _neighbours_of(numbers: _Numbers) -> Iterator[_Numbers]:
    for position, number in enumerate(numbers):
        for step in (-1, 1):
            yield (*numbers[:position], number + step, *numbers[position + 1 :])
