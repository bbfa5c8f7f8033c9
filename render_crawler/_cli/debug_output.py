"""Shows the package's debug lines on stderr, for -vv."""

import logging

from render_crawler._cli.terminal import can_redraw_line, redraw_line, tell


def show_debug_lines() -> None:
    """Other libraries' loggers are left as they are."""
    logger = logging.getLogger("render_crawler")
    logger.setLevel(logging.DEBUG)
    logger.addHandler(_TerminalHandler())


class _TerminalHandler(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._may_have_progress_line = can_redraw_line()

    def emit(self, record: logging.LogRecord) -> None:
        try:
            # A message may quote a page, which must not be able to add a line of its own.
            line = self.format(record).replace("\n", "\N{REPLACEMENT CHARACTER}")
            if self._may_have_progress_line:
                redraw_line()
            tell(line)
        except Exception:
            # As with the standard handlers, a line that cannot be shown does not fail the code that logged it.
            self.handleError(record)
