"""What the sitemaps that a crawl read say about its URLs."""

from collections.abc import Mapping

from render_crawler._model.enums import Via
from render_crawler._model.records import Listed, Queued, Record


class SitemapEntries:
    def __init__(self, nodes: Mapping[str, int]) -> None:
        """`nodes` are the graph's, which must have been given each record first."""
        self._nodes = nodes
        self.listed: set[int] = set()
        self.lastmod: dict[int, str] = {}
        self.has_hreflang = False

    def apply(self, record: Record) -> None:
        if isinstance(record, Queued) and (record.via == Via.SITEMAP or record.lastmod):
            self._add(record.url, record.lastmod)
        elif isinstance(record, Listed):
            self.has_hreflang |= record.has_hreflang
            for url in record.pages.keys() & self._nodes.keys():
                self._add(url, record.pages[url])

    def _add(self, url: str, lastmod: str | None) -> None:
        node = self._nodes[url]
        self.listed.add(node)
        if lastmod:
            self.lastmod[node] = lastmod
