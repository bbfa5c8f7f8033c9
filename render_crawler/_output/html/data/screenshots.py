"""The screenshots of --save that fit into a report which can still be sent by mail."""

from collections.abc import Iterator
from pathlib import Path, PurePath

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.page_text import needs_scripts_to_read
from render_crawler._model.enums import SaveKind

MOST_MEGABYTES_EACH = 2
MOST_MEGABYTES_IN_ALL = 10
_MEGABYTE = 1_000_000
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def embedded_screenshots(index: CrawlIndex) -> Iterator[tuple[int, bytes]]:
    """With their nodes. Start pages come first, and then those that cannot be found or read without JavaScript."""
    names = {node: name for node, page in index.ok_pages.items() if (name := page.files.get(SaveKind.SCREENSHOT))}

    def importance(node: int) -> tuple[bool, bool, int]:
        depth = index.reach.by_any_means.depth(node)
        is_troubled = index.reach.is_hidden(node) or needs_scripts_to_read(index.ok_pages[node], index)
        return depth != 0, not is_troubled, len(index.graph) if depth is None else depth

    room = MOST_MEGABYTES_IN_ALL * _MEGABYTE
    for node in sorted(names, key=importance):
        if png := _read_png(index.log.parent, names[node], min(room, MOST_MEGABYTES_EACH * _MEGABYTE)):
            room -= len(png)
            yield node, png


def _read_png(folder: Path, name: str, most_bytes: int) -> bytes | None:
    """A log may come from somebody else, and must not put other files of this machine into a report."""
    if PurePath(name).anchor or ".." in PurePath(name).parts:
        return None
    path = folder / name
    try:
        if not path.is_file() or path.stat().st_size > most_bytes:
            return None
        content = path.read_bytes()
    except (OSError, ValueError):
        return None
    return content if content.startswith(_PNG_SIGNATURE) else None
