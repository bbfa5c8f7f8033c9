"""The links of a crawl as integers: four bytes a link, so that a large site fits in memory."""

from array import array
from collections.abc import Collection, Iterator, Sequence
from sys import intern

from render_crawler._model.enums import REDIRECT_VIAS
from render_crawler._model.records import Link, Page, Queued, Record, Skipped, Start
from render_crawler._urls.parts import is_hash_route, without_route

# What it takes to follow a link. Each includes the ones before it.
STATIC, RENDER, INTERACTION = range(3)

# An edge is `target << TARGET_SHIFT | HOP | need`. A hop is a step that costs no click, such as a redirect.
NEED_MASK, HOP, TARGET_SHIFT = 3, 4, 3

_INTERACTIVE_VIAS = ("scroll", "click")


def need_of(link: Link) -> int:
    return STATIC if link.static else INTERACTION if link.via in _INTERACTIVE_VIAS else RENDER


class LinkGraph:
    """Every URL that a log names is a node, numbered in order of appearance."""

    def __init__(self) -> None:
        self.urls: list[str] = []
        self.nodes: dict[str, int] = {}
        # A page's outcome, "queued", "skipped", or "" for a URL that has no record of its own.
        self.states: list[str] = []
        self.seeds: dict[int, None] = {}
        self._edges: list[Sequence[int]] = []
        self._documents: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self.urls)

    def apply(self, record: Record) -> None:
        if isinstance(record, Start):
            self.seeds.update(dict.fromkeys(map(self.node_of, record.seeds)))
        elif isinstance(record, Queued | Skipped):
            node = self.node_of(record.url)
            self.states[node], self._edges[node] = record.type, ()
        elif isinstance(record, Page):
            node = self.node_of(record.url)
            self.states[node], self._edges[node] = intern(record.outcome), self._edges_of(record)

    def node_of(self, url: str) -> int:
        node = self.nodes.get(url)
        if node is None:
            node = self.nodes[url] = len(self.urls)
            self.urls.append(url)
            self.states.append("")
            self._edges.append(())
            if is_hash_route(url):
                self._documents[node] = self.node_of(without_route(url))
        return node

    def edges(self, node: int) -> Sequence[int]:
        """A page's links. Whoever follows a link to a hash route gets its document, so that is one more edge."""
        if node in self._documents:
            return (*self._edges[node], self._documents[node] << TARGET_SHIFT | HOP)
        return self._edges[node]

    def links_into(self, targets: Collection[int]) -> Iterator[tuple[int, int, int]]:
        """The source, target and edge of each link to one of `targets`."""
        for source, edges in enumerate(self._edges if targets else ()):
            for edge in edges:
                if edge >> TARGET_SHIFT in targets:
                    yield source, edge >> TARGET_SHIFT, edge

    def is_route(self, node: int) -> bool:
        return node in self._documents

    def ok_nodes(self) -> Iterator[int]:
        return (node for node, state in enumerate(self.states) if state == "ok")

    def _edges_of(self, page: Page) -> Sequence[int]:
        moved_to = page.redirect_to or page.final_url
        edges = [
            self.node_of(link.url) << TARGET_SHIFT
            | (HOP if link.url == moved_to and link.via in REDIRECT_VIAS else 0)
            | need_of(link)
            for link in page.links
        ]
        return array("I", edges) if edges else ()
