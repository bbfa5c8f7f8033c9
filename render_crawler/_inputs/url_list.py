"""Reads start URLs from a text list or a spreadsheet export, as people save them.

Each row is read, or refused with its line. Headers and comments are passed over, and so are titles and rows without
any URL, with a notice.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from render_crawler._extract.charset import Decoded
from render_crawler._extract.sitemaps import begins_like_xml_sitemap
from render_crawler._inputs.cells import heads_urls, mentions_url, trimmed
from render_crawler._inputs.rows import UNCLOSED_QUOTE, LineError, Row, split_rows
from render_crawler._inputs.sitemap_file import sitemap_urls
from render_crawler._inputs.text import as_text, is_stdin, read_bytes
from render_crawler._inputs.typed_urls import looks_like_url, start_url, without_password
from render_crawler._inputs.url_column import entries_of, header_of, url_column
from render_crawler._model.errors import InputError
from render_crawler._model.listener import Notify

_OPTION = "--input-file"
_SHOWN_CELL_LENGTH = 100
# A URL's fragment has no space before it.
_TRAILING_COMMENT = re.compile(r"\s#.*")
# Files that were joined may lack the line end between them.
_SECOND_URL = re.compile(r"\shttps?://|^[^?#]*?[,;|a-z0-9\ufeff]https?://", re.IGNORECASE)
# A file's name may hold two spaces.
_FURTHER_COLUMN = re.compile(r"[\t\n]|  (?![^\s.]++\.[a-z]{3,4}$)")
_QUOTE_BESIDE_SEPARATOR = re.compile(r'"[,;|]|[,;|]"')
_BEGINS_LIKE_JSON = re.compile(r'\s*+(\[\s*+["{]|\{\s*+")')
_SHOWN_LINE_NUMBERS = 5
_SEPARATOR = re.compile(r"[,;|]")
# As in `Final URL`.
_HEADING_OF_ONE_COLUMN = re.compile(r"(?=.*\burl\b)[\w ]+", re.IGNORECASE)
_SEPARATOR_WITHIN_URL = re.compile(
    r"""
      [^?,;|]*+ \?                      # in the query
    | [^,;|]*+ (?<=\d) , -?\d           # between numbers, as in coordinates
    | [^,;|]*+ . (?: [_+%] | [^\s=]*= | \S*/ | \S*\.html?$ )    # more of an address follows
    """,
    re.VERBOSE,
)


def read_url_list(path: Path, notify: Notify) -> list[str]:
    """The absolute URLs in the file, in order. Raises, naming the line or the columns, where it would have to guess."""
    file_name = "The input" if is_stdin(path) else str(path)
    raw = read_bytes(path, _OPTION)
    if begins_like_xml_sitemap(raw):
        return sitemap_urls(raw, file_name)
    decoded = as_text(raw, file_name, _OPTION)
    try:
        if opening := _BEGINS_LIKE_JSON.match(decoded.text):
            line_number = decoded.text.count("\n", 0, opening.start(1)) + 1
            raise LineError(line_number, "it is JSON. Give one address per line, or a CSV file")
        return _urls_in(decoded, file_name, notify, is_named_csv=path.suffix.lower() == ".csv")
    except LineError as error:
        raise InputError(f"{file_name}, line {error.line_number}: {error}.") from None


def _urls_in(decoded: Decoded, file_name: str, notify: Notify, *, is_named_csv: bool) -> list[str]:
    table = split_rows(decoded.text)
    column = url_column(table.rows, file_name)
    if column is None:
        raise _no_url(table.rows, file_name)
    entries = list(entries_of(table.rows, column))
    header = header_of(table.rows, column)
    if table.separator:
        _refuse_stray_quotes(table.rows, column, table.separator)
        _refuse_split_urls(entries, column, header, table.separator)
    elif header is None and not _HEADING_OF_ONE_COLUMN.fullmatch(table.rows[0].cell(0)):
        _refuse_possible_table(entries, is_named_csv)
    # A table may have a row without a URL, such as its total.
    urls = {
        row.line_number: _url_of(row, column, decoded.codec) for row in entries if row.cell(column) or _has_url(row)
    }
    if not urls:
        raise _no_url([], file_name)
    unread = (row for row in table.rows if row.line_number not in urls)
    if passed_over := [row for row in unread if not heads_urls(row.cell(column)) and not row.is_plainly_comment]:
        notify(_passed_over_notice(passed_over, file_name))
    return list(urls.values())


def _passed_over_notice(rows: list[Row], file_name: str) -> str:
    first = _shown(rows[0].lines[0].strip())
    if len(rows) == 1:
        return f"{file_name}: passed over line {rows[0].line_number}, as a heading or a row without a URL: {first}."
    numbers = ", ".join(str(row.line_number) for row in rows[:_SHOWN_LINE_NUMBERS])
    more = f" and {len(rows) - _SHOWN_LINE_NUMBERS:,} more" if len(rows) > _SHOWN_LINE_NUMBERS else ""
    return f"{file_name}: passed over lines {numbers}{more}, as headings or rows without a URL. The first is {first}."


def _has_url(row: Row) -> bool:
    return any(looks_like_url(cell) or mentions_url(cell) for cell in row.cells)


def _no_url(rows: list[Row], file_name: str) -> Exception:
    remedy = "Give one address per line, such as https://example.com/page"
    for row in rows:
        if _has_url(row) and not row.begins_with_hash:
            return LineError(row.line_number, f"cannot crawl {_shown(row.lines[0].strip())}. {remedy}")
    return InputError(f"{file_name} holds no URL. {remedy}.")


def _url_of(row: Row, column: int, codec: str) -> str:
    cell = row.cell(column)
    if not cell:
        raise LineError(row.line_number, f"column {column + 1} has no URL, though another has. Mend or remove that row")
    try:
        return _url_in(trimmed(_TRAILING_COMMENT.sub("", cell)), codec)
    except ValueError as error:
        raise LineError(row.line_number, f"cannot crawl {_shown(cell)}: {error}. Mend or remove it") from None


def _url_in(cell: str, codec: str) -> str:
    """Raises ValueError with the reason."""
    # `start_url` has a more exact reason for an address with another scheme.
    if not looks_like_url(cell) and "://" not in cell:
        raise ValueError("it has no host" if cell.startswith("/") else "it is not an address")
    if _SECOND_URL.search(cell) or _FURTHER_COLUMN.search(cell):
        raise ValueError("it is more than one address")
    before_query, _, query = cell.partition("?")
    if before_query.count('"') % 2 or query.count('"') % 2 or _QUOTE_BESIDE_SEPARATOR.search(before_query):
        raise ValueError("it has a stray quote")
    if not cell.isascii() and _is_garbled(cell, codec):
        raise ValueError("the file mixes encodings, and should be saved again as UTF-8")
    return start_url(cell)


def _is_garbled(cell: str, codec: str) -> bool:
    """True if it has bytes that are not in the file's encoding, or is UTF-8 in a file that is not."""
    if "\N{REPLACEMENT CHARACTER}" in cell:
        return True
    if not codec.startswith("utf"):
        with suppress(UnicodeError):
            return bool(cell.encode(codec).decode())
    return False


