"""Lets rows refer to a value by its position in a list, so that the value is written once."""

from collections.abc import Hashable
from typing import TypeVar

_Value = TypeVar("_Value", bound=Hashable)


class Numbering(dict[_Value, int]):
    """Gives a new value the next number when it is looked up. Its keys are the list."""

    def __missing__(self, value: _Value) -> int:
        number = len(self)
        self[value] = number
        return number
