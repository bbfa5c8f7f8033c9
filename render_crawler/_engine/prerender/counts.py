"""Which pages cannot be found or read without JavaScript, in the build and in the new folder."""

from collections.abc import Collection, Iterable

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.page_text import has_no_text, is_text_served
from render_crawler._analysis.reach import ReachClass
from render_crawler._engine.prerender.plan import Plan
from render_crawler._engine.prerender.proof import Proven
from render_crawler._urls.parts import is_hash_route


class Counts:
    """Its sets hold URLs."""

    def __init__(self, index: CrawlIndex, plan: Plan, proofs: Iterable[Proven], failed: Collection[str]) -> None:
        self._index = index
        self._served_links: dict[str, list[str]] = {}
        readable: set[str] = set()
        for proven in proofs:
            self._served_links |= proven.served_links
            readable |= proven.readable

        missing = set(plan.not_found)
        pages = {node: page for node, page in index.ok_pages.items() if page.url not in missing}
        hidden = {page.url for node, page in pages.items() if index.reach.is_hidden(node)}
        unreadable = {page.url for page in pages.values() if not is_text_served(page, index)}
        linked = {page.url for node, page in pages.items() if index.reach.class_of(node) is not ReachClass.UNLINKED}
        self.all_pages = {page.url for page in pages.values()}
        # These gave no page at all.
        unreadable |= plan.failed.keys() - self.all_pages
        self.all_pages.update(plan.failed)
        # These keep the shell, so they lack their text, however short that is.
        left_as_shell = [page for page in pages.values() if page.url in failed]
        unreadable |= {page.url for page in left_as_shell if page.audit.words_added or has_no_text(page)}
        self.needed_scripts = hidden | unreadable
        # A link that only the shell's <noscript> had is gone, and no script brings it back.
        self.hidden_now = ((hidden | readable) & linked) - self._found_without_scripts()
        self.unreadable_now = unreadable - readable.difference(failed)

    def _found_without_scripts(self) -> set[str]:
        graph = self._index.graph
        pending = [graph.urls[seed] for seed in graph.seeds]
        found = set(pending)
        while pending:
            for url in self._links_from(pending.pop()):
                if url not in found:
                    found.add(url)
                    pending.append(url)
        return {url for url in found if not is_hash_route(url)}

    def _links_from(self, url: str) -> list[str]:
        if url in self._served_links:
            return self._served_links[url]
        if self._index.page_at(url) is None:
            return []
        record = self._index.whole_record(self._index.graph.nodes[url])
        return [link.url for link in record.links if link.static]
