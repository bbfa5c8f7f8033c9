"""The hidden file by which a folder that `render-crawl prerender` wrote is known."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

MARKER_NAME = ".render-crawl-prerender"
# The build's untouched index.html, for the routes that have no file.
SHELL_NAME = "200.html"


class Marker(NamedTuple):
    """The folder's files, by their path in it."""

    # Those that the build has too.
    from_build: frozenset[str]
    added: frozenset[str]


def read_marker(folder: Path) -> Marker | None:
    """None if the folder has none, or a damaged one."""
    try:
        lists = json.loads((folder / MARKER_NAME).read_bytes())
        return Marker(frozenset(lists["from_build"]), frozenset(lists["added"]))
    except (OSError, ValueError, LookupError, TypeError):
        return None


def write_marker(folder: Path, from_build: Iterable[str], added: Iterable[str]) -> None:
    lists = {"from_build": sorted(from_build), "added": sorted(added)}
    (folder / MARKER_NAME).write_bytes(json.dumps(lists, indent=1).encode() + b"\n")