def _shown(cell: str) -> str:
    return repr(without_password(cell)[:_SHOWN_CELL_LENGTH])


def _refuse_stray_quotes(rows: list[Row], column: int, separator: str) -> None:
    """A stray quote takes in all that follows it, up to the next quote. That may even be valid CSV."""
    # In prose, a space comes between a separator and a URL. So it tells them apart, unless the table has such spaces.
    padding = " " if f"{separator} " in rows[0].lines[0] else ""
    rows_of_one_line = [row for row in rows if len(row.lines) == 1]
    width = max(len(row.cells) for row in rows_of_one_line or rows)
    for row in rows:
        if any(row.cells[width:]):
            raise LineError(row.line_number, UNCLOSED_QUOTE)
        url = row.cell(column)
        took_in_next_cell = separator in url and url.replace('"', '""') not in "".join(row.lines)
        taken_in = _cells_taken_in(row, column, separator)
        if took_in_next_cell or any(looks_like_url(cell.lstrip(padding)) for cell in taken_in):
            raise LineError(row.line_number, UNCLOSED_QUOTE)


def _cells_taken_in(row: Row, column: int, separator: str) -> Iterator[str]:
    """The cells that could be URLs if the lines of a cell were rows. Those after the row's own URL could not."""
    for index, cell in enumerate(row.untrimmed_cells):
        if "\n" not in cell:
            continue
        first_line, *other_lines = cell.split("\n")
        if index <= column and separator in first_line:
            yield from first_line.split(separator)[column - index :]
        for line in other_lines:
            if separator in line:
                yield from line.split(separator)


def _refuse_split_urls(entries: list[Row], column: int, header: Row | None, separator: str) -> None:
    """In a row with too many cells, the separator after the URL may belong to it."""
    if separator == "\t" or not entries:
        return
    [(usual_width, _count)] = Counter(len(row.cells) for row in entries).most_common(1)
    is_headed_last = header is not None and len(header.cells) == column + 1
    width = column + 1 if is_headed_last else max(usual_width, len(header.cells) if header else 0)
    for row in entries:
        joined = f"{row.cell(column)}{separator}{row.cell(column + 1)}"
        is_unquoted = looks_like_url(joined) and joined in row.lines[0]
        if any(row.cells[width:]) and row.cell(column + 1) and is_unquoted and _SEPARATOR_WITHIN_URL.match(joined):
            raise LineError(row.line_number, f"the {separator!r} may be part of the URL. Put the URL in quotes")


def _refuse_possible_table(entries: list[Row], is_named_csv: bool) -> None:
    """Without a header, `/shoes,200` may be one URL or two cells."""
    unquoted = (row for row in entries if looks_like_url(row.lines[0].strip()))
    separated = [row for row in unquoted if _SEPARATOR.search(_TRAILING_COMMENT.sub("", row.cell(0)))]
    doubtful = [row for row in separated if not _SEPARATOR_WITHIN_URL.match(row.cell(0))]
    all_are_separated = len(separated) == len(entries) > 1
    signs_of_a_table = is_named_csv + all_are_separated + bool(doubtful)
    if signs_of_a_table > 1:
        first = (doubtful or separated)[0]
        raise LineError(
            first.line_number,
            f"{_shown(first.cell(0))} may be one URL or several cells. Add a header line: 'url', or 'url,other'",
        )
