"""A log's records as tables. Users rely on the columns: add new ones at the end."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._log.reader import read_records
from render_crawler._model.enums import Outcome
from render_crawler._model.records import Link, Page, Queued, Skipped
from render_crawler._output.export.choices import Format, Listing
from render_crawler._output.export.page_figures import page_figures_table
from render_crawler._output.export.redirects import redirects_table
from render_crawler._output.export.table import Row, Table

# The records that set a URL's state.
_StateRecord = Queued | Skipped | Page


def table_of(log: Path, listing: Listing, file_format: Format) -> Table:
    """For any listing but the findings."""
    if listing is Listing.REDIRECTS:
        return redirects_table(CrawlIndex(log))
    if listing is Listing.PAGES and file_format is Format.CSV:
        return page_figures_table(CrawlIndex(log))
    records = _last_record_of_each_url(log)
    match listing:
        case Listing.PAGES:
            pages = (page for page in _pages_among(records) if page.outcome == Outcome.OK)
            rows = (Row({"url": page.url, "title": page.title}, json_value=page) for page in pages)
            return Table(rows, text_columns=["url", "title"], csv_columns=())
        case Listing.QUEUED:
            return Table(
                (_queued_row(record) for record in records if isinstance(record, Queued)),
                text_columns=["url"],
                csv_columns="url depth parent via".split(),
            )
        case Listing.SKIPPED:
            return Table(
                (_skipped_row(record) for record in records if isinstance(record, Skipped)),
                text_columns="url reason detail".split(),
                csv_columns="url reason detail depth parent".split(),
            )
        case _:
            return Table(
                (_link_row(page, link) for page in _pages_among(records) for link in page.links),
                text_columns="source url text".split(),
                csv_columns="source url text static rendered via rel".split(),
            )


def _queued_row(queued: Queued) -> Row:
    cells = {"url": queued.url, "depth": queued.depth, "parent": queued.parent, "via": queued.via}
    return Row(cells, json_value=queued)


def _skipped_row(skip: Skipped) -> Row:
    cells = {"url": skip.url, "reason": skip.reason, "detail": skip.detail, "depth": skip.depth, "parent": skip.parent}
    return Row(cells, json_value=skip)


def _link_row(page: Page, link: Link) -> Row:
    cells = {
        "source": page.url,
        "url": link.url,
        "text": link.text,
        "static": link.static,
        "rendered": link.rendered,
        "via": link.via,
        "rel": link.rel,
    }
    return Row(cells, json_value=cells)


def _pages_among(records: Iterable[_StateRecord]) -> Iterator[Page]:
    return (record for record in records if isinstance(record, Page))


def _last_record_of_each_url(log: Path) -> Iterator[_StateRecord]:
    """Reads the log twice. This is no generator: the first pass runs at once, so damage shows before any output."""
    last_position = {record.url: position for position, record in enumerate(_state_records(log))}
    second_pass = enumerate(_state_records(log))
    return (record for position, record in second_pass if last_position.get(record.url) == position)


def _state_records(log: Path) -> Iterator[_StateRecord]:
    return (record for record in read_records(log) if isinstance(record, _StateRecord))
