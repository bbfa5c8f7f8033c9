"""Reads start URLs from a text list or a spreadsheet export, as people save them."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

from render_crawler._inputs.targets import start_url
from render_crawler._inputs.text import read_text
from render_crawler._model.errors import InputError

_SEPARATORS = "\t;,|"
_WITH_SCHEME = re.compile(r"https?:/", re.I)
# Without a scheme, only what ends in a name-like label, or is an IP address or localhost, is taken for a host.
_BARE_ADDRESS = re.compile(
    r"(([\w-]+\.)+[^\W\d_][\w-]*[^\W_]|(\d{1,3}\.){3}\d{1,3}|localhost|\[[0-9a-f:]+\])(:\d+)?([/?#].*)?", re.I
)
_URL_HEADERS = re.compile(
    r"((page|full|start|top)[ _-]?)?(urls?|address(es)?|adresse|links?|loc|pages?|uri|site|website)", re.I
)
_INVISIBLE = " \t\u00a0\u200b\ufeff"

Row = tuple[int, list[str]]


def read_url_list(path: Path) -> list[str]:
    """The absolute URLs in the file, in order. Raises, naming the line or the columns, where it would have to guess."""
    name = "The input" if str(path) == "-" else str(path)
    rows = _rows(read_text(path, "--input-file"), name)
    column = _url_column(rows, name)
    first = _first_data_row(rows, column)
    urls = []
    for number, cells in rows[first:]:
        cell = _cell(cells, column)
        # A table may have a row without a URL, such as its total.
        if cell or any(map(_looks_like_url, cells)):
            try:
                if not (_WITH_SCHEME.match(cell) or _BARE_ADDRESS.fullmatch(cell) or "://" in cell):
                    raise ValueError("it is not an address")
                urls.append(start_url(cell))
            except ValueError as error:
                shown = re.sub(r"[^/]*@", "", cell)[:100]
                raise InputError(
                    f"{name}, line {number}: cannot crawl {shown!r}: {error}. Mend or remove it."
                ) from None
    return urls


def _rows(text: str, name: str) -> list[Row]:
    hint = re.match(r'"?sep=(.)"?\n', text)
    # Comments are blanked, not dropped, so that line numbers stay true.
    text = re.sub(r"(?m)^[ \t]*(#(?![,;\t|])|sep=.$).*", "", text)
    if (separator := hint[1] if hint else _separator(text)) is None:
        lines = (re.sub(r"\s+#\s.*", "", line) for line in text.split("\n"))
        rows = [(number, [_trimmed(line)]) for number, line in enumerate(lines, 1)]
    else:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=separator != "\t")
        try:
            rows = [(reader.line_num, [_trimmed(cell) for cell in cells]) for cells in reader]
        except csv.Error:
            raise InputError(f"{name}, line {reader.line_num}: a quote is never closed. Mend that line.") from None
    return [(number, cells) for number, cells in rows if any(cells)]


def _separator(text: str) -> str | None:
    """None for a plain list. A comma inside a URL separates nothing, so a table needs more evidence than commas."""
    best, most = None, 0.0
    for separator in _SEPARATORS:
        try:
            rows = [row for row in csv.reader(io.StringIO(text[:200_000]), delimiter=separator) if any(row)]
        except csv.Error:
            continue
        data = [row for row in rows if any(_looks_like_url(_trimmed(cell)) for cell in row)]
        if not data or (width := Counter(map(len, data)).most_common(1)[0])[0] < 2 or width[1] * 2 <= len(data):
            continue
        whole_lines_are_urls = all(
            re.fullmatch(r"\S+", separator.join(row)) and _looks_like_url(row[0]) for row in data
        )
        has_header = any(
            len(row) == width[0] for row in rows if row not in data[:1] and not any(map(_looks_like_url, row))
        )
        if whole_lines_are_urls and not has_header and not all(_has_plain_second_cell(row) for row in data):
            continue
        if (score := width[1] + has_header + width[0] / 1000) > most:
            best, most = separator, score
    return best


def _has_plain_second_cell(row: list[str]) -> bool:
    """True if the separator cannot have been part of the URL, or at least not of its query."""
    return len(row) > 1 and (
        not row[1] or _looks_like_url(row[1]) or ("?" not in row[0] and len(row[0].split("/")) < 4)
    )


def _url_column(rows: list[Row], name: str) -> int:
    with_scheme = Counter(n for _, cells in rows for n, cell in enumerate(cells) if _WITH_SCHEME.match(cell))
    counts = with_scheme or Counter(n for _, cells in rows for n, cell in enumerate(cells) if _looks_like_url(cell))
    if not counts:
        raise InputError(f"{name} holds no URL. Give one address per line, such as https://example.com/page.")
    columns = sorted(n for n, count in counts.items() if count * 2 > max(counts.values()))
    if len(columns) > 1:
        header = rows[max(0, _first_data_row(rows, columns[0]) - 1)][1]
        named = [n for n in columns if _URL_HEADERS.fullmatch(_cell(header, n))]
        if len(named) != 1:
            numbers = " and ".join(str(n + 1) for n in columns)
            raise InputError(
                f"{name} has URLs in columns {numbers}. Head the one to crawl 'url', or remove the others."
            )
        return named[0]
    return columns[0]


def _first_data_row(rows: list[Row], column: int) -> int:
    """Titles and headers come before it. A title may name the site, so a header below it wins."""
    first = next(n for n, (_, cells) in enumerate(rows) if _looks_like_url(_cell(cells, column)))
    headers = (n for n, (_, cells) in enumerate(rows[: first + 5]) if _URL_HEADERS.fullmatch(_cell(cells, column)))
    header = next(headers, None)
    return first if header is None or (len(rows[header][1]) == 1 and header > first) else header + 1


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _trimmed(cell: str) -> str:
    cell = cell.strip(_INVISIBLE)
    return cell[1:-1].strip(_INVISIBLE) if len(cell) > 1 and cell[0] + cell[-1] in ('""', "''", "<>") else cell


def _looks_like_url(cell: str) -> bool:
    return bool(_WITH_SCHEME.match(cell) or _BARE_ADDRESS.fullmatch(cell))
