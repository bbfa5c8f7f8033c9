"""Writes a command's result to stdout or to a file, and never over a log."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from render_crawler._model.errors import CrawlError, InputError

# Any log, even one that is damaged or of a later format.
_LOG_OPENING = re.compile(rb'\W*"type"\s*:\s*"start"')
_OPENING_BYTES = 1024


def destination(path: Path | None, flag: str, *inputs: Path | None) -> Path | None:
    """The file to write, or None for stdout. Call it before the work, so that a mistake shows at once."""
    if path is None or str(path) == "-":
        return None
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give {flag} the name of a file.")
        is_input = path.exists() and any(log and log.exists() and path.samefile(log) for log in inputs)
        if is_input or _LOG_OPENING.match(opening_of(path)):
            raise InputError(f"{path} is a crawl's log, so it was left alone. Give {flag} another name.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Give {flag} another name.") from None
    return path


def opening_of(path: Path) -> bytes:
    """The first bytes of a regular file; none for anything else."""
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(_OPENING_BYTES)


def write(pieces: Iterable[str], path: Path | None = None) -> None:
    """As UTF-8, with line ends as given. Text from pages must be escaped already."""
    encoded = (piece.encode(errors="replace") for piece in pieces)
    if path is None:
        _write_to_stdout(encoded)
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("wb")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Name another place.") from None
    try:
        with file:
            file.writelines(encoded)
    except OSError as error:
        raise CrawlError(f"Could not finish {path}: {error.strerror}. Make room, or name another place.") from None


def write_lines(lines: Iterable[str]) -> None:
    write(f"{line}\n" for line in lines)


def _write_to_stdout(pieces: Iterable[bytes]) -> None:
    try:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # When a reader such as `head` has had enough, the command goes on: a gate must still give its exit code.
        if not isinstance(error, BrokenPipeError):
            raise CrawlError(f"Could not finish the output: {error.strerror}. Send it somewhere else.") from None
