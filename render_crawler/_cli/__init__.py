"""The command line. The only code that prints or imports typer."""

import io
import os
import sys
from typing import TextIO

from render_crawler._cli.terminal import tell
from render_crawler._model.errors import CrawlError

# What shells report for a command that Ctrl-C ended.
_INTERRUPTED_EXIT_CODE = 130


def main() -> None:
    from render_crawler._cli.app import run

    # Data is always UTF-8. Messages keep the terminal's encoding.
    _never_fail_to_encode(sys.stdout, encoding="utf-8")
    _never_fail_to_encode(sys.stderr)
    try:
        try:
            run(sys.argv[1:])
        finally:
            # Here, so that a closed pipe is noticed below.
            sys.stdout.flush()
    except CrawlError as error:
        tell(f"Error: {error}")
        sys.exit(error.exit_code)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED_EXIT_CODE)


def _never_fail_to_encode(stream: TextIO, encoding: str | None = None) -> None:
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding=encoding, errors="replace")
