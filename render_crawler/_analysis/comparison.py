"""The public `compare`."""

import os
from pathlib import Path

from render_crawler._analysis.results import Comparison


def compare(log: str | os.PathLike[str], *, baseline: str | os.PathLike[str] | None = None) -> Comparison:
    """What a crawl's log says is lost without JavaScript, the links to fix first, and every finding.

    With `baseline`, an older log, only the findings that it lacks are listed.
    Raises CrawlError if a log is missing, damaged or without pages.
    """
    # Imported late, since every run of the command imports this module.
    from render_crawler._analysis.analysis import Analysis

    baseline_path = None if baseline is None else Path(baseline)
    return Analysis(Path(log), baseline_path).comparison()
