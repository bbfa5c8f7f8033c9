"""Tells which results of --extract and --eval have changed between two crawls."""

from collections import defaultdict

import msgspec

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._model.records import Page


class DataComparison:
    def __init__(self, old: CrawlIndex, new: CrawlIndex) -> None:
        self._old = old
        self._new = new
        old_definitions = _definitions(old)
        # Another selector or function gives another result though the page is the same.
        self._names = [name for name, definition in _definitions(new).items() if old_definitions[name] == definition]

    def changed_fields(self, old_page: Page, new_page: Page) -> list[str]:
        is_same_side = (old_page.live is None) == (new_page.live is None)
        if not self._names or not is_same_side:
            return []
        before = _data_of(old_page, self._old)
        after = _data_of(new_page, self._new)
        # A function that failed has no result to compare.
        names = [name for name in self._names if name in before and name in after]
        return [f"data.{name}" for name in names if not self._is_same(before[name], after[name])]

    def _is_same(self, before: object, after: object) -> bool:
        old_text = _as_text(before)
        new_text = _as_text(after)
        # Addresses are absolute, and so differ between staging and production.
        return new_text in (old_text, old_text.replace(self._old.origin, self._new.origin))


def _definitions(index: CrawlIndex) -> defaultdict[str, list[object]]:
    """By name: its selector, or the digest of its function."""
    definitions: defaultdict[str, list[object]] = defaultdict(list)
    for field in index.options.get("extract") or ():
        name, _, selector = field.partition("=")
        definitions[name].append(selector)
    functions = index.options.get("eval_digests")
    if isinstance(functions, dict):
        for name, digest in functions.items():
            definitions[name].append(digest)
    return definitions


def _data_of(page: Page, index: CrawlIndex) -> dict[str, object]:
    return index.whole_record(index.graph.nodes[page.url]).data


def _as_text(value: object) -> str:
    return msgspec.json.encode(value, order="sorted").decode()
