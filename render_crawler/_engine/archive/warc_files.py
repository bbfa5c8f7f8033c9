"""The `.warc.gz` files of one crawl, which all of its runs append to."""

import os
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from render_crawler._engine.archive.warc_records import (
    Summary,
    encode_info,
    encode_pair,
    request_key_of_page,
    summary_of,
)
from render_crawler._engine.archive.warc_scan import DamagedFileError, whole_pairs
from render_crawler._model.errors import ResumableError
from render_crawler._model.exchanges import ExchangeKind, HttpExchange
from render_crawler._model.limits import WARC_FILE_BYTES

_SUFFIX = ".warc.gz"
_NUMBER_DIGITS = 5
# A record that refers to another is hardly smaller than such a body.
_SMALLEST_SHARED_BODY = 1024


class _Stored(NamedTuple):
    answer_key: bytes
    file_number: int
    # True if the request has had different answers.
    varies: bool


class WarcFiles:
    """Its methods block, and may be called from several threads. No file stays open between them."""

    def __init__(self, folder: Path, crawl_began: str) -> None:
        """`crawl_began` is the time of the log's first record. It keeps the files of two crawls apart."""
        self._folder = folder
        self._name_start = f"crawl-{re.sub(r'[^0-9]', '', crawl_began)}-"
        self._lock = threading.Lock()
        self._file_number = 1
        # Of the whole records in the current file.
        self._size = 0
        # The latest answer, by the key of the request.
        self._stored: dict[bytes, _Stored] = {}
        # The URL and the date of the record that holds a body, by the body's digest.
        self._bodies: dict[str, tuple[str, str]] = {}

    def read_earlier_runs(self) -> list[Path]:
        """Cuts off a torn last record. Returns the files that are damaged otherwise, which are left as they are."""
        damaged = []
        with self._explaining_errors():
            for path in sorted(self._folder.glob(f"{self._name_start}{'[0-9]' * _NUMBER_DIGITS}{_SUFFIX}")):
                self._file_number = int(path.name.removeprefix(self._name_start).removesuffix(_SUFFIX))
                try:
                    self._read_current_file()
                except DamagedFileError:
                    damaged.append(path)
                    self._begin_next_file()
        return damaged

    def file_of_page(self, url: str) -> Path | None:
        stored = self._stored.get(request_key_of_page(url))
        return self._path(stored.file_number) if stored else None

    def write(self, exchanges: Iterable[HttpExchange]) -> None:
        """Each has a body. One that the archive has already is passed over."""
        for exchange in exchanges:
            summary = summary_of(exchange)
            with self._lock, self._explaining_errors():
                if not self._is_stored(summary):
                    self._append(encode_pair(exchange, summary, self._same_body(exchange, summary)))
                    self._note(summary)

    def sync(self) -> None:
        """Waits until all that has been written is on the disk."""
        with self._lock, self._explaining_errors():
            self._sync_current_file()

    def _is_stored(self, summary: Summary) -> bool:
        """A replayer takes the answer that is nearest in time, so one that varies is recorded each time."""
        stored = self._stored.get(summary.request_key)
        return stored is not None and stored.answer_key == summary.answer_key and not stored.varies

    def _same_body(self, exchange: HttpExchange, summary: Summary) -> tuple[str, str] | None:
        """A page gets a record of its own, since tools that list an archive's pages look at no others."""
        is_shared = exchange.kind is not ExchangeKind.PAGE and len(exchange.body or b"") >= _SMALLEST_SHARED_BODY
        return self._bodies.get(summary.payload_digest) if is_shared and summary.can_be_referred_to else None

    def _note(self, summary: Summary) -> None:
        earlier = self._stored.get(summary.request_key)
        varies = earlier is not None and (earlier.varies or earlier.answer_key != summary.answer_key)
        self._stored[summary.request_key] = _Stored(summary.answer_key, self._file_number, varies)
        if summary.can_be_referred_to:
            self._bodies.setdefault(summary.payload_digest, (summary.url, summary.date))

    def _append(self, records: bytes) -> None:
        if self._size >= WARC_FILE_BYTES:
            self._sync_current_file()
            self._begin_next_file()
        path = self._path(self._file_number)
        if not self._size:
            self._folder.mkdir(exist_ok=True)
            records = encode_info(path.name) + records
        with path.open("r+b" if self._size else "wb") as file:
            # A write that failed may have left a torn record.
            file.truncate(self._size)
            file.seek(self._size)
            file.write(records)
        self._size += len(records)

    def _read_current_file(self) -> None:
        self._size = 0
        with self._path(self._file_number).open("r+b") as file:
            for summary, end in whole_pairs(file):
                self._note(summary)
                self._size = end
            file.truncate(self._size)

    def _sync_current_file(self) -> None:
        if self._size:
            with self._path(self._file_number).open("r+b") as file:
                os.fsync(file.fileno())

    def _begin_next_file(self) -> None:
        self._file_number += 1
        self._size = 0

    def _path(self, file_number: int) -> Path:
        return self._folder / f"{self._name_start}{file_number:0{_NUMBER_DIGITS}}{_SUFFIX}"

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ResumableError(
                f"Cannot write {self._path(self._file_number)}: {error.strerror}. Mend that."
            ) from None
