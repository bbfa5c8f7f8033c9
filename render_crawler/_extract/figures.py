"""The figures on a page that are no counters. A day's weather or a match's result may be all that is new on it."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from selectolax.lexbor import LexborNode

from render_crawler._extract.counters import ABOUT_THE_SERVER, YEAR, with_neighbours
from render_crawler._extract.dom import TextReader
from render_crawler._extract.lasting_words import lasting_words
from render_crawler._extract.parsed_page import ParsedPage

# One new row makes the page new, so a long table need not be read to its end.
_MOST_ROWS = 100
# With fewer, the table may be the layout of a page that has a counter.
_FEWEST_FIGURES = 3
_SHORTEST_SERIES = 4
_CELL_END = "\0"
_FIGURE = re.compile(
    r"""
      [-+\u2212]? \d{1,9} (?: ,\d{3} ){0,4} (?: [.,]\d{1,9} )? \ ? %?
    | \d{1,3} \ ? [-\u2013] \ ? \d{1,3}         # a score
    | \d\d? : \d\d                              # a time in a timetable; a clock has seconds, or stands alone
    | [A-Za-z]{1,3} \d{1,3}                     # a short code, such as a move in chess
    """,
    re.VERBOSE,
)
_DIGIT = re.compile(r"\d")

Row = list[str]


def rows_of_figures(
    page: ParsedPage, content: TextReader, lines: Iterable[str], own_words: frozenset[str]
) -> Iterator[str]:
    """Each row that has figures, with its words. `own_words` are those of the page's address."""
    table_rows = page.elements("tr")[:_MOST_ROWS]
    # A whole list is one row. In a list of links or choices, the numbers count pages or matches.
    lists = _without_links(page.select(":is(dl, ul, ol)")[:_MOST_ROWS])
    yield from _rows_with_more_than_counters(_cells_of([*table_rows, *lists], content), own_words)

    split_lines = [line.split() for line in lines if _DIGIT.search(line)]
    for row in (*_cells_of(_without_links(table_rows), content), *split_lines):
        if _is_series(row, own_words):
            yield " ".join(row)


def _without_links(elements: Iterable[LexborNode]) -> list[LexborNode]:
    return [element for element in elements if not element.css_first("a, input")]


def _cells_of(elements: Iterable[LexborNode], content: TextReader) -> list[Row]:
    """Leaves out the rows that have no digit, or are about the server."""
    texts = (content.text_of(element, _CELL_END) for element in elements if not content.leaves_out(element))
    kept = (text for text in texts if _DIGIT.search(text) and not ABOUT_THE_SERVER.search(text))
    return [list(filter(None, map(str.strip, text.split(_CELL_END)))) for text in kept]


def _rows_with_more_than_counters(rows: list[Row], own_words: frozenset[str]) -> Iterator[str]:
    numbers = {cell for row in rows for cell in row if _FIGURE.fullmatch(cell)}
    years = set(filter(YEAR.fullmatch, numbers))
    figures = numbers - years - with_neighbours(numbers) - own_words
    if len(figures) < _FEWEST_FIGURES:
        return
    for row in rows:
        if not figures.isdisjoint(row):
            yield " ".join(cell if cell in figures else " ".join(lasting_words(cell)) for cell in row)


def _is_series(row: Row, own_words: frozenset[str]) -> bool:
    """True if it is mostly figures, and they neither count up nor belong to a date."""
    if len(row) < _SHORTEST_SERIES:
        return False
    cells = [cell.rstrip(",;.") for cell in row]
    figures = [cell for cell in filter(_FIGURE.fullmatch, cells) if cell not in own_words]
    if len(figures) < _SHORTEST_SERIES or 3 * len(figures) < 2 * len(cells):
        return False
    if any(map(YEAR.search, cells)) or ABOUT_THE_SERVER.search(" ".join(cells)):
        return False
    steps_of_one = sum(_is_one_more(later, earlier) for earlier, later in pairwise(figures))
    return 3 * steps_of_one < len(figures)


def _is_one_more(later: str, earlier: str) -> bool:
    return later.isdecimal() and earlier.isdecimal() and int(later) == int(earlier) + 1
