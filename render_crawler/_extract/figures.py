"""The figures in a page's tables and lists. A day's weather or a match's result may be all that is new on it."""

import re
from collections.abc import Iterable, Iterator

from render_crawler._extract.dom import TextReader
from render_crawler._extract.lasting_words import lasting_words
from render_crawler._extract.parsed_page import ParsedPage

# One new row makes the page new, so a long table need not be read to its end.
_MOST_ROWS = 100
# With fewer, the table may be the layout of a page that has a counter.
_FEWEST_FIGURES = 3
_CELL_END = "\0"
# A number or a score. Dates, times of day and timestamps have other shapes.
_FIGURE = re.compile(r"[-+\u2212]?\d{1,9}(?:,\d{3}){0,4}(?:[.,]\d{1,9})? ?%?|\d{1,3} ?[-\u2013] ?\d{1,3}")
_YEAR = re.compile(r"(?:1[89]|2\d)\d\d")
# Four numbers in a row, as in "3, 17, 22, 41".
_SERIES = re.compile(r"\d(?:[,;]? \d{1,9}(?:\.\d{1,9})?){3}")
_SERIES_SEPARATOR = re.compile(r"[,;]? ")
# What a server says of its own work, and of its visitors.
_ABOUT_THE_SERVER = re.compile(
    r"\b(?:generat|render|quer[yi]|memory|elapsed|execution|server|online|visitors|views|ms\b)", re.IGNORECASE
)


def rows_of_figures(
    page: ParsedPage, content: TextReader, lines: Iterable[str], own_words: frozenset[str]
) -> Iterator[str]:
    """Each row that has figures, with its words. `own_words` are those of the page's address."""
    rows = [*_rows_of_elements(page, content), *_series_in(lines)]
    rows = [row for row in rows if any(map(_FIGURE.fullmatch, row)) and not _ABOUT_THE_SERVER.search(" ".join(row))]
    numbers = {cell for row in rows for cell in row if _FIGURE.fullmatch(cell)}
    figures = numbers - _counters(numbers) - own_words
    if len(figures) < _FEWEST_FIGURES:
        return
    for row in rows:
        if not figures.isdisjoint(row):
            yield " ".join(cell if cell in figures else " ".join(lasting_words(cell)) for cell in row)


def _rows_of_elements(page: ParsedPage, content: TextReader) -> Iterator[list[str]]:
    """A whole list is one row. In a list of links or choices, the numbers count pages or matches."""
    lists = [element for element in page.select(":is(dl, ul, ol)")[:_MOST_ROWS] if not element.css_first("a, input")]
    for element in (*page.elements("tr")[:_MOST_ROWS], *lists):
        if not content.leaves_out(element):
            yield [cell.strip() for cell in content.text_of(element, separator=_CELL_END).split(_CELL_END)]


def _series_in(lines: Iterable[str]) -> Iterator[list[str]]:
    return (_SERIES_SEPARATOR.split(line.strip()) for line in lines if _SERIES.search(line))


def _counters(numbers: set[str]) -> set[str]:
    """Years, and whole numbers that have a neighbour, as the days of a month and the numbers of rows and pages do."""
    values = {number: int(number) for number in numbers if number.isdecimal()}
    present = set(values.values())
    return {
        number
        for number, value in values.items()
        if value - 1 in present or value + 1 in present or _YEAR.fullmatch(number)
    }
