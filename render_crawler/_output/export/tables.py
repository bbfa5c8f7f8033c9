"""A log's pages, queue, skips and links as rows, and rows as text, CSV or JSONL."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from msgspec.structs import asdict

from render_crawler._analysis.crawl_index import shown_facts
from render_crawler._log.reader import read_records
from render_crawler._model.records import Page, Queued, Skipped
from render_crawler._output.escaping import as_cell, as_json, one_line

Row = Mapping[str, object]
UrlRecord = Queued | Skipped | Page

# Without this mark, Excel reads UTF-8 as the system's legacy encoding.
_BYTE_ORDER_MARK = "\ufeff"
_PAGE_COLUMNS = ("url", "title", "status", "depth", "parent", "description", "h1", "canonical", "robots", "words")


@dataclass(frozen=True)
class Table:
    # Each row, with what stands for it in JSONL.
    entries: Iterable[tuple[Row, object]]
    text_columns: tuple[str, ...]
    csv_columns: tuple[str, ...]

    def as_text(self) -> Iterator[str]:
        for row, _ in self.entries:
            yield "\t".join(one_line(_plain(row[column])) for column in self.text_columns) + "\n"

    def as_jsonl(self) -> Iterator[str]:
        return (f"{as_json(whole)}\n" for _, whole in self.entries)

    def as_csv(self) -> Iterator[str]:
        line = io.StringIO()
        writer = csv.writer(line)
        rows = ([as_cell(_plain(row[column])) for column in self.csv_columns] for row, _ in self.entries)
        yield _BYTE_ORDER_MARK
        for cells in chain([self.csv_columns], rows):
            line.seek(0)
            line.truncate()
            writer.writerow(cells)
            yield line.getvalue()


def table_of(log: Path, what: str) -> Table:
    records = _standing_records(log)
    if what == "queued":
        queued = ((asdict(record), record) for record in records if isinstance(record, Queued))
        return Table(queued, ("url",), ("url", "depth", "parent", "via"))
    if what == "skipped":
        skipped = ((asdict(record), record) for record in records if isinstance(record, Skipped))
        return Table(skipped, ("url", "reason", "detail"), ("url", "reason", "detail", "depth", "parent"))
    pages = (record for record in records if isinstance(record, Page))
    if what == "links":
        links = ({"source": page.url, **asdict(link)} for page in pages for link in page.links)
        columns = ("source", "url", "text", "static", "rendered", "via", "rel")
        return Table(((link, link) for link in links), columns[:3], columns)
    good = ((asdict(shown_facts(page)) | asdict(page), page) for page in pages if page.outcome == "ok")
    return Table(good, _PAGE_COLUMNS[:2], _PAGE_COLUMNS)


def _standing_records(log: Path) -> Iterator[UrlRecord]:
    """The last record of each URL. The first of two passes runs at once, so damage shows before any output."""
    last = {record.url: number for number, record in enumerate(read_records(log)) if isinstance(record, UrlRecord)}
    return (
        record
        for number, record in enumerate(read_records(log))
        if isinstance(record, UrlRecord) and last.get(record.url) == number
    )


def _plain(value: object) -> str:
    if isinstance(value, list):
        return " ".join(value)
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
