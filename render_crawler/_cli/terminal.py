"""Writes to the terminal: data to stdout, everything else to stderr."""

import os
import re
import sys

from render_crawler._output.escaping import REPLACEMENT_CHARACTER, TERMINAL_CONTROLS

_CONTROL_BUT_TAB_OR_LINE_FEED = re.compile(f"[{TERMINAL_CONTROLS}](?<![\t\n])")
_CLEAR_LINE = "\r\x1b[K"


def printable(text: str) -> str:
    """Text from pages stays text. Tabs and line feeds pass."""
    return _CONTROL_BUT_TAB_OR_LINE_FEED.sub(REPLACEMENT_CHARACTER, text)


def show(text: str) -> None:
    """The command's result."""
    print(printable(text))


def tell(text: str) -> None:
    """Progress, notices and errors."""
    print(printable(text), file=sys.stderr, flush=True)


def can_redraw_line() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def redraw_line(text: str = "") -> None:
    """Replaces the line that the cursor is on, which is how live progress is shown and cleared."""
    sys.stderr.write(_CLEAR_LINE + printable(text))
    sys.stderr.flush()
