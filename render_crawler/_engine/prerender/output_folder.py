"""Lets the output appear whole or not at all: it is made beside its place, and then takes that place."""

import filecmp
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from render_crawler._http.prerender_marker import MARKER_NAME, read_marker
from render_crawler._model.errors import InputError
from render_crawler._model.file_errors import file_error


class OutputFolder:
    def __init__(self, named: Path, build: Path) -> None:
        """Raises InputError unless the folder is ours to replace."""
        self._named = named
        # It may be a symbolic link, which is to stay one.
        self._path = Path(os.path.realpath(named.expanduser()))
        self._check_place(build)
        self._check_owner()

    @contextmanager
    def work_folder(self) -> Iterator[Path]:
        """On the same disk, since only there a folder can be renamed into place."""
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            folder = tempfile.TemporaryDirectory(prefix=".prerender-", dir=self._path.parent)
        except OSError as error:
            raise file_error(f"Cannot write beside {self._named}", error, "Give -o another place.") from None
        with folder as name:
            yield Path(name)

    def replace_with(self, site: Path) -> list[str]:
        """`site` is in the work folder. Returns the names of what others had put into the output, which stays."""
        self._check_owner()
        if not self._path.exists():
            site.rename(self._path)
            return []
        kept = list(self._entries_of_others())
        for name in kept:
            self._carry_over(name, site)
        shutil.copymode(self._path, site)
        earlier = site.with_name("earlier")
        self._path.rename(earlier)
        try:
            site.rename(self._path)
        except OSError:
            earlier.rename(self._path)
            raise
        return kept

    def _check_place(self, build: Path) -> None:
        if read_marker(build):
            raise InputError(f"{build} has been prerendered already. Name the folder that your build writes.")
        if _holds(build, self._path) or _holds(self._path, build):
            raise InputError(
                f"{self._named} and {build} overlap, and the build is never changed. Give -o a new folder."
            )
        if os.path.ismount(self._path) or _holds(self._path, Path.cwd()):
            raise InputError(
                f"{self._named} cannot be replaced as a whole, since it is a mounted volume or holds the current "
                "folder. Give -o a new folder inside it."
            )

    def _check_owner(self) -> None:
        if not self._path.exists():
            return
        if not self._path.is_dir():
            raise InputError(f"{self._named} is a file. Give -o a new or empty folder.")
        if any(self._path.iterdir()) and not read_marker(self._path):
            raise InputError(
                f"{self._named} holds files that prerender did not write, so it was left alone. "
                "Give -o a new or empty folder."
            )

    def _entries_of_others(self) -> Iterator[str]:
        marker = read_marker(self._path)
        own = {MARKER_NAME, *marker.from_build, *marker.added} if marker else set()
        own |= {str(folder) for name in own for folder in PurePosixPath(name).parents}
        for folder, folder_names, file_names in os.walk(self._path):
            for entry in sorted(folder_names + file_names):
                name = Path(folder, entry).relative_to(self._path).as_posix()
                if name not in own:
                    yield name

    def _carry_over(self, name: str, site: Path) -> None:
        source = self._path / name
        target = site / name
        if source.is_dir() and not source.is_symlink():
            target.mkdir(parents=True, exist_ok=True)
        elif not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source, target, follow_symlinks=False)
        elif not filecmp.cmp(source, target, shallow=False):
            raise InputError(
                f"{self._named / name} is not from prerender, which has a file of that name too. Nothing was changed. "
                "Move it into the build, or remove it."
            )


def _holds(outer: Path, inner: Path) -> bool:
    """Also true for the same folder, however its name is spelled. `inner` need not exist."""
    inner = Path(os.path.realpath(inner))
    return outer.exists() and any(each.exists() and each.samefile(outer) for each in (inner, *inner.parents))
