"""The `inspect` command for a page of a log, as a user can paste it."""

import shlex

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._urls.parts import target_of


def inspect_command(url: str, index: CrawlIndex) -> str:
    """A log does not name its build folder, whose server is gone."""
    if not index.runs.from_folder:
        return f"render-crawl inspect {shlex.quote(url)}"
    words = ["FOLDER", target_of(url)]
    if index.options.get("spa"):
        words.append("--spa")
    if base_url := index.options.get("base_url"):
        words += ["--base-url", str(base_url)]
    return f"render-crawl inspect {shlex.join(words)}"
