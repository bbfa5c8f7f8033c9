"""Sets an old log aside when a crawl starts over."""

import time
from pathlib import Path

from render_crawler._log.reader import has_good_page, read_records
from render_crawler._model.enums import Outcome
from render_crawler._model.errors import InputError
from render_crawler._model.records import Page

# NAME.prev.jsonl is kept under a dated name if it has more than this many times the pages of the log that replaces it.
_KEEP_RATIO = 2


def set_aside_name(log: Path) -> Path:
    return log.with_name(f"{log.stem}.prev{log.suffix}")


def set_aside(log: Path) -> Path:
    """Renames the log, as a rule to NAME.prev.jsonl, and returns its new name. The caller must have closed it."""
    previous = set_aside_name(log)
    new_name = previous
    try:
        if previous.exists() and _lacks_good_pages(log):
            # A night on which the site was down must not cost the next crawl its baseline.
            new_name = _unused_dated_name(log, log)
        elif previous.exists() and _worth_keeping(previous, log):
            previous.rename(_unused_dated_name(previous, log))
        log.replace(new_name)
    except OSError as error:
        raise InputError(f"Cannot move {log} to {new_name}: {error.strerror}. Name another log with -o.") from None
    return new_name


def _lacks_good_pages(log: Path) -> bool:
    try:
        return not has_good_page(log)
    except InputError:
        # It is damaged before its first good page, so no reader gets one from it.
        return True


def _worth_keeping(previous: Path, log: Path) -> bool:
    """A short trial run must not replace a long crawl."""
    try:
        return _count_good_pages(previous) > _KEEP_RATIO * _count_good_pages(log)
    except InputError:
        # A file that we cannot read is not ours to replace.
        return True


def _count_good_pages(log: Path) -> int:
    urls = set()
    for record in read_records(log):
        if isinstance(record, Page) and record.outcome == Outcome.OK:
            urls.add(record.url)
    return len(urls)


def _unused_dated_name(file: Path, log: Path) -> Path:
    modified = time.localtime(file.stat().st_mtime)
    stem = f"{log.stem}.{time.strftime('%Y-%m-%d-%H%M%S', modified)}"
    name = log.with_name(f"{stem}{log.suffix}")
    number = 1
    while name.exists():
        number += 1
        name = log.with_name(f"{stem}-{number}{log.suffix}")
    return name
