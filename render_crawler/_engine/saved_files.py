"""Writes the files of --save beside the log."""

import asyncio
import hashlib
import os
import re
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from msgspec.structs import replace

from render_crawler._extract.hashing import digest
from render_crawler._extract.markdown import as_markdown
from render_crawler._extract.saved_html import as_utf8_html
from render_crawler._model.enums import Outcome, SaveKind
from render_crawler._model.errors import CrawlError
from render_crawler._model.loading import Failure, Snapshot
from render_crawler._urls.parts import target_of
from render_crawler._workers.pool import WorkerPool

_SUFFIXES = {
    SaveKind.HTML: ".html",
    SaveKind.MARKDOWN: ".md",
    SaveKind.SCREENSHOT: ".png",
    SaveKind.PDF: ".pdf",
}
_READABLE_NAME_LENGTH = 60


class SavedFiles:
    def __init__(self, kinds: tuple[SaveKind, ...], folder: Path, workers: WorkerPool) -> None:
        self._kinds = kinds
        self._workers = workers
        self._folder = folder

    async def save(self, url: str, snapshot: Snapshot, outcome: Outcome) -> tuple[Snapshot, dict[str, str]]:
        """Gives the snapshot, whose `detail` tells of a missing file, and each kind's path from the log's folder.

        The files are whole before the log names them.
        """
        if not self._kinds or outcome is not Outcome.OK:
            return snapshot, {}
        markdown = None
        if SaveKind.MARKDOWN in self._kinds and not snapshot.reused:
            converted = await self._workers.run(partial(as_markdown, snapshot.source, snapshot.final_url or url))
            if isinstance(converted, Failure):
                details = (snapshot.detail, f"no Markdown was saved: {converted.detail}")
                snapshot = replace(snapshot, detail="; ".join(filter(None, details)))
            else:
                markdown = converted.encode()
        return snapshot, await asyncio.to_thread(self._save, url, snapshot, markdown)

    def _save(self, url: str, snapshot: Snapshot, markdown: bytes | None) -> dict[str, str]:
        paths: dict[str, str] = {}
        for kind in self._kinds:
            content = _content(kind, snapshot, markdown)
            if content is not None:
                name = _file_stem(url, content) + _SUFFIXES[kind]
                self._write(self._folder / name, content)
                paths[kind] = f"{self._folder.name}/{name}"
        return paths

    def _write(self, file: Path, content: bytes) -> None:
        draft = file.with_suffix(".part")
        try:
            if not file.exists():
                self._folder.mkdir(exist_ok=True)
                draft.write_bytes(content)
                os.replace(draft, file)
        except OSError as error:
            raise CrawlError(
                f"Cannot write {file}: {error.strerror}. Mend that, then run the same command to continue."
            ) from None


def _content(kind: SaveKind, snapshot: Snapshot, markdown: bytes | None) -> bytes | None:
    if snapshot.reused:
        return snapshot.reused.files[kind]
    if kind is SaveKind.HTML:
        return as_utf8_html(snapshot.source)
    if kind is SaveKind.MARKDOWN:
        return markdown
    return snapshot.pictures.get(kind)


def _file_stem(url: str, content: bytes) -> str:
    """Readable, safe on every system, and distinct where case is ignored.

    The content's digest is part of it, so a new crawl never overwrites a file that an older log names.
    """
    words = re.sub(r"[^a-z0-9]+", "-", unquote(target_of(url)).lower())
    readable = words[:_READABLE_NAME_LENGTH].strip("-") or "index"
    content_digest = hashlib.sha256(content).hexdigest()
    return f"{readable}-{digest(url + content_digest)}"
