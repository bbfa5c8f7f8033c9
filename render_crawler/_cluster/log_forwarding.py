"""Carries what workers pass to `logging` over to the coordinator's loggers."""

import logging
from collections.abc import Callable

from render_crawler._cluster.messages import LogLine

_package_logger = logging.getLogger("render_crawler")


def coordinator_log_level() -> int:
    return _package_logger.getEffectiveLevel()


def capture_log_lines(level: int, collect: Callable[[LogLine], None]) -> None:
    """Call it in a worker."""
    # As a logger's own level, NOTSET would not mean "everything" but "whatever Ray has set".
    _package_logger.setLevel(max(level, logging.DEBUG))
    _package_logger.addHandler(_CollectingHandler(collect))
    # Ray's handlers would write each line to a file on the node too.
    _package_logger.propagate = False


def log_in_coordinator(line: LogLine) -> None:
    logging.getLogger(line.logger_name).log(line.level, "%s", line.text)


class _CollectingHandler(logging.Handler):
    def __init__(self, collect: Callable[[LogLine], None]) -> None:
        super().__init__()
        self._collect = collect

    def emit(self, record: logging.LogRecord) -> None:
        try:
            # Text from a page may hold half of a surrogate pair, which no message can carry.
            text = self.format(record).encode(errors="replace").decode()
            self._collect(LogLine(record.name, record.levelno, text))
        except Exception:
            self.handleError(record)
