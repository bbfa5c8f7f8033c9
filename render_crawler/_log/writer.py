"""Appends records to a log, as its only writer."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

import msgspec

from render_crawler._log.lock import claim
from render_crawler._log.reader import decode_line, first_record, scan
from render_crawler._model.errors import CrawlError, InputError, ResumableError
from render_crawler._model.file_errors import file_error
from render_crawler._model.records import Record
from render_crawler._model.system_text import without_surrogates

# The end of the last whole line is looked for in blocks of this size.
_BLOCK_BYTES = 64 * 1024
_encoder = msgspec.json.Encoder()


def encode(record: Record) -> bytes:
    try:
        return _encoder.encode(record) + b"\n"
    except UnicodeEncodeError:
        return _encoder.encode(without_surrogates(msgspec.to_builtins(record))) + b"\n"


def check_log_path(path: Path) -> None:
    """Raises if the system refuses even to say whether the file is there. Call it before anything else asks."""
    try:
        path.stat()
    except FileNotFoundError:
        pass
    except OSError as error:
        raise _cannot_open(path, error) from None


def _cannot_open(path: Path, error: OSError) -> CrawlError:
    return file_error(f"Cannot open {path}", error, "Name another place with -o.")


class Log:
    """An open, locked log. Opening changes no byte of an existing file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._needs_sync = False
        # The offset after the last whole line. None while a torn line may follow it, which `append` cuts off.
        self._end: int | None = None
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a regular file, so it cannot be the log. Name a file, or '-' for stdout.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("a+b", buffering=0)
        except OSError as error:
            raise _cannot_open(path, error) from None
        try:
            self._lock()
            self._refuse_other_files()
        except BaseException:
            self._file.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def replay(self) -> Iterator[tuple[int, Record]]:
        """Each record so far, with the offset of its line."""
        with self.path.open("rb") as file:
            yield from scan(file, self.path)

    def record_at(self, offset: int) -> Record:
        with self.path.open("rb") as file:
            file.seek(offset)
            return decode_line(file.readline())

    def append(self, records: Sequence[Record]) -> list[int]:
        """Returns the offset of each record's line."""
        lines = [encode(record) for record in records]
        try:
            start = self._cut_torn_line() if self._end is None else self._end
            # A write that fails may leave a torn line.
            self._end = None
            self._write(b"".join(lines))
        except OSError as error:
            raise self._cannot_write(error) from None
        self._needs_sync = True

        offsets = []
        self._end = start
        for line in lines:
            offsets.append(self._end)
            self._end += len(line)
        return offsets

    def sync(self) -> None:
        """Waits until what has been appended is on the disk."""
        if not self._needs_sync:
            return
        self._needs_sync = False
        try:
            os.fsync(self._file.fileno())
        except OSError as error:
            raise self._cannot_write(error) from None

    def clear(self) -> None:
        self._file.truncate(0)
        self._end = 0

    def close(self) -> None:
        self._file.close()

    def _lock(self) -> None:
        if not claim(self._file):
            raise CrawlError(
                f"{self.path} is in use by another crawl. Wait for it to end, or name another log with -o."
            )

    def _refuse_other_files(self) -> None:
        """Raises unless the file is empty or a log."""
        with self.path.open("rb") as file:
            first_record(file, self.path)

    def _write(self, content: bytes) -> None:
        # The file has no buffer, so one call may write only a part.
        remaining = memoryview(content)
        while remaining:
            written = self._file.write(remaining)
            remaining = remaining[written:]

    def _cut_torn_line(self) -> int:
        """Returns the size that is left."""
        end = self._end_of_last_whole_line()
        self._file.truncate(end)
        return end

    def _end_of_last_whole_line(self) -> int:
        block_end = self._file.seek(0, os.SEEK_END)
        while block_end > 0:
            block_start = max(0, block_end - _BLOCK_BYTES)
            self._file.seek(block_start)
            block = self._file.read(block_end - block_start)
            if b"\n" in block:
                return block_start + block.rindex(b"\n") + 1
            block_end = block_start
        return 0

    def _cannot_write(self, error: OSError) -> CrawlError:
        return ResumableError(f"Cannot write to {self.path}: {error.strerror}. Free some space.")
