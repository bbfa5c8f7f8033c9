"""Pages whose scripts change their JSON-LD."""

import json
from collections.abc import Iterator
from typing import Any

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.causes import why_scripts_change
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import fact_recorded, scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import clipped, describe_changes_by_javascript
from render_crawler._extract.volatile_text import stable_text
from render_crawler._model.records import Facts

_LONGEST_TYPE = 50


def find(index: CrawlIndex) -> Iterator[Finding]:
    for node in index.structured_data_differs & real_pages(index).keys():
        page = index.whole_record(node)
        if not page.served or not page.live or page.audit.structured_data_left_out:
            continue
        served = _by_content(page.served)
        live = _by_content(page.live)
        added = [_type_of(item) for key, item in live.items() if key not in served]
        removed = [_type_of(item) for key, item in served.items() if key not in live]
        changes = {
            "adds": [name for name in added if name not in removed],
            "changes": [name for name in added if name in removed],
            "removes": [name for name in removed if name not in added],
        }
        if detail := describe_changes_by_javascript(changes):
            yield Finding(CHECK.kind, page.url, detail, cause=why_scripts_change(node, index) or detail)


def _by_content(facts: Facts) -> dict[str, dict[str, Any]]:
    """The order of objects and of keys, and the moment of rendering, make no difference."""
    return {stable_text(json.dumps(item, sort_keys=True, ensure_ascii=False)): item for item in facts.structured_data}


def _type_of(item: dict[str, Any]) -> str:
    written = item.get("@type") or ("@graph" if "@graph" in item else "an object without @type")
    names = written if isinstance(written, list) else [written]
    return clipped("/".join(map(str, names)), _LONGEST_TYPE)


CHECK = Check(
    kind="structured_data_changed",
    severity=Severity.MEDIUM,
    rank=720,
    label="Structured data changed by JavaScript",
    why="Google reads JSON-LD that JavaScript writes, but bots that run none get other data or none.",
    mend="Serve the final JSON-LD.",
    find=find,
    needs=[scripts_ran, fact_recorded("structured_data")],
)
