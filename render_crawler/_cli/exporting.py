"""Writes what `export` was asked for, and then tells what the result cannot show."""

import os
from pathlib import Path

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._cli.output import checked_destination, write
from render_crawler._cli.terminal import tell
from render_crawler._log.reader import has_good_page, is_empty_file
from render_crawler._model.errors import InputError
from render_crawler._output.export.changes import Changes
from render_crawler._output.export.choices import Format, Listing
from render_crawler._output.export.findings import findings_table
from render_crawler._output.export.listings import table_of
from render_crawler._output.export.llms.document import LlmsTxt
from render_crawler._output.export.sitemap import Sitemap
from render_crawler._output.sentences import caveats


def export_table(log: Path, what: Listing, baseline: Path | None, file_format: Format, path: Path | None) -> None:
    if baseline and not os.path.exists(baseline):
        raise InputError(
            f"There is no log at {baseline}. Check the name, or make it an empty file if there is no earlier crawl yet."
        )
    if what is Listing.FINDINGS:
        analysis = Analysis(log, None if baseline and is_empty_file(baseline) else baseline)
        table = findings_table(analysis)
        notices = caveats(analysis)
    elif baseline:
        changes = Changes(baseline, log)
        table = changes.table()
        notices = changes.notices()
    else:
        table = table_of(log, what, file_format)
        notices = _notices_on_listing(log, what)
    if file_format is Format.CSV:
        write(table.as_csv(), path)
    elif file_format is Format.JSONL:
        write(table.as_jsonl(), path)
    else:
        write(table.as_text(), path)
    for notice in notices:
        tell(notice)


def _notices_on_listing(log: Path, what: Listing) -> list[str]:
    if what is Listing.PAGES and not has_good_page(log):
        return [f"{log} holds no page that loaded. 'render-crawl status {log}' says what became of its URLs."]
    return []


def export_sitemap(log: Path, path: Path | None) -> None:

    sitemap = Sitemap(CrawlIndex.with_pages(log))
    files = sitemap.files(path)
    # All names are checked before any file is written.
    for file_path in files:
        checked_destination(file_path, "-o", log)
    for file_path, pieces in files.items():
        write(pieces, file_path)
    for notice in sitemap.notices():
        tell(notice)
    if part_count := len(files) - 1:
        tell(f"{path} is an index of {part_count} files beside it; publish them together at the site's root.")


def export_llms_txt(log: Path, path: Path | None) -> None:

    llms_txt = LlmsTxt(log)
    write(llms_txt.lines(), path)
    for notice in llms_txt.notices():
        tell(notice)
