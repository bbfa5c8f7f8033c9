"""Commands that follow from a log, as a user can paste them."""

import shlex

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._output.build_folder import build_folder
from render_crawler._urls.parts import target_of

_UNKNOWN_FOLDER = "./PATH/TO/BUILD"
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
    # The copy may not lie inside the build.
    parent = "../" if folder == "." else ""
    words = [folder, "-o", parent + _PRERENDERED_FOLDER, *_base_url_words(index)]
    return f"render-crawl prerender {shlex.join(words)}"


def _folder_argument(index: CrawlIndex) -> str:
    folder = build_folder(index)
    if folder is None:
        return _UNKNOWN_FOLDER
    # Without "./", a name with a dot would be taken for a host.
    return "/".join([".", *folder.parts])


def _base_url_words(index: CrawlIndex) -> list[str]:
    base_url = index.options.get("base_url")
    return ["--base-url", str(base_url)] if base_url else []
