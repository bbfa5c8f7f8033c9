"""Appends records to a log, as its only writer."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

import msgspec

from render_crawler._log.reader import decode_line, first_record, scan
from render_crawler._model.errors import CrawlError, InputError
from render_crawler._model.records import Record

_encoder = msgspec.json.Encoder()


def encode(record: Record) -> bytes:
    return _encoder.encode(record) + b"\n"


class Log:
    """An open, locked log. Opening changes no byte of an existing file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._unsynced = False
        # Unknown until the first append, which cuts off a torn last line.
        self._end: int | None = None
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a regular file, so it cannot be the log. Name a file, or '-' for stdout.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("a+b", buffering=0)
        except OSError as error:
            raise InputError(f"Cannot open {path}: {error.strerror}. Name another place with -o.") from None
        try:
            self._lock()
            with path.open("rb") as file:
                first_record(file, path)
        except BaseException:
            self._file.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def replay(self) -> Iterator[tuple[int, Record]]:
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
            if self._end is None:
                self._end = self._cut_torn_line()
            offsets, end, self._end = [], self._end, None
            for line in lines:
                offsets.append(end)
                end += len(line)
            rest = memoryview(b"".join(lines))
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            raise self._cannot_write(error) from None
        self._end, self._unsynced = end, True
        return offsets

    def sync(self) -> None:
        if self._unsynced:
            self._unsynced = False
            try:
                os.fsync(self._file.fileno())
            except OSError as error:
                raise self._cannot_write(error) from None

    def empty(self) -> None:
        self._file.truncate(0)
        self._end = 0

    def close(self) -> None:
        self._file.close()

    def _cut_torn_line(self) -> int:
        end = self._file.seek(0, os.SEEK_END)
        while end > 0:
            start = self._file.seek(max(0, end - 65536))
            newline = self._file.read(end - start).rfind(b"\n")
            end = start + newline + 1
            if newline >= 0:
                break
        self._file.truncate(end)
        return end

    def _lock(self) -> None:
        try:
            if sys.platform == "win32":
                import msvcrt

                # Windows locks keep readers out, so lock a byte far past any real end.
                self._file.seek(1 << 40)
                msvcrt.locking(self._file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise CrawlError(
                f"{self.path} is in use by another crawl. Wait for it to end, or name another log with -o."
            ) from None
        except OSError:
            pass  # Some network file systems have no locks; crawling without one beats not crawling.

    def _cannot_write(self, error: OSError) -> CrawlError:
        return CrawlError(
            f"Cannot write to {self.path}: {error.strerror}. Free some space, then run the same command to continue."
        )
