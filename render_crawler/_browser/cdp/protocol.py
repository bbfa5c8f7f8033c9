"""The types and errors that all talk with the browser shares."""

from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
# Is called with an event's parameters.
EventListener = Callable[[Json], None]


class GoneError(Exception):
    """The tab, or the whole browser, no longer takes commands."""


class TabCrashedError(GoneError):
    def __init__(self) -> None:
        super().__init__("the page crashed its tab")


class BrowserLostError(GoneError):
    def __init__(self) -> None:
        super().__init__("the browser was lost")


class ProtocolError(Exception):
    """The browser refused a command."""
