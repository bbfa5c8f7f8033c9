"""Crawl sites that need JavaScript. `__all__` is the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from render_crawler._model.errors import CrawlError
from render_crawler._model.records import End, Facts, Link, Page, Probe, Queued, Skipped, Start

# Imported on first use, since every worker process and every command passes through this file.
_MODULES_OF_FUNCTIONS = {
    "compare": "render_crawler._analysis.comparison",
    "crawl": "render_crawler._api.functions",
    "crawl_sync": "render_crawler._api.functions",
    "read_log": "render_crawler._api.functions",
}

if TYPE_CHECKING:
    from render_crawler._analysis.comparison import compare
    from render_crawler._api.functions import crawl, crawl_sync, read_log
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES_OF_FUNCTIONS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES_OF_FUNCTIONS[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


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
