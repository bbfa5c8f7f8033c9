"""Turns the lines of a log back into records."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, get_args

import msgspec

from render_crawler._model.errors import InputError
from render_crawler._model.records import FORMAT, Record, Start

_FIRST_BYTES = b'{"type":"start"'
# The first line lists the start URLs. The bound keeps a large foreign file out of memory.
_LONGEST_FIRST_LINE = 256 * 1024 * 1024
_KNOWN_TYPES = {kind.type for kind in get_args(Record)}
_decoder: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)


def read_records(path: Path) -> Iterator[Record]:
    """Every whole record. A torn last line is left out; other damage is an InputError."""
    try:
        with path.open("rb") as file:
            for _, record in scan(file, path):
                yield record
    except FileNotFoundError:
        raise InputError(f"There is no log at {path}. Check the name, or run 'render-crawl URL' first.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Name a log that render-crawl wrote.") from None


def scan(file: BinaryIO, path: Path) -> Iterator[tuple[int, Record]]:
    """Each record with the offset of its line."""
    if first := first_record(file, path):
        yield 0, first
        offset = file.tell()
        for number, line in enumerate(file, 2):
            if not line.endswith(b"\n"):
                return
            if record := _decode(line, path, number):
                yield offset, record
            offset += len(line)


def first_record(file: BinaryIO, path: Path) -> Start | None:
    """None for an empty log or a torn first line. Raises if the file is not a log."""
    line = file.readline(_LONGEST_FIRST_LINE)
    if not line.endswith(b"\n") and _FIRST_BYTES.startswith(line[: len(_FIRST_BYTES)]):
        return None
    fields = _fields(line)
    if fields.get("type") == "start" and isinstance(fields.get("format"), int) and line.endswith(b"\n"):
        _refuse_newer(fields["format"], path)
        if isinstance(record := _decode(line, path, 1), Start):
            return record
    if line.startswith(_FIRST_BYTES + b',"format":'):
        raise _damage(path, 1)
    raise InputError(f"{path} is not a render-crawl log, so it was left alone. Name another file.")


def decode_line(line: bytes) -> Record:
    return _decoder.decode(line)


def _decode(line: bytes, path: Path, number: int) -> Record | None:
    try:
        record = _decoder.decode(line)
    except (msgspec.DecodeError, UnicodeDecodeError):
        kind = _fields(line).get("type")
        if isinstance(kind, str) and kind not in _KNOWN_TYPES:
            return None
        raise _damage(path, number) from None
    if isinstance(record, Start):
        _refuse_newer(record.format, path)
    return record


def _fields(line: bytes) -> dict[str, object]:
    try:
        return msgspec.json.decode(line, type=dict[str, object])
    except (msgspec.DecodeError, UnicodeDecodeError):
        return {}


def _refuse_newer(log_format: object, path: Path) -> None:
    if isinstance(log_format, int) and log_format > FORMAT:
        raise InputError(
            f"{path} is a format {log_format} log, but this release reads up to format {FORMAT}. Upgrade render-crawl."
        )


def _damage(path: Path, number: int) -> InputError:
    return InputError(f"{path} is damaged at line {number}. Mend or delete that line, or crawl again with --fresh.")
