"""The commands that read a log."""

from collections.abc import Callable

LOG_COMMANDS: list[Callable[..., None]] = []
