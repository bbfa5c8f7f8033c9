"""Commands that follow from a log, as a user can paste them. A log does not name its build folder."""

import shlex

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._urls.parts import target_of


def inspect_command(url: str, index: CrawlIndex) -> str:
    if not index.runs.from_folder:
        return f"render-crawl inspect {shlex.quote(url)}"
    words = ["FOLDER", target_of(url)]
    if index.options.get("spa"):
        words.append("--spa")
    return f"render-crawl inspect {shlex.join([*words, *_base_url_words(index)])}"


def prerender_command(index: CrawlIndex) -> str:
    """Empty unless the log is of a build folder."""
    words = ["FOLDER", "-o", "OUT", *_base_url_words(index)]
    return f"render-crawl prerender {shlex.join(words)}" if index.runs.from_folder else ""


def _base_url_words(index: CrawlIndex) -> list[str]:
    base_url = index.options.get("base_url")
    return ["--base-url", str(base_url)] if base_url else []
