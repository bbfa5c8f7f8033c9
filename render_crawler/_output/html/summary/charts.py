"""The numbers behind the report's two charts. The templates and the style sheets draw them."""

from collections import Counter, defaultdict
from collections.abc import Callable
from enum import StrEnum, auto
from math import ceil
from typing import NamedTuple

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.reach import ReachClass
from render_crawler._analysis.wording import counted
from render_crawler._output.html.page_filters import TO_EDIT, Filter, PageFilters
from render_crawler._output.html.readable_urls import HOME_PATH
from render_crawler._output.html.routes import Count

_MOST_SQUARES_IN_A_SECTION = 330
# A row of the depth chart is known by its depth. These rows hold more than one depth, or none.
_DEEPEST_ROW = 10
_NOT_FOUND_ROW = _DEEPEST_ROW + 1
_UNLINKED_ROW = _DEEPEST_ROW + 2
_ROW_LABELS = {
    _DEEPEST_ROW: f"{_DEEPEST_ROW} or more clicks",
    _NOT_FOUND_ROW: "Cannot be found",
    _UNLINKED_ROW: "No link leads there",
}


class Square(StrEnum):
    """What becomes of a page without JavaScript. Each value is a class in the style sheets."""

    NEITHER = auto()
    NOT_FOUND = auto()
    NOT_READ = auto()
    OTHER = auto()
    FINE = auto()


class SectionTile(NamedTuple):
    label: str
    pages: Count
    not_found: Count
    not_read: Count
    to_edit: Count
    squares: list[Square]


class SitePicture(NamedTuple):
    """A tile for each section, with a square for each page, or for a round number of pages on a large site."""

    pages_per_square: int
    legend: list[Square]
    tiles: list[SectionTile]


class DepthRow(NamedTuple):
    label: str
    # The class of its bars.
    colour: Square
    # One for each heading.
    counts: list[Count]


class DepthChart(NamedTuple):
    headings: list[str]
    rows: list[DepthRow]
    largest_count: int


def site_picture(filters: PageFilters) -> SitePicture:
    sections = filters.choices[Filter.SECTION].values()
    pages_per_square = _pages_per_square(max(len(section.nodes) for section in sections))
    squares_by_node = _squares_by_node(filters)
    not_found = filters.counts_by_section(Filter.FOUND, "no")
    not_read = filters.counts_by_section(Filter.READ, "no")
    to_edit = filters.counts_by_section(Filter.LIST, TO_EDIT)
    tiles = []
    for name, label, nodes in sections:
        page_counts = Counter(squares_by_node.get(node, Square.OTHER) for node in nodes)
        # Rounded up, so that a single page in trouble still shows.
        squares = [square for square in Square for _ in range(ceil(page_counts[square] / pages_per_square))]
        pages = filters.count(Filter.SECTION, name)
        tiles.append(SectionTile(label, pages, not_found[name], not_read[name], to_edit[name], squares))
    drawn = {square for tile in tiles for square in tile.squares}
    return SitePicture(pages_per_square, [square for square in Square if square in drawn], tiles)


def depth_chart(index: CrawlIndex, filters: PageFilters) -> DepthChart:
    columns = {"without": _nodes_by_row(_row_without_scripts, index)}
    if index.ran_scripts:
        columns["with"] = _nodes_by_row(_row_with_scripts, index)
    colours = {_NOT_FOUND_ROW: Square.NOT_FOUND, _UNLINKED_ROW: Square.OTHER}
    rows = []
    for row in sorted({row for column in columns.values() for row in column}):
        label = _row_label(row, index)
        counts = [
            filters.add_list(f"depth-{row}-{name}", f"Depth {name} JavaScript: {label}", column[row])
            for name, column in columns.items()
        ]
        rows.append(DepthRow(label, colours.get(row, Square.FINE), counts))
    headings = [f"{name.title()} JavaScript" for name in columns]
    return DepthChart(headings, rows, max(count.number for row in rows for count in row.counts))


def _pages_per_square(largest_section: int) -> int:
    """The first of 1, 2, 5, 10, 20, 50 and so on at which the largest section fits."""
    power_of_ten = 1
    while True:
        for factor in (1, 2, 5):
            scale = factor * power_of_ten
            if largest_section <= scale * _MOST_SQUARES_IN_A_SECTION:
                return scale
        power_of_ten *= 10


def _squares_by_node(filters: PageFilters) -> dict[int, Square]:
    """Without the pages that are `OTHER`."""
    not_found = set(filters.nodes(Filter.FOUND, "no"))
    not_read = set(filters.nodes(Filter.READ, "no"))
    fine = set(filters.nodes(Filter.FOUND, "yes")).intersection(filters.nodes(Filter.READ, "yes"))
    return (
        dict.fromkeys(fine, Square.FINE)
        | dict.fromkeys(not_found, Square.NOT_FOUND)
        | dict.fromkeys(not_read, Square.NOT_READ)
        | dict.fromkeys(not_found & not_read, Square.NEITHER)
    )


def _nodes_by_row(row_of: Callable[[int, CrawlIndex], int], index: CrawlIndex) -> defaultdict[int, list[int]]:
    nodes_by_row = defaultdict(list)
    for node in real_pages(index):
        nodes_by_row[row_of(node, index)].append(node)
    return nodes_by_row


def _row_without_scripts(node: int, index: CrawlIndex) -> int:
    # Served links can lead to a hash route, but it does not show without scripts.
    if index.reach.class_of(node) is ReachClass.STATIC:
        return _row(index.reach.without_scripts.depth(node))
    return _NOT_FOUND_ROW if index.reach.is_hidden(node) else _UNLINKED_ROW


def _row_with_scripts(node: int, index: CrawlIndex) -> int:
    return _row(index.reach.by_links.depth(node))


def _row(depth: int | None) -> int:
    return _UNLINKED_ROW if depth is None else min(depth, _DEEPEST_ROW)


def _row_label(row: int, index: CrawlIndex) -> str:
    if row == 0:
        starts = {index.short_url(index.graph.urls[node]) for node in index.entry_points.nodes}
        return "Home page" if starts == {HOME_PATH} else "Start of the crawl"
    return _ROW_LABELS.get(row) or counted(row, "click")
