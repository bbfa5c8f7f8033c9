"""Chooses the report that a log calls for."""

from pathlib import Path
from typing import NamedTuple

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.bots.shut_out import find_shut_out
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._log.reader import has_good_page
from render_crawler._output.bots.visibility_warning import visibility_warning_lines
from render_crawler._output.bots.wording import describe_shut_out
from render_crawler._output.html.document import report_html, shut_out_html
from render_crawler._output.sentences import caveats, verdict


class Report(NamedTuple):
    html: str
    # What the terminal says about it.
    lines: list[str]


def make_report(log: Path, baseline: Path | None) -> Report:
    """Raises InputError for a log without a good page, unless that is because its bot is shut out."""
    if not has_good_page(log):
        index = CrawlIndex.with_start_url(log)
        if shut_out := find_shut_out(index):
            lines = [describe_shut_out(shut_out, index)]
            if baseline:
                lines.append(f"There is no page to compare with {baseline}.")
            return Report(shut_out_html(shut_out, index), lines)
    analysis = Analysis(log, baseline, compares_bots=True)
    warning = visibility_warning_lines(analysis.index, analysis.bot_results)
    return Report(report_html(analysis), [*warning, verdict(analysis), *caveats(analysis)])
