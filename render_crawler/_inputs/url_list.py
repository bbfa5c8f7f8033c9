"""Reads start URLs from a text list or a spreadsheet export, as people save them."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from render_crawler._inputs.rows import Row, split_rows
from render_crawler._inputs.text import is_stdin, read_text
from render_crawler._inputs.typed_urls import has_web_scheme, looks_like_url, start_url, without_password
from render_crawler._model.errors import InputError

_URL_HEADER = re.compile(
    r"""
    ((page|full|start|top) [ _-]?)?     # as in `Top pages` or `start_url`
    (urls? | address(es)? | adresse | links? | loc | pages? | uri | site | website)
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A header is looked for down to this many rows from the first that looks like a URL.
_HEADER_SEARCH_ROWS = 5
_SHOWN_CELL_LENGTH = 100


def read_url_list(path: Path) -> list[str]:
    """The absolute URLs in the file, in order. Raises, naming the line or the columns, where it would have to guess."""
    file_name = "The input" if is_stdin(path) else str(path)
    rows = split_rows(read_text(path, "--input-file"), file_name)
    column = _url_column(rows, file_name)
    urls = []
    for row in rows[_first_data_row(rows, column) :]:
        cell = row.cell(column)
        # A table may have a row without a URL, such as its total.
        if not cell and not any(map(looks_like_url, row.cells)):
            continue
        try:
            urls.append(_url_in(cell))
        except ValueError as error:
            shown = without_password(cell)[:_SHOWN_CELL_LENGTH]
            raise InputError(
                f"{file_name}, line {row.line_number}: cannot crawl {shown!r}: {error}. Mend or remove it."
            ) from None
    return urls


def _url_in(cell: str) -> str:
    """Raises ValueError with the reason."""
    # `start_url` has a more exact reason for an address with another scheme.
    if not looks_like_url(cell) and "://" not in cell:
        raise ValueError("it is not an address")
    return start_url(cell)


def _url_column(rows: list[Row], file_name: str) -> int:
    # Other text can look like an address without a scheme, so those count only if no cell has one.
    url_counts = _count_by_column(rows, has_web_scheme) or _count_by_column(rows, looks_like_url)
    if not url_counts:
        raise InputError(f"{file_name} holds no URL. Give one address per line, such as https://example.com/page.")
    most = max(url_counts.values())
    candidates = sorted(column for column, count in url_counts.items() if count > most / 2)
    if len(candidates) == 1:
        return candidates[0]

    header_index = max(0, _first_data_row(rows, candidates[0]) - 1)
    headed_as_url = [column for column in candidates if _URL_HEADER.fullmatch(rows[header_index].cell(column))]
    if len(headed_as_url) == 1:
        return headed_as_url[0]
    numbers = " and ".join(str(column + 1) for column in candidates)
    raise InputError(f"{file_name} has URLs in columns {numbers}. Head the one to crawl 'url', or remove the others.")


def _count_by_column(rows: list[Row], counts: Callable[[str], bool]) -> Counter[int]:
    totals: Counter[int] = Counter()
    for row in rows:
        for column, cell in enumerate(row.cells):
            if counts(cell):
                totals[column] += 1
    return totals


def _first_data_row(rows: list[Row], column: int) -> int:
    """Its index. Titles and headers come before it. A title may name the site, so a table's header below it wins."""
    first_url = next(index for index, row in enumerate(rows) if looks_like_url(row.cell(column)))
    for index, row in enumerate(rows[: first_url + _HEADER_SEARCH_ROWS]):
        if _URL_HEADER.fullmatch(row.cell(column)):
            is_entry_of_plain_list = len(row.cells) == 1 and index > first_url
            return first_url if is_entry_of_plain_list else index + 1
    return first_url
