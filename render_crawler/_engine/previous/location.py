"""Where the log of --previous is. It may be the very log that this crawl sets aside and writes anew."""

import os
from pathlib import Path

from render_crawler._log.reader import read_records
from render_crawler._log.rotation import set_aside_name
from render_crawler._model.errors import InputError


def check_old_log(given: Path, log_path: Path | None) -> None:
    """Raises for a mistaken name, before anything is changed. The crawl's own log is missing the first time."""
    if _is_own_log(given, log_path):
        return
    if not os.path.isfile(given):
        raise InputError(f"There is no log at {given}. Check the name, or leave out --previous for a first crawl.")
    next(read_records(given), None)


def old_log_path(given: Path, log_path: Path) -> Path:
    """For when the crawl has set its earlier log aside, in this run or in the one that it continues."""
    return set_aside_name(log_path) if _is_own_log(given, log_path) else given


def _is_own_log(given: Path, log_path: Path | None) -> bool:
    if log_path is None:
        return False
    return os.path.realpath(given) in map(os.path.realpath, (log_path, set_aside_name(log_path)))
