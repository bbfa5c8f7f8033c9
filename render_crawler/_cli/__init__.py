"""The command line. The only code that prints or imports typer."""

import sys

from render_crawler._cli.streams import ReaderGoneError, guarded_streams
from render_crawler._cli.terminal import tell
from render_crawler._model.errors import CrawlError
from render_crawler._model.file_errors import explaining_file_errors

# What shells report for a command that Ctrl-C ended.
_INTERRUPTED_EXIT_CODE = 130


def main() -> None:
    with guarded_streams():
        try:
            _run_command()
        except CrawlError as error:
            tell(f"Error: {error}")
            sys.exit(error.exit_code)
        except ReaderGoneError:
            pass
        except KeyboardInterrupt:
            sys.exit(_INTERRUPTED_EXIT_CODE)


def _run_command() -> None:
    from render_crawler._cli.app import run

    try:
        with explaining_file_errors():
            run(sys.argv[1:])
    finally:
        # Here, so that a full disk is still told as an error.
        sys.stdout.flush()
