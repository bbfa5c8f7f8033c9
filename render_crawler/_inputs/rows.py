"""Splits a URL list into rows and cells. It may be a plain list, or a table with one of several separators."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from render_crawler._inputs.cells import mentions_url, trimmed
from render_crawler._inputs.separators import SEPARATORS, cells_of, find_separator, is_comment, is_header
from render_crawler._inputs.typed_urls import looks_like_url

# The first line with which Excel names the separator.
_SEPARATOR_LINE = re.compile(r'"?sep=(?P<separator>[^"\n])"?[,;\t]*\n')
_HASH_AND_SPACE = re.compile(r"#+\s")
_LARGEST_CELL = 2**31 - 1
# How far a quote in a line that begins with `#` may reach. Past that, the line is a comment.
_MOST_LINES_AFTER_HASH = 100
UNCLOSED_QUOTE = "a quote is never closed. Close or remove it"


class LineError(Exception):
    """The message is the cause and the remedy, without the last full stop."""

    def __init__(self, line_number: int, message: str) -> None:
        super().__init__(message)
        self.line_number = line_number


@dataclass(frozen=True, slots=True)
class Row:
    # Of its first line.
    line_number: int
    cells: list[str]
    # As written. A quoted cell may go on over several.
    lines: list[str]
    # With the white space around them. Only for a row of several lines.
    untrimmed_cells: Sequence[str] = ()

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def begins_with_hash(self) -> bool:
        return is_comment(self.lines[0])

    @property
    def is_plainly_comment(self) -> bool:
        """Unlike `#1001,Shoes`, which may be a row."""
        return self.begins_with_hash and (len(self.cells) == 1 or _HASH_AND_SPACE.match(self.cells[0]) is not None)

    @property
    def filled_cells(self) -> int:
        return sum(map(bool, self.cells))


@dataclass(frozen=True)
class Rows:
    # Those that are not empty.
    rows: list[Row]
    # None for a plain list.
    separator: str | None


def split_rows(text: str) -> Rows:
    lines = [f"{line}\n" for line in text.split("\n")]
    declared = _SEPARATOR_LINE.match(lines[0])
    if declared:
        lines[0] = "\n"
    with _cells_of_any_size():
        lines = _unwrapped(lines)
        separator = declared["separator"] if declared else find_separator(lines)
        rows = _list_rows(lines) if separator is None else _table_rows(lines, separator)
        return Rows([row for row in rows if any(row.cells)], separator)


@contextmanager
def _cells_of_any_size() -> Iterator[None]:
    """Exports may hold a page's whole text. The limit is the process's, so it is put back."""
    earlier_limit = csv.field_size_limit(_LARGEST_CELL)
    try:
        yield
    finally:
        csv.field_size_limit(earlier_limit)


def _unwrapped(lines: list[str]) -> list[str]:
    """A spreadsheet that expected another separator takes each line for one cell, and saves it in quotes."""
    header = next((line.strip() for line in lines if line.strip()), "")
    is_one_quoted_cell = header.startswith('"') and header.endswith('"') and '"' not in header[1:-1].replace('""', "")
    if not is_one_quoted_cell or not any(is_header(header[1:-1], separator) for separator in SEPARATORS):
        return lines
    cells_by_line = (next(csv.reader([line], delimiter="\0"), [""]) for line in lines)
    unwrapped = [f"{''.join(cells)}\n" for cells in cells_by_line]
    return unwrapped if all(line.rstrip().endswith('"') or '"' not in line for line in lines) else lines


def _list_rows(lines: list[str]) -> Iterator[Row]:
    for line_number, line in enumerate(lines, start=1):
        if not is_comment(line):
            yield Row(line_number, [trimmed(line)], [line])


def _table_rows(lines: list[str], separator: str) -> Iterator[Row]:
    start = 0
    while start < len(lines):
        if is_comment(lines[start]):
            row = _row_or_comment(lines, start, separator)
        elif (whole_row := _row_at(lines, start, len(lines), separator)) is not None:
            row = whole_row
        else:
            raise LineError(start + 1, UNCLOSED_QUOTE)
        yield row
        start += len(row.lines)


def _row_or_comment(lines: list[str], start: int, separator: str) -> Row:
    """A quote in a comment must not take in the rows below it."""
    row = _row_at(lines, start, start + _MOST_LINES_AFTER_HASH, separator)
    if row is not None and (len(row.lines) == 1 or _holds_no_further_row(row)):
        return row
    return Row(start + 1, cells_of(lines[start].replace('"', ""), separator), [lines[start]])


def _holds_no_further_row(row: Row) -> bool:
    has_url = any(looks_like_url(cell) and "\n" not in cell for cell in row.cells)
    return has_url and not any(mentions_url(cell) for cell in row.cells if "\n" in cell)


def _row_at(lines: list[str], start: int, end: int, separator: str) -> Row | None:
    """None if a quote is still open at `end`, or is closed on a later line by one that opens a cell."""
    end = min(end, len(lines))
    # The reader asks for the empty line after `end` only from within a quote.
    source = (lines[index] if index < end else "\n" for index in range(start, end + 1))
    reader = csv.reader(source, delimiter=separator, skipinitialspace=separator != "\t")
    cells = next(reader)
    own_lines = lines[start : start + reader.line_num]
    if start + reader.line_num > end or (len(own_lines) > 1 and not _is_well_quoted(own_lines, separator)):
        return None
    return Row(start + 1, list(map(trimmed, cells)), own_lines, cells if len(own_lines) > 1 else ())


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    try:
        next(csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t", strict=True))
    except csv.Error:
        return False
    return True
