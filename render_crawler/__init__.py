"""Crawl sites that need JavaScript. `__all__` is the whole public API."""

from render_crawler._analysis.comparison import compare
from render_crawler._api.functions import crawl, crawl_sync, read_log
from render_crawler._model.errors import CrawlError
from render_crawler._model.records import End, Facts, Link, Page, Probe, Queued, Skipped, Start

__all__ = [
    "CrawlError",
    "End",
    "Facts",
    "Link",
    "Page",
    "Probe",
    "Queued",
    "Skipped",
    "Start",
    "compare",
    "crawl",
    "crawl_sync",
    "read_log",
]
