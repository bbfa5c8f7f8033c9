"""Turns the system's complaint about a file into an error with the remedy."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager

from render_crawler._model.errors import CrawlError, InputError

_FREE_SPACE = "Free some space, then run the same command again."
# No other path would do better.
_REMEDY_BY_SHORTAGE: dict[int | None, str] = {
    errno.ENOSPC: _FREE_SPACE,
    errno.EDQUOT: _FREE_SPACE,
    errno.EFBIG: "Raise the limit on a file's size (ulimit -f), or use another disk.",
    errno.EMFILE: "Raise the limit on open files (ulimit -n), then run the same command again.",
    errno.EIO: "Check the disk, then run the same command again.",
}


def file_error(failed: str, error: OSError, remedy: str) -> CrawlError:
    """`failed` is like "Cannot read NAME". `remedy` is for a path that is at fault, which is an InputError."""
    cause = f"{failed}: {error.strerror or error}."
    if error.errno in _REMEDY_BY_SHORTAGE:
        return CrawlError(f"{cause} {_REMEDY_BY_SHORTAGE[error.errno]}")
    is_relative = not os.path.isabs(error.filename) if isinstance(error.filename, str) else True
    if isinstance(error, FileNotFoundError) and is_relative and working_folder_is_gone():
        return InputError(f"{failed}: the current folder no longer exists. Change to one that does.")
    return InputError(f"{cause} {remedy}")


@contextmanager
def explaining_file_errors() -> Iterator[None]:
    """For the files whose errors nothing nearer explains. Any other OSError is a bug, and stays as it is."""
    try:
        yield
    except OSError as error:
        is_missing_file = isinstance(error, FileNotFoundError)
        if error.filename is None and error.errno not in _REMEDY_BY_SHORTAGE and not is_missing_file:
            raise
        failed = "Cannot go on" if error.filename is None else f"Cannot use {error.filename}"
        raise file_error(failed, error, "Mend that, or name another path.") from None


def working_folder_is_gone() -> bool:
    try:
        os.getcwd()
    except FileNotFoundError:
        return True
    return False
