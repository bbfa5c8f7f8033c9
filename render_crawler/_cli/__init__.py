"""The command line. The only code that prints or imports typer."""

import os
import sys

from render_crawler._cli.terminal import tell
from render_crawler._model.errors import CrawlError


def main() -> None:
    from render_crawler._cli.app import run

    for stream, encoding in ((sys.stdout, "utf-8"), (sys.stderr, None)):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding=encoding, errors="replace")
    try:
        try:
            run(sys.argv[1:])
        finally:
            sys.stdout.flush()
    except CrawlError as error:
        tell(f"Error: {error}")
        sys.exit(error.exit_code)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        sys.exit(130)
