"""The numbers behind the report's two charts. The template and the style sheet draw them."""

from collections import Counter
from enum import StrEnum, auto
from math import ceil
from typing import NamedTuple

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.reach import ReachClass
from render_crawler._analysis.wording import counted
from render_crawler._output.html.sections import Section

_MOST_SQUARES_IN_A_SECTION = 330
# A row of the depth chart is known by its depth. These two rows hold more than one depth.
_DEEPEST_ROW = 10
_UNREACHED_ROW = _DEEPEST_ROW + 1


class SectionTile(NamedTuple):
    name: str
    caption: str
    squares: list[ReachClass]


class SitePicture(NamedTuple):
    """A tile for each section, with a square for each page, or for a round number of pages on a large site."""

    pages_per_square: int
    legend: list[ReachClass]
    tiles: list[SectionTile]


class Series(StrEnum):
    """A column of the depth chart. Each value is a class in the style sheet."""

    STATIC = auto()
    SCRIPTED = auto()


class DepthRow(NamedTuple):
    label: str
    is_unreached: bool
    page_counts: dict[Series, int]


class DepthChart(NamedTuple):
    headings: list[str]
    rows: list[DepthRow]
    largest_count: int


_SERIES_HEADINGS = {Series.STATIC: "Without scripts", Series.SCRIPTED: "With scripts"}


def site_picture(index: CrawlIndex, sections: list[Section]) -> SitePicture:
    pages_per_square = _pages_per_square(max(len(section.nodes) for section in sections))
    tiles = [_tile(section, pages_per_square, index) for section in sections]
    drawn = {square for tile in tiles for square in tile.squares}
    legend = [reach_class for reach_class in ReachClass if reach_class in drawn]
    return SitePicture(pages_per_square, legend, tiles)


def depth_chart(index: CrawlIndex) -> DepthChart:
    pages_by_row = {Series.STATIC: Counter(_row_without_scripts(node, index) for node in real_pages(index))}
    if index.ran_scripts:
        pages_by_row[Series.SCRIPTED] = Counter(
            _row(index.reach.by_any_means.depth(node)) for node in real_pages(index)
        )
    rows = []
    for row in range(_UNREACHED_ROW + 1):
        page_counts = {series: counts[row] for series, counts in pages_by_row.items()}
        if any(page_counts.values()):
            rows.append(DepthRow(_row_label(row), row == _UNREACHED_ROW, page_counts))
    headings = [_SERIES_HEADINGS[series] for series in pages_by_row]
    largest_count = max(max(counts.values()) for counts in pages_by_row.values())
    return DepthChart(headings, rows, largest_count)


def _pages_per_square(largest_section: int) -> int:
    """The first of 1, 2, 5, 10, 20, 50 and so on at which the largest section fits."""
    power_of_ten = 1
    while True:
        for factor in (1, 2, 5):
            scale = factor * power_of_ten
            if largest_section <= scale * _MOST_SQUARES_IN_A_SECTION:
                return scale
        power_of_ten *= 10


def _tile(section: Section, pages_per_square: int, index: CrawlIndex) -> SectionTile:
    page_counts = Counter(index.reach.class_of(node) for node in section.nodes)
    caption = counted(len(section.nodes), "page")
    if hidden := sum(map(index.reach.is_hidden, section.nodes)):
        caption += f", {hidden:,} hidden"
    squares: list[ReachClass] = []
    for reach_class in ReachClass:
        # Rounded up, so that a single hidden page still shows.
        squares += [reach_class] * ceil(page_counts[reach_class] / pages_per_square)
    return SectionTile(section.name, caption, squares)


def _row_without_scripts(node: int, index: CrawlIndex) -> int:
    # Served links can lead to a hash route, but it does not show without scripts.
    if index.reach.class_of(node) is not ReachClass.STATIC:
        return _UNREACHED_ROW
    return _row(index.reach.without_scripts.depth(node))


def _row(depth: int | None) -> int:
    return _UNREACHED_ROW if depth is None else min(depth, _DEEPEST_ROW)


def _row_label(row: int) -> str:
    if row == 0:
        return "Start"
    if row == _DEEPEST_ROW:
        return f"{_DEEPEST_ROW} or more"
    if row == _UNREACHED_ROW:
        return "Unreached"
    return counted(row, "click")
