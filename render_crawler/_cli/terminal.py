"""Writes to the terminal: data to stdout, everything else to stderr."""

import re
import sys

# Control characters could move the cursor or retitle the window; direction overrides could reorder what is shown.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Text from pages stays text. Tabs and line feeds pass."""
    return _UNSAFE.sub("\ufffd", text)


def show(text: str) -> None:
    """The command's result."""
    print(printable(text))


def tell(text: str) -> None:
    """Progress, notices and errors."""
    print(printable(text), file=sys.stderr, flush=True)
