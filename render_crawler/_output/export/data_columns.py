"""The results of --extract and --eval as columns of the pages' CSV."""

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._output.escaping import as_json

_BETWEEN_MATCHES = " | "


class DataColumns:
    """The options name the columns, so a result that every page lacks still has one."""

    def __init__(self, index: CrawlIndex) -> None:
        self._index = index
        self._field_names = [field.partition("=")[0] for field in index.options.get("extract") or ()]
        functions = index.options.get("eval_digests")
        function_names = list(functions) if isinstance(functions, dict) else []
        self._names = {f"data.{name}": name for name in [*self._field_names, *function_names]}

    @property
    def headings(self) -> list[str]:
        return list(self._names)

    def cells(self, node: int) -> dict[str, object]:
        if not self._names:
            return {}
        data = self._index.whole_record(node).data
        return {
            heading: self._cell(name, data[name]) if name in data else None for heading, name in self._names.items()
        }

    def _cell(self, name: str, value: object) -> object:
        if name in self._field_names and isinstance(value, list):
            return _BETWEEN_MATCHES.join(map(str, value))
        # As text, a negative number would get the apostrophe of a formula, and be JSON no more.
        return value if isinstance(value, int | float) else as_json(value)
