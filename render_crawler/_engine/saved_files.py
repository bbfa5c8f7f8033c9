"""Writes the files of --save beside the log."""

import hashlib
import os

from render_crawler._engine.file_names import file_stem
from render_crawler._engine.state import Run
from render_crawler._extract.saved_text import as_markdown, as_utf8_html
from render_crawler._model.errors import CrawlError
from render_crawler._model.loading import Snapshot

_SUFFIXES = {"html": ".html", "markdown": ".md", "screenshot": ".png", "pdf": ".pdf"}


class Files:
    def __init__(self, run: Run) -> None:
        self._kinds = run.options.save
        self._folder = run.settings.files_folder

    def save(self, url: str, snapshot: Snapshot) -> dict[str, str]:
        """Kind to path, relative to the log's folder. The files are whole before the log names them."""
        contents = dict(snapshot.pictures)
        if "html" in self._kinds:
            contents["html"] = as_utf8_html(snapshot.source)
        if "markdown" in self._kinds:
            contents["markdown"] = as_markdown(snapshot.source, snapshot.final_url or url).encode()
        return {kind: self._write(url, _SUFFIXES[kind], contents[kind]) for kind in self._kinds if kind in contents}

    def _write(self, url: str, suffix: str, content: bytes) -> str:
        file = self._folder / (file_stem(url, hashlib.sha256(content).hexdigest()) + suffix)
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
        return f"{self._folder.name}/{file.name}"
