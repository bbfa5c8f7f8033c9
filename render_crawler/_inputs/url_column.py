"""Finds the column of a URL list that holds the URLs, and the rows that are its entries."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from render_crawler._inputs.cells import (
    heads_nothing_but_urls,
    heads_urls,
    is_sentence_about_url,
    is_spreadsheet_error,
    may_be_meant_as_url,
    mentions_url,
)
from render_crawler._inputs.rows import LineError, Row
from render_crawler._inputs.typed_urls import has_web_scheme, looks_like_url
from render_crawler._model.errors import InputError

# A header is looked for down to this many rows from the first that looks like a URL.
_HEADER_SEARCH_ROWS = 5
_URL_WITH_PATH = re.compile(r"://[^\s/]{1,300}+/[^\s\"',;)]")
# As in `Site: https://shop.test/`.
_LABELLED_SITE = re.compile(r"[^/ ]++ ")


def url_column(rows: list[Row], file_name: str) -> int | None:
    """None if no cell looks like a URL."""
    uncommented = [row for row in rows if not row.begins_with_hash]
    url_counts = _urls_by_column(uncommented) or _urls_by_column(rows)
    if not url_counts:
        return None
    most = max(url_counts.values())
    candidates = sorted(column for column, count in url_counts.items() if count > most / 2)
    header_index = _header_index(rows, candidates[0])
    if header_index is None:
        header_index = max(0, _first_url_index(rows, candidates[0]) - 1)
    header = rows[header_index]

    headed_as_url = [column for column in candidates if heads_urls(header.cell(column))]
    if not headed_as_url:
        # Another column, such as that of the images, may have more addresses or better ones.
        named = (column for column, cell in enumerate(header.cells) if heads_nothing_but_urls(cell))
        headed_as_url = [column for column in named if any(_is_address(row.cell(column)) for row in rows)]
    if len(headed_as_url) == 1:
        return headed_as_url[0]
    if len(candidates) == 1:
        return candidates[0]
    numbers = " and ".join(str(column + 1) for column in candidates)
    raise InputError(f"{file_name} has URLs in columns {numbers}. Head the one to crawl 'url', or remove the others.")


def header_of(rows: list[Row], column: int) -> Row | None:
    """Only one whose word for the column is known."""
    index = _header_index(rows, column)
    return None if index is None else rows[index]


def entries_of(rows: list[Row], column: int) -> Iterator[Row]:
    """All rows but titles, headers and comments. A row that may be meant as an entry counts as one."""
    header_index = _header_index(rows, column)
    if header_index is None:
        first_entry = _first_url_index(rows, column)
        above = list(_entries_among_titles(rows[:first_entry], column))
        header_cells = rows[first_entry - 1].cells if first_entry else None
    else:
        first_entry = header_index + 1
        above = _entries_above_header(rows[:header_index], rows[header_index], column)
        header_cells = rows[header_index].cells
    yield from (row for row in above if not _is_comment(row, column))
    for row in rows[first_entry:]:
        # Exports that were joined repeat their header.
        if row.cells != header_cells and not _is_comment(row, column):
            yield row


def _urls_by_column(rows: list[Row]) -> Counter[int]:
    # Other text can look like an address without a scheme, so those count only if no cell has one.
    return _count_by_column(rows, has_web_scheme) or _count_by_column(rows, looks_like_url)


def _count_by_column(rows: list[Row], counts: Callable[[str], bool]) -> Counter[int]:
    return Counter(column for row in rows for column, cell in enumerate(row.cells) if counts(cell))


def _is_address(cell: str) -> bool:
    return looks_like_url(cell) or cell.startswith("/")


def _first_url_index(rows: list[Row], column: int) -> int:
    return next((index for index, row in enumerate(rows) if looks_like_url(row.cell(column))), 0)


def _header_index(rows: list[Row], column: int) -> int | None:
    """A title may name the site, so a table's header may come below the first URL."""
    first_url = _first_url_index(rows, column)
    for index, row in enumerate(rows[: first_url + _HEADER_SEARCH_ROWS]):
        if heads_urls(row.cell(column)) and not any(map(has_web_scheme, row.cells)):
            return index
    return None


def _entries_among_titles(rows: list[Row], column: int) -> Iterator[Row]:
    """`rows` come before the first URL. The last of them may be a header in words that we do not know."""
    for row in rows:
        text = " ".join(row.cells)
        is_title = row.filled_cells == 1 and is_sentence_about_url(text)
        only_names_the_site = row is not rows[-1] and _LABELLED_SITE.match(text) and not _URL_WITH_PATH.search(text)
        may_be_entry = may_be_meant_as_url(row.cell(column)) or mentions_url(text)
        if may_be_entry and not is_title and not only_names_the_site:
            yield row


def _entries_above_header(rows: list[Row], header: Row, column: int) -> list[Row]:
    """Sorting a sheet, or joining two, can put the header below some entries. A title is shorter, or set apart."""
    entries = [row for row in rows if _has_shape_of_entry(row, header, column)]
    is_set_apart = bool(rows) and rows[-1].line_number + len(rows[-1].lines) < header.line_number
    # As in `Property,https://shop.test/blog/`.
    is_labelled_title = is_set_apart and column > 0 and len(entries) == 1
    return [] if is_labelled_title else entries


def _has_shape_of_entry(row: Row, header: Row, column: int) -> bool:
    if row.filled_cells < min(header.filled_cells, 2):
        return False
    cell = row.cell(column)
    names_a_page = _URL_WITH_PATH.search(cell) is not None and " " not in cell
    return names_a_page or (column == 0 and looks_like_url(cell))


def _is_comment(row: Row, column: int) -> bool:
    """A first cell such as `#1001` makes no comment, but a `#` before the URL itself does."""
    if not row.begins_with_hash or is_spreadsheet_error(row.cell(column)):
        return False
    has_url = column > 0 and (may_be_meant_as_url(row.cell(column)) or any(map(mentions_url, row.cells[1:])))
    if has_url and row.is_plainly_comment:
        raise LineError(row.line_number, "it may be a comment or a row. Remove it, or put its first cell in quotes")
    return not has_url
