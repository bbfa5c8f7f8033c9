"""The command line. The only code that prints or imports typer."""

import sys

from render_crawler._cli.stop_signal import exiting_at_once_on_ctrl_c
from render_crawler._cli.streams import ReaderGoneError, guarded_streams
from render_crawler._cli.terminal import tell
from render_crawler._model.errors import CrawlError
from render_crawler._model.file_errors import explaining_file_errors


def main() -> None:
    with exiting_at_once_on_ctrl_c(), guarded_streams():
        try:
            _run_command()
        except CrawlError as error:
            tell(f"Error: {error}")
            sys.exit(error.exit_code)
        except ReaderGoneError:
            pass


def _run_command() -> None:
    from render_crawler._cli.app import run

    try:
        with explaining_file_errors():
            run(sys.argv[1:])
    finally:
        # Here, so that a full disk is still told as an error.
        sys.stdout.flush()
