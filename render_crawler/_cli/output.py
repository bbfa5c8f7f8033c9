"""Writes a command's result to stdout or to a file, and never over a log."""

import itertools
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from render_crawler._cli.streams import stdout_is_broken
from render_crawler._model.errors import CrawlError, InputError
from render_crawler._model.file_errors import file_error

# How a log begins, even one that is damaged or of a later format: {"type":"start", however it is spaced.
_START_OF_A_LOG = re.compile(rb'\W*"type"\s*:\s*"start"')
_FIRST_BYTES_LENGTH = 1024


def checked_destination(path: Path | None, flag: str, *inputs: Path | None) -> Path | None:
    """The file to write, or None for stdout. Call it before the work, so that a mistake shows at once."""
    if path is None or str(path) == "-":
        return None
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give {flag} the name of a file.")
        is_input = any(_is_same_file(path, log) for log in inputs if log is not None)
        if is_input or _START_OF_A_LOG.match(first_bytes(path)):
            raise InputError(f"{path} is a crawl's log, so it was left alone. Give {flag} another name.")
    except OSError as error:
        raise file_error(f"Cannot write {path}", error, f"Give {flag} another name.") from None
    return path


def first_bytes(path: Path) -> bytes:
    """Enough to tell what a regular file is. Empty for anything else, such as a pipe, which reading would use up."""
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(_FIRST_BYTES_LENGTH)


def write(pieces: Iterable[str], path: Path | None = None) -> None:
    """To stdout if `path` is None. As UTF-8, with line ends as given. Text from pages must be escaped already."""
    encoded = (piece.encode(errors="replace") for piece in pieces)
    if path is None:
        _write_to_stdout(encoded)
    else:
        _write_to_file(encoded, path)


def write_lines(lines: Iterable[str]) -> None:
    write(f"{line}\n" for line in lines)


def _is_same_file(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)


def _write_to_file(pieces: Iterable[bytes], path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("wb")
    except OSError as error:
        raise file_error(f"Cannot write {path}", error, "Name another place.") from None
    try:
        with file:
            file.writelines(pieces)
    except OSError as error:
        raise CrawlError(f"Could not finish {path}: {error.strerror}. Make room, or name another place.") from None


def _write_to_stdout(pieces: Iterable[bytes]) -> None:
    """Stops early if a reader such as `head` has had enough."""
    sys.stdout.buffer.writelines(itertools.takewhile(lambda _: not stdout_is_broken(), pieces))
    sys.stdout.buffer.flush()
