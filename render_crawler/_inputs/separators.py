"""Tells a plain list of URLs from a table, and finds the table's separator."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from render_crawler._inputs.cells import heads_nothing_but_urls, heads_urls, trimmed
from render_crawler._inputs.typed_urls import looks_like_url

SEPARATORS = "\t;,|"
# The separator is chosen from this many rows.
_SAMPLE_ROWS = 2_000
_WITHOUT_SPACES = re.compile(r"\S+")
# As in `https://host`. One more begins the path.
_SLASHES_BEFORE_PATH = 2
_ENDS_OF_A_URL = ("/", ".html", ".htm", ".php", ".aspx")


class _Evidence(NamedTuple):
    """What speaks for one separator. The greater tuple wins."""

    # The rows with a URL that have the usual number of cells, and the header if there is one.
    regular_rows: int
    columns: int


def find_separator(lines: list[str]) -> str | None:
    """None for a plain list. Lines that begin with `#` count only if no other line has a URL."""
    uncommented = [line for line in lines if not is_comment(line)]
    separator = _likeliest_separator(uncommented) or _separator_of_header(lines) or _tab_beside_url(uncommented)
    if separator or any(looks_like_url(trimmed(line)) for line in uncommented):
        return separator
    return _likeliest_separator(lines)


def is_comment(line: str) -> bool:
    """In a table, it may yet turn out to be a row."""
    return line.lstrip(" \t").startswith("#")


def is_header(line: str, separator: str) -> bool:
    """Of several columns, one of them for URLs. A title such as `Top pages, May` has a space after its comma."""
    cells = cells_of(line, separator)
    is_title = f"{separator} " in line and not any(map(heads_nothing_but_urls, cells))
    return len(cells) > 1 and any(map(heads_urls, cells)) and not is_title


def cells_of(line: str, separator: str) -> list[str]:
    """As if the line were all there is."""
    return list(map(trimmed, next(csv.reader([line], delimiter=separator), [])))


def _likeliest_separator(lines: list[str]) -> str | None:
    candidates: dict[str, _Evidence] = {}
    for separator in SEPARATORS:
        if evidence := _evidence_for(separator, lines):
            candidates[separator] = evidence
    return max(candidates, key=lambda separator: candidates[separator], default=None)


def _separator_of_header(lines: list[str]) -> str | None:
    """For a table whose rows are too irregular to tell: many are short, or a quote is never closed."""
    for separator in SEPARATORS:
        sample = [line.replace('"', "") for line in lines[:_SAMPLE_ROWS] if separator in line and not is_comment(line)]
        rows = (cells_of(line, separator) for line in sample)
        widths = {len(cells) for cells in rows if _has_url(cells)}
        headers = (cells_of(line, separator) for line in sample if is_header(line, separator))
        if widths and any(len(header) >= min(widths) for header in headers):
            return separator
    return None


def _tab_beside_url(lines: list[str]) -> str | None:
    """No URL holds a tab, so even one row with a tab shows that this is a table."""
    is_table = any(_has_url(line.split("\t")) for line in lines if "\t" in line.strip())
    return "\t" if is_table else None


def _evidence_for(separator: str, lines: list[str]) -> _Evidence | None:
    """None if the lines are no table with that separator."""
    rows = list(itertools.islice(filter(any, csv.reader(lines, delimiter=separator)), _SAMPLE_ROWS))
    url_rows = [cells for cells in rows if _has_url(cells)]
    if not url_rows:
        return None
    [(columns, regular_rows)] = Counter(map(len, url_rows)).most_common(1)
    if columns == 1 or regular_rows <= len(url_rows) / 2:
        return None
    if any(_may_be_header(cells, columns) for cells in rows if cells != url_rows[0]):
        return _Evidence(regular_rows + 1, columns)
    # A comma inside a URL separates nothing, so a table without a header needs more evidence than commas.
    follows_quote = any(f'"{separator}' in line for line in lines[:_SAMPLE_ROWS])
    may_be_plain_list = not follows_quote and all(_may_be_one_url(cells, separator) for cells in url_rows)
    if may_be_plain_list and not all(map(_url_ends_at_separator, url_rows)):
        return None
    return _Evidence(regular_rows, columns)


def _has_url(cells: Iterable[str]) -> bool:
    return any(looks_like_url(trimmed(cell)) for cell in cells)


def _may_be_header(cells: list[str], columns: int) -> bool:
    return len(cells) == columns and not any(map(looks_like_url, cells))


def _may_be_one_url(cells: list[str], separator: str) -> bool:
    line = separator.join(cells).strip(" ")
    return _WITHOUT_SPACES.fullmatch(line) is not None and looks_like_url(cells[0].strip())


def _url_ends_at_separator(cells: list[str]) -> bool:
    """True if the first separator cannot have been part of the URL before it, or at least not of its query."""
    if len(cells) == 1:
        return False
    url, next_cell, *_ = cells
    if not next_cell or looks_like_url(next_cell):
        return True
    return "?" not in url and (url.count("/") <= _SLASHES_BEFORE_PATH or url.endswith(_ENDS_OF_A_URL))
