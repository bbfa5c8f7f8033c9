"""Writes rows as text, CSV or JSONL, a line at a time."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from msgspec import Struct

from render_crawler._output.escaping import as_csv_cell, as_json, one_line

# Without this mark, Excel reads UTF-8 as the system's legacy encoding.
_BYTE_ORDER_MARK = "\ufeff"


class Row(Struct, gc=False):
    # By column.
    cells: Mapping[str, object]
    # What stands for the row in JSONL.
    json_value: object


@dataclass(frozen=True)
class Table:
    """`rows` may be a generator, so a table is written only once."""

    rows: Iterable[Row]
    text_columns: Sequence[str]
    csv_columns: Sequence[str]

    def as_text(self) -> Iterator[str]:
        for row in self.rows:
            cells = [one_line(_cell_text(row.cells[column])) for column in self.text_columns]
            yield "\t".join(cells) + "\n"

    def as_jsonl(self) -> Iterator[str]:
        for row in self.rows:
            yield as_json(row.json_value) + "\n"

    def as_csv(self) -> Iterator[str]:
        buffer = io.StringIO()
        writer = csv.writer(buffer)

        def csv_line(cells: Sequence[str]) -> str:
            buffer.seek(0)
            buffer.truncate()
            writer.writerow(cells)
            return buffer.getvalue()

        yield _BYTE_ORDER_MARK
        yield csv_line([as_csv_cell(column) for column in self.csv_columns])
        for row in self.rows:
            yield csv_line([_csv_cell(row.cells[column]) for column in self.csv_columns])


def _csv_cell(value: object) -> str:
    """A number is no formula, even if it begins with a minus sign."""
    text = _cell_text(value)
    return text if isinstance(value, int | float) else as_csv_cell(text)


def _cell_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list):
        return " ".join(value)
    return str(value)
