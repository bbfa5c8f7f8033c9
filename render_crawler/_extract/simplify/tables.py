"""Tells tables of data from tables that lay out a page, and from those whose cells Markdown cannot hold."""

from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute
from render_crawler._extract.running_text import running_text
from render_crawler._extract.simplify.code import is_code_block
from render_crawler._extract.simplify.code_lines import is_column_of_line_numbers
from render_crawler._extract.simplify.visible import Visible

TABLE_ROLES = ("table", "grid", "treegrid")
_CELL_ROLES = ("cell", "gridcell", "columnheader", "rowheader")
_NEEDS_LINES = ("h1", "h2", "h3", "blockquote")
_LONGEST_CELL = 2_000
_WIDEST_SPAN = 50


class Table(NamedTuple):
    rows: list[list[LexborNode]]
    # Its caption, and whatever else it holds outside cells.
    other_nodes: list[LexborNode]
    # True if it can be a Markdown table.
    is_grid: bool
    has_header: bool
    # For a table that is no grid: the words of its header row, which then label each cell.
    column_labels: list[str]


def read_table(table: LexborNode, visible: Visible) -> Table:
    rows: list[list[LexborNode]] = []
    other_nodes: list[LexborNode] = []
    for node in _parts(table, visible, "tr", ("row",)):
        if not _is(node, "tr", ("row",)):
            other_nodes.append(node)
        elif cells := [cell for cell in _parts(node, visible, "td th", _CELL_ROLES) if not cell.is_empty_text_node]:
            rows.append(cells)
    # A footer may be written before the body.
    rows.sort(key=lambda row: _section_of(row) == "tfoot")
    # Without its empty rows, a cell that spans rows would reach too far.
    if table.css_first("[rowspan]") is None:
        rows = [row for row in rows if not _is_a_spacer(row)]
    if not any(_needs_lines(cell, visible) for row in rows for cell in row):
        # Some grids have a table for their header, and one for their rows.
        has_headers = bool(rows) and all(cell.tag == "th" for cell in rows[0])
        has_columns = has_headers or (len(rows) > 1 and max(map(len, rows)) > 1)
        is_grid = has_columns and attribute(table, "role") not in ("presentation", "none")
        return Table(rows, other_nodes, is_grid, is_grid and _is_a_header_row(rows[0]), [])
    if len(rows) > 1 and len(rows[0]) > 1 and _is_a_header_row(rows[0]):
        labels = list(map(running_text, rows[0]))
        return Table(rows[1:], other_nodes, is_grid=False, has_header=False, column_labels=labels)
    rows = [row[1:] if len(row) == 2 and is_column_of_line_numbers(row[0]) else row for row in rows]
    return Table(rows, other_nodes, is_grid=False, has_header=False, column_labels=[])


def spans_of(cell: LexborNode) -> str:
    """As attributes."""
    spans = {name: attribute(cell, name).strip() for name in ("colspan", "rowspan")}
    counts = {name: int(span) for name, span in spans.items() if span.isdecimal() and len(span) < 6}
    counts["colspan"] = min(counts.get("colspan", 1), _WIDEST_SPAN)
    return "".join(f" {name}={count}" for name, count in counts.items() if count > 1)


def _parts(parent: LexborNode, visible: Visible, tags: str, roles: tuple[str, ...]) -> Iterator[LexborNode]:
    """The rows or the cells, through any wrappers, and each node that is neither one nor holds one."""
    selector = ", ".join([*tags.split(), *(f"[role={role}]" for role in roles)])
    pending = visible.children(parent)[::-1]
    while pending:
        node = pending.pop()
        if node.is_element_node and not _is(node, tags, roles) and node.css_first(selector):
            pending += reversed(visible.children(node))
        else:
            yield node


def _is(node: LexborNode, tags: str, roles: tuple[str, ...]) -> bool:
    return node.tag in tags.split() or attribute(node, "role") in roles


def _section_of(cells: list[LexborNode]) -> str | None:
    row = cells[0].parent
    return row.parent.tag if row is not None and row.parent is not None else None


def _is_a_spacer(cells: list[LexborNode]) -> bool:
    return not any(cell.text(strip=True) or cell.css_first("img, input, textarea, iframe") for cell in cells)


def _is_a_header_row(cells: list[LexborNode]) -> bool:
    if _section_of(cells) == "thead":
        return True
    filled = [cell for cell in cells if cell.text(strip=True)]
    return all(_is(cell, "th", ("columnheader",)) or _is_all_bold(cell) for cell in filled)


def _is_all_bold(cell: LexborNode) -> bool:
    bold = cell.css_first("b, strong") if cell.is_element_node else None
    return bold is not None and bold.text(strip=True) == cell.text(strip=True)


def _needs_lines(cell: LexborNode, visible: Visible) -> bool:
    if len(cell.text()) > _LONGEST_CELL and len(visible.text(cell).split()) > _LONGEST_CELL // 6:
        return True
    for node in visible.descendants(cell):
        if node.tag in _NEEDS_LINES or (node.is_element_node and is_code_block(node, visible)):
            return True
        if node.tag == "table" and (len(node.css("tr")) > 1 or node.css_first("th")):
            return True
    return False
