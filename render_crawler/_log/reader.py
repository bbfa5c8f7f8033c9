"""Turns the lines of a log back into records.

A crawl that is killed may leave a last line without its line feed. Such a torn line is not part of the log.
"""

import codecs
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, get_args

import msgspec

from render_crawler._model.enums import Outcome
from render_crawler._model.errors import InputError
from render_crawler._model.records import FORMAT, Page, Record, Start

_FIRST_BYTES = b'{"type":"start"'
_FIRST_BYTES_IN_UTF16 = codecs.BOM_UTF16_LE + _FIRST_BYTES.decode().encode("utf-16-le")
_GZIP_START = b"\x1f\x8b"
# The first line lists the start URLs. The bound keeps a large foreign file out of memory.
_LONGEST_FIRST_LINE = 256 * 1024 * 1024
_KNOWN_TYPES = {record_class.type for record_class in get_args(Record)}
# The last is for JSON that is nested very deeply.
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
# Readers go through these. Of the other options they only ask whether they are set, or what they equal.
_LIST_OPTIONS = ("drop_param", "keep_param", "save", "check", "extract", "capture")
_decoder: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)


def read_records(path: Path) -> Iterator[Record]:
    """Every whole record. A torn last line is left out; other damage is an InputError."""
    return (record for _offset, record in read_with_offsets(path))


def is_empty_file(path: Path) -> bool:
    """True for a file of zero bytes, which stands for "no crawl yet" where an earlier log is asked for."""
    return os.path.isfile(path) and os.path.getsize(path) == 0


def has_good_page(path: Path) -> bool:
    return any(isinstance(record, Page) and record.outcome == Outcome.OK for record in read_records(path))


def read_page_at(path: Path, offset: int, url: str) -> Page:
    """Reads again a record that `read_with_offsets` gave."""
    try:
        with path.open("rb") as file:
            file.seek(offset)
            record = decode_line(file.readline())
    except (OSError, *_UNREADABLE):
        record = None
    if not isinstance(record, Page) or record.url != url:
        raise InputError(f"{path} was replaced while it was being read. Run the command again.")
    return record


def read_with_offsets(path: Path) -> Iterator[tuple[int, Record]]:
    try:
        with path.open("rb") as file:
            yield from scan(file, path)
    except FileNotFoundError:
        raise InputError(f"There is no log at {path}. Check the name, or run 'render-crawl URL' first.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Name a log that render-crawl wrote.") from None


def scan(file: BinaryIO, path: Path) -> Iterator[tuple[int, Record]]:
    """Each record with the offset of its line."""
    start = first_record(file, path)
    if start is None:
        return
    yield 0, start
    offset = file.tell()
    for line_number, line in enumerate(file, start=2):
        if _is_torn(line):
            return
        record = _decode(line, path, line_number)
        if record is not None:
            yield offset, record
        offset += len(line)


def first_record(file: BinaryIO, path: Path) -> Start | None:
    """None for an empty log or a torn first line. Raises if the file is not a log."""
    # Some editors add a byte order mark on saving.
    line = file.readline(_LONGEST_FIRST_LINE).removeprefix(codecs.BOM_UTF8)
    _refuse_other_form(line, path)
    if _is_torn(line):
        begins_like_a_log = _FIRST_BYTES.startswith(line[: len(_FIRST_BYTES)])
        if begins_like_a_log:
            return None
        raise _not_a_log(path)

    fields = _fields(line)
    log_format = fields.get("format")
    if fields.get("type") == Start.type and isinstance(log_format, int):
        # Before decoding, because a newer format may have other fields.
        _refuse_newer(log_format, path)
        record = _decode(line, path, line_number=1)
        if isinstance(record, Start):
            return record
    if line.startswith(_FIRST_BYTES + b',"format":'):
        raise _damaged(path, line_number=1)
    raise _not_a_log(path)


def decode_line(line: bytes) -> Record:
    return _decoder.decode(line)


def _is_torn(line: bytes) -> bool:
    return not line.endswith(b"\n")


def _decode(line: bytes, path: Path, line_number: int) -> Record | None:
    """None for a type of record that a later release has added."""
    try:
        record = _decoder.decode(line)
    except _UNREADABLE:
        record_type = _fields(line).get("type")
        if isinstance(record_type, str) and record_type not in _KNOWN_TYPES:
            return None
        raise _damaged(path, line_number) from None
    if isinstance(record, Start):
        _refuse_newer(record.format, path)
        if not all(_is_list_of_text(record.options.get(name) or []) for name in _LIST_OPTIONS):
            raise _damaged(path, line_number)
    return record


def _is_list_of_text(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _fields(line: bytes) -> dict[str, object]:
    """Empty if the line is no JSON object."""
    try:
        return msgspec.json.decode(line, type=dict[str, object])
    except _UNREADABLE:
        return {}


def _refuse_other_form(first_line: bytes, path: Path) -> None:
    """Records are read again by their place in the file, so it must be as it was written."""
    if first_line.startswith(_GZIP_START):
        raise InputError(f"{path} is compressed. Unpack it with gunzip, and name the result.")
    if first_line.startswith(_FIRST_BYTES_IN_UTF16):
        raise InputError(f"{path} was saved as UTF-16, as PowerShell's > does. Save it as UTF-8.")


def _refuse_newer(log_format: int, path: Path) -> None:
    if log_format > FORMAT:
        raise InputError(
            f"{path} is a format {log_format} log, but this release reads up to format {FORMAT}. Upgrade render-crawl."
        )


def _not_a_log(path: Path) -> InputError:
    return InputError(f"{path} is not a render-crawl log, so it was left alone. Name another file.")


def _damaged(path: Path, line_number: int) -> InputError:
    return InputError(
        f"{path} is damaged at line {line_number}. Mend or delete that line, or crawl again with --fresh."
    )
