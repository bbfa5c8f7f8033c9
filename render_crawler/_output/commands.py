"""Commands that follow from a log, as a user can paste them."""

import posixpath
import shlex
from pathlib import Path

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._urls.parts import target_of

_PRERENDERED_FOLDER = "prerendered"


def inspect_command(url: str, index: CrawlIndex) -> str:
    if not index.runs.from_folder:
        return f"render-crawl inspect {shlex.quote(url)}"
    words = [_folder_argument(index), target_of(url)]
    if index.options.get("spa"):
        words.append("--spa")
    return f"render-crawl inspect {shlex.join([*words, *_base_url_words(index)])}"


def prerender_command(index: CrawlIndex) -> str:
    """Empty unless the log is of a build folder."""
    if not index.runs.from_folder:
        return ""
    folder = _folder_argument(index)
    # Beside the build, since the copy may not lie inside it.
    out = posixpath.normpath(f"{folder}/../{_PRERENDERED_FOLDER}")
    words = [folder, "-o", out, *_base_url_words(index)]
    return f"render-crawl prerender {shlex.join(words)}"


def _folder_argument(index: CrawlIndex) -> str:
    folder = index.runs.folder
    # Without "./", a name with a dot would be taken for a host.
    return folder if Path(folder).anchor or folder in (".", "..") or folder.startswith("../") else f"./{folder}"


def _base_url_words(index: CrawlIndex) -> list[str]:
    base_url = index.options.get("base_url")
    return ["--base-url", str(base_url)] if base_url else []
