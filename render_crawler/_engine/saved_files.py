"""Writes the files of --save beside the log."""

import asyncio
import hashlib
import os
import re
from pathlib import Path
from urllib.parse import unquote

from render_crawler._extract.hashing import digest
from render_crawler._extract.saved_html import as_utf8_html
from render_crawler._model.enums import SaveKind
from render_crawler._model.errors import ResumableError
from render_crawler._model.loading import Snapshot
from render_crawler._urls.parts import target_of

_SUFFIXES = {
    SaveKind.HTML: ".html",
    SaveKind.MARKDOWN: ".md",
    SaveKind.SCREENSHOT: ".png",
    SaveKind.PDF: ".pdf",
}
_READABLE_NAME_LENGTH = 60


class SavedFiles:
    def __init__(self, kinds: tuple[SaveKind, ...], folder: Path | None) -> None:
        # The archive has no file for each page.
        self._kinds = tuple(kind for kind in kinds if kind is not SaveKind.WARC)
        self._folder = folder

    async def save(self, url: str, snapshot: Snapshot) -> dict[str, str]:
        """Gives each kind's path from the log's folder. The files are whole before the log names them."""
        if not self._kinds or self._folder is None:
            return {}
        return await asyncio.to_thread(self._save, url, snapshot, self._folder)

    def _save(self, url: str, snapshot: Snapshot, folder: Path) -> dict[str, str]:
        paths: dict[str, str] = {}
        for kind in self._kinds:
            content = _content(kind, snapshot)
            if content is not None:
                name = _file_stem(url, content) + _SUFFIXES[kind]
                self._write(folder / name, content)
                paths[kind] = f"{folder.name}/{name}"
        return paths

    def _write(self, file: Path, content: bytes) -> None:
        draft = file.with_suffix(".part")
        try:
            if not file.exists():
                file.parent.mkdir(exist_ok=True)
                draft.write_bytes(content)
                os.replace(draft, file)
        except OSError as error:
            raise ResumableError(f"Cannot write {file}: {error.strerror}. Mend that.") from None


def _content(kind: SaveKind, snapshot: Snapshot) -> bytes | None:
    text = snapshot.content.get(kind)
    if text is None:
        return snapshot.pictures.get(kind)
    return as_utf8_html(text) if kind is SaveKind.HTML else text.encode()


def _file_stem(url: str, content: bytes) -> str:
    """Readable, safe on every system, and distinct where case is ignored.

    The content's digest is part of it, so a new crawl never overwrites a file that an older log names.
    """
    words = re.sub(r"[^a-z0-9]+", "-", unquote(target_of(url)).lower())
    readable = words[:_READABLE_NAME_LENGTH].strip("-") or "index"
    content_digest = hashlib.sha256(content).hexdigest()
    return f"{readable}-{digest(url + content_digest)}"
