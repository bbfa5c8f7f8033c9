"""Finds the build folder that was crawled. A log does not name it, but holds the ETag of its index.html."""

import os
from pathlib import Path

from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index

# Such as "dist" and "web/dist". To look deeper would take long in a large project.
_INDEX_FILE_PATTERNS = ("index.html", "*/index.html", "*/*/index.html")


@once_per_index
def build_folder(index: CrawlIndex) -> Path | None:
    """Relative to the working directory. None if it is not nearby, or has been built again since."""
    etag = _etag_of_start_page(index)
    if not etag:
        return None
    for pattern in _INDEX_FILE_PATTERNS:
        for file in sorted(Path().glob(pattern)):
            if _etag_of(file) == etag:
                return file.parent
    return None


def _etag_of_start_page(index: CrawlIndex) -> str | None:
    node = index.graph.nodes[index.start_url]
    sources = index.whole_record(node).sources if node in index.pages else None
    return sources.document.etag if sources else None


def _etag_of(file: Path) -> str | None:
    """The one that aiohttp gives a file that it serves."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    return f'"{status.st_mtime_ns:x}-{status.st_size:x}"'
