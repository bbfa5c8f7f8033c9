"""Splits a URL list into rows and cells. It may be a plain list, or a table with one of several separators."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from render_crawler._inputs.typed_urls import looks_like_url
from render_crawler._model.errors import InputError

_SEPARATORS = "\t;,|"
# The separator is chosen from this many characters.
_SAMPLE_LENGTH = 200_000
# The first line with which Excel names the separator.
_SEPARATOR_LINE = re.compile(r'"?sep=(?P<separator>.)"?\n')
_IGNORED_LINE = re.compile(
    r"""
    ^[ \t]*
    (
        \# (?![,;\t|])      # a comment, but not a first column that is headed `#`
        | sep=.$
    )
    .*
    """,
    re.MULTILINE | re.VERBOSE,
)
# It needs a space on both sides of the `#`, unlike a URL's fragment.
_TRAILING_COMMENT = re.compile(r"\s+#\s.*")
_WITHOUT_SPACES = re.compile(r"\S+")
# Space, tab, no-break space, zero-width space and byte order mark.
_INVISIBLE = " \t\u00a0\u200b\ufeff"
_ENCLOSING_PAIRS = ('""', "''", "<>")
# As in `https://host`. One more begins the path.
_SLASHES_BEFORE_PATH = 2


@dataclass(frozen=True)
class Row:
    line_number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class _Evidence(NamedTuple):
    """What speaks for one separator. The greater tuple wins."""

    # The rows with a URL that have the usual number of cells, and the header if there is one.
    regular_rows: int
    columns: int


def split_rows(text: str, file_name: str) -> list[Row]:
    """The rows that are not empty."""
    declared = _SEPARATOR_LINE.match(text)
    # Comments are blanked, not dropped, so that line numbers stay true.
    text = _IGNORED_LINE.sub("", text)
    separator = declared["separator"] if declared else _find_separator(text[:_SAMPLE_LENGTH])
    rows = _list_rows(text) if separator is None else _table_rows(text, separator, file_name)
    return [row for row in rows if any(row.cells)]


def _list_rows(text: str) -> list[Row]:
    rows = []
    for line_number, line in enumerate(text.split("\n"), start=1):
        cell = _trimmed(_TRAILING_COMMENT.sub("", line))
        rows.append(Row(line_number, [cell]))
    return rows


def _table_rows(text: str, separator: str, file_name: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
    try:
        return [Row(reader.line_num, list(map(_trimmed, cells))) for cells in reader]
    except csv.Error:
        raise InputError(f"{file_name}, line {reader.line_num}: a quote is never closed. Mend that line.") from None


def _find_separator(sample: str) -> str | None:
    """None for a plain list."""
    candidates: dict[str, _Evidence] = {}
    for separator in _SEPARATORS:
        if evidence := _evidence_for(separator, sample):
            candidates[separator] = evidence
    return max(candidates, key=lambda separator: candidates[separator], default=None)


def _evidence_for(separator: str, sample: str) -> _Evidence | None:
    """None if the sample is no table with that separator."""
    try:
        rows = [cells for cells in csv.reader(io.StringIO(sample), delimiter=separator) if any(cells)]
    except csv.Error:
        return None
    url_rows = [cells for cells in rows if _has_url(cells)]
    if not url_rows:
        return None
    [(columns, regular_rows)] = Counter(map(len, url_rows)).most_common(1)
    if columns == 1 or regular_rows <= len(url_rows) / 2:
        return None
    if any(_may_be_header(cells, columns) for cells in rows if cells != url_rows[0]):
        return _Evidence(regular_rows + 1, columns)
    # A comma inside a URL separates nothing, so a table without a header needs more evidence than commas.
    may_be_plain_list = all(_may_be_one_url(cells, separator) for cells in url_rows)
    if may_be_plain_list and not all(map(_url_ends_at_separator, url_rows)):
        return None
    return _Evidence(regular_rows, columns)


def _has_url(cells: list[str]) -> bool:
    return any(looks_like_url(_trimmed(cell)) for cell in cells)


def _may_be_header(cells: list[str], columns: int) -> bool:
    return len(cells) == columns and not any(map(looks_like_url, cells))


def _may_be_one_url(cells: list[str], separator: str) -> bool:
    line = separator.join(cells)
    return _WITHOUT_SPACES.fullmatch(line) is not None and looks_like_url(cells[0])


def _url_ends_at_separator(cells: list[str]) -> bool:
    """True if the first separator cannot have been part of the URL before it, or at least not of its query."""
    if len(cells) == 1:
        return False
    url, next_cell, *_ = cells
    if not next_cell or looks_like_url(next_cell):
        return True
    return "?" not in url and url.count("/") <= _SLASHES_BEFORE_PATH


def _trimmed(cell: str) -> str:
    cell = cell.strip(_INVISIBLE)
    is_enclosed = len(cell) > 1 and cell[0] + cell[-1] in _ENCLOSING_PAIRS
    return cell[1:-1].strip(_INVISIBLE) if is_enclosed else cell
