"""Sets an old log aside when a crawl starts over."""

import time
from pathlib import Path

from render_crawler._log.reader import read_records
from render_crawler._model.errors import InputError
from render_crawler._model.records import Page


def set_aside(log: Path) -> Path:
    """Rename the log to NAME.prev.jsonl, and return that. The caller must have closed it."""
    previous = log.with_name(f"{log.stem}.prev{log.suffix}")
    try:
        if previous.exists() and _worth_keeping(previous, log):
            previous.rename(_dated(previous, log))
        log.replace(previous)
    except OSError as error:
        raise InputError(f"Cannot move {log} to {previous}: {error.strerror}. Name another log with -o.") from None
    return previous


def _worth_keeping(previous: Path, log: Path) -> bool:
    # A short trial run must not push a night's work out, and a file that we cannot read is not ours to replace.
    try:
        return _pages(previous) > 2 * _pages(log)
    except InputError:
        return True


def _pages(log: Path) -> int:
    return len({r.url for r in read_records(log) if isinstance(r, Page) and r.outcome == "ok"})


def _dated(previous: Path, log: Path) -> Path:
    stamp = time.strftime("%Y-%m-%d-%H%M%S", time.localtime(previous.stat().st_mtime))
    name, number = log.with_name(f"{log.stem}.{stamp}{log.suffix}"), 1
    while name.exists():
        number += 1
        name = log.with_name(f"{log.stem}.{stamp}-{number}{log.suffix}")
    return name
