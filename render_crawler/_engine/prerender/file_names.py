"""Which file of the site stands for which route."""

import os
import re
import unicodedata
from collections.abc import Collection, Container
from pathlib import PurePosixPath
from urllib.parse import unquote

from render_crawler._http.folder import file_names_for
from render_crawler._http.prerender_marker import SHELL_NAME
from render_crawler._model.prerendering import Layout
from render_crawler._urls.parts import path_of

NOT_FOUND_NAME = "404.html"
_PAGE_SUFFIXES = (".html", ".htm")
_LONGEST_PART_BYTES = 255
_LONGEST_NAME_BYTES = 900
# A part that is empty or hidden, `..` included, or that holds a separator, a control character or what is no UTF-8.
_BAD_PART = re.compile(r"^(\.|$)|[/\\\x00-\x1f\ufffd]")
_BAD_PART_ON_WINDOWS = re.compile(r'[<>:"|?*]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)


class FileNames:
    def __init__(self, base_path: str, layout: Layout, build_names: Collection[str]) -> None:
        """`base_path` is as it is in a URL."""
        self._base_depth = base_path.count("/")
        self._layout = layout
        self._build_names = build_names
        # Both by `_on_any_disk`: whose each file is, and whose file lies in each folder.
        self._files: dict[str, str] = {}
        self._folders: dict[str, str] = {}
        for name in sorted({*build_names, SHELL_NAME, NOT_FOUND_NAME}):
            self._note(name, name)

    def answering(self, url: str, among: Container[str] = ()) -> str | None:
        """The file that a host sends for the URL, of the build's and `among`. None where it sends the shell."""
        names = file_names_for("/".join(self._parts(url)))
        return next((name for name in names if name in self._build_names or name in among), None)

    def new_name(self, url: str) -> str | None:
        """For a route that the build has no file for. None if no file can have such a name."""
        *folders, last = self._parts(url)
        if not last:
            parts = [*folders, "index.html"]
        elif last.endswith(_PAGE_SUFFIXES):
            parts = [*folders, last]
        elif self._layout is Layout.FOLDERS:
            parts = [*folders, last, "index.html"]
        else:
            parts = [*folders, f"{last}.html"]
        name = "/".join(parts)
        return name if all(map(_is_good_part, parts)) and len(name.encode()) <= _LONGEST_NAME_BYTES else None

    def claim(self, name: str, route: str) -> str | None:
        """Takes a new name for the route. If something else is in the way on some disk, returns what that is."""
        key = _on_any_disk(name)
        folders = map(str, PurePosixPath(key).parents)
        in_the_way = [self._files.get(key), self._folders.get(key), *map(self._files.get, folders)]
        if other := next(filter(None, in_the_way), None):
            return other
        self._note(name, route)
        return None

    def _note(self, name: str, owner: str) -> None:
        key = _on_any_disk(name)
        self._files.setdefault(key, owner)
        for folder in PurePosixPath(key).parents:
            self._folders.setdefault(str(folder), owner)

    def _parts(self, url: str) -> list[str]:
        return [unquote(part) for part in path_of(url).split("/")[self._base_depth :]] or [""]


def _is_good_part(part: str) -> bool:
    if os.name == "nt" and _BAD_PART_ON_WINDOWS.search(part):
        return False
    return not _BAD_PART.search(part) and len(part.encode()) <= _LONGEST_PART_BYTES


def _on_any_disk(name: str) -> str:
    """The usual disks of macOS and Windows ignore case, and the first also how an accent is encoded."""
    return unicodedata.normalize("NFC", name).casefold()
