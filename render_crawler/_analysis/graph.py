"""The links of a crawl as a graph of integers, which keeps a large site in little memory."""

from array import array
from collections.abc import Collection, Iterator, Sequence

from render_crawler._analysis.edges import TARGET_SHIFT, document_edge, link_edge, route_edge
from render_crawler._model.enums import UrlState, Via
from render_crawler._model.records import Page, Queued, Record, Skipped, Start, moved_to
from render_crawler._urls.parts import is_bare_route, is_hash_route, without_route


class LinkGraph:
    """Every URL that a log names is a node, numbered in order of appearance. A link is an edge; see edges.py."""

    def __init__(self) -> None:
        self.nodes: dict[str, int] = {}
        # The nodes of the start URLs, as an ordered set.
        self.seeds: dict[int, None] = {}
        # The nodes that a sitemap named before any link did, as an ordered set.
        self.listed: dict[int, None] = {}
        # These three lists are indexed by node.
        self.urls: list[str] = []
        self.states: list[UrlState] = []
        self._edges: list[Sequence[int]] = []
        self._document_of_route: dict[int, int] = {}
        # By source: the edges that `route_edge` makes.
        self._route_edges: dict[int, list[int]] = {}
        self.has_forms = False

    def __len__(self) -> int:
        return len(self.urls)

    def apply(self, record: Record) -> None:
        if isinstance(record, Start):
            self.has_forms |= bool(record.options.get("forms"))
            for url in record.seeds:
                self.seeds[self._node_of(url)] = None
        elif isinstance(record, Queued):
            node = self._set_state(record.url, UrlState.QUEUED)
            self._note_route(node, record)
            if record.via == Via.SITEMAP:
                self.listed[node] = None
        elif isinstance(record, Skipped):
            self._note_route(self._set_state(record.url, UrlState.SKIPPED), record)
        elif isinstance(record, Page):
            node = self._set_state(record.url, UrlState.of_outcome(record.outcome))
            self._edges[node] = self._edges_of(record)

    def edges(self, node: int) -> Sequence[int]:
        """A page's links. Whoever follows a link to a hash route gets its document, so that is one more edge."""
        edges = self._edges[node]
        if node in self._route_edges:
            edges = (*edges, *self._route_edges[node])
        if node in self._document_of_route:
            return (*edges, document_edge(self._document_of_route[node]))
        return edges

    def links_into(self, targets: Collection[int]) -> Iterator[tuple[int, int, int]]:
        """The source, target and edge of each link to one of `targets`."""
        if not targets:
            return
        for source, edges in enumerate(self._edges):
            for edge in edges:
                if edge >> TARGET_SHIFT in targets:
                    yield source, edge >> TARGET_SHIFT, edge

    def is_route(self, node: int) -> bool:
        """True for a hash route."""
        return node in self._document_of_route

    def is_ok(self, node: int) -> bool:
        return self.states[node] is UrlState.OK

    def _note_route(self, node: int, record: Queued | Skipped) -> None:
        """That a fragment is a route shows only in its document. So only this record says who named it."""
        if not is_bare_route(record.url):
            return
        if record.via == Via.SEED:
            self.seeds[node] = None
        elif record.parent and without_route(record.parent) != without_route(record.url):
            self._route_edges.setdefault(self._node_of(record.parent), []).append(route_edge(node))

    def _node_of(self, url: str) -> int:
        """Adds the node if the URL is new."""
        node = self.nodes.get(url)
        if node is None:
            node = len(self.urls)
            self.nodes[url] = node
            self.urls.append(url)
            self.states.append(UrlState.NEW)
            self._edges.append(())
            if is_hash_route(url):
                self._document_of_route[node] = self._node_of(without_route(url))
        return node

    def _set_state(self, url: str, state: UrlState) -> int:
        """Returns the URL's node, without the links that an earlier record gave it."""
        node = self._node_of(url)
        self.states[node] = state
        self._edges[node] = ()
        return node

    def _edges_of(self, page: Page) -> Sequence[int]:
        if not page.links:
            # All empty tuples are one object, while each empty array takes memory.
            return ()
        destination = moved_to(page)
        return array("I", [link_edge(link, self._node_of(link.url), destination) for link in page.links])
