"""The copy of the build that is crawled, filled with pages and proven, before it becomes the output."""

import os
import shutil
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from render_crawler._extract.prerendered.page_file import PageFile
from render_crawler._http.prerender_marker import SHELL_NAME, write_marker

# A host may send one of these in place of the page.
_COMPRESSED_SUFFIXES = (".gz", ".br", ".zst")
_REPOSITORY = ".git"


class StagedSite:
    """A name is a path in the site, with forward slashes. It holds no symbolic link, so no name leads out of it."""

    def __init__(self, build: Path, root: Path) -> None:
        self.root = root
        self.build_names: set[str] = set()
        # Symbolic links that lead out of the build, round in a circle or nowhere.
        self.left_out: list[str] = []
        self._build = build.resolve()
        self._added: set[str] = set()
        # By the name of each page that has been written.
        self._assets: dict[str, list[str]] = {}
        self._all_assets: set[str] = set()

        self._copy_folder(self._build, "", above=())
        if SHELL_NAME not in self.build_names:
            self.add(SHELL_NAME, self.read_from_build("index.html"))
        write_marker(root, self.build_names, self._added)

    def read_from_build(self, name: str) -> bytes:
        return (self._build / name).read_bytes()

    def shell_for(self, name: str) -> bytes:
        """What a route whose file has this name was served."""
        return self.read_from_build(name) if name in self.build_names else (self.root / SHELL_NAME).read_bytes()

    def add(self, name: str, body: bytes) -> None:
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(body)
        if name not in self.build_names:
            self._added.add(name)

    def write_page(self, name: str, page: PageFile) -> None:
        for asset_name in page.assets.keys() - self._all_assets:
            self.add(asset_name, page.assets[asset_name])
        self._all_assets.update(page.assets)
        self._assets[name] = list(page.assets)
        self.add(name, page.body)
        for compressed in self._compressed_forms(name):
            (self.root / compressed).unlink(missing_ok=True)

    def take_back_page(self, name: str) -> None:
        if self._assets.pop(name, None) is None:
            return
        if name in self.build_names:
            for each in (name, *self._compressed_forms(name)):
                self.add(each, self.read_from_build(each))
            return
        self._remove([name])
        # It goes up until it meets a folder that is not empty.
        with suppress(OSError):
            os.removedirs((self.root / name).parent)

    def finish(self) -> None:
        self._remove(self._all_assets.difference(*self._assets.values()))
        write_marker(self.root, self.build_names, self._added)

    def _compressed_forms(self, name: str) -> list[str]:
        return [name + suffix for suffix in _COMPRESSED_SUFFIXES if name + suffix in self.build_names]

    def _remove(self, names: Iterable[str]) -> None:
        for name in self._added.intersection(names):
            (self.root / name).unlink(missing_ok=True)
            self._added.remove(name)

    def _copy_folder(self, folder: Path, prefix: str, above: tuple[Path, ...]) -> None:
        (self.root / prefix).mkdir()
        for entry in sorted(folder.iterdir()):
            name = prefix + entry.name
            source = Path(os.path.realpath(entry)) if entry.is_symlink() else entry
            if entry.name == _REPOSITORY:
                continue
            if not source.is_relative_to(self._build) or source in (folder, *above) or not os.path.exists(source):
                self.left_out.append(name)
            elif source.is_dir():
                self._copy_folder(source, f"{name}/", (*above, folder))
            elif source.is_file():
                self._copy_file(source, name)

    def _copy_file(self, source: Path, name: str) -> None:
        target = self.root / name
        shutil.copy2(source, target)
        # Some build tools leave their files read-only.
        target.chmod(target.stat().st_mode | stat.S_IWUSR)
        self.build_names.add(name)
