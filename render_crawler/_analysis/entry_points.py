"""Where chains of links begin. That is at the start URLs, unless those are sitemaps, which have no links."""

from typing import NamedTuple

from render_crawler._analysis.edges import TARGET_SHIFT, costs_a_click
from render_crawler._analysis.graph import LinkGraph
from render_crawler._model.limits import REDIRECT_HOPS
from render_crawler._urls.parts import origin_of


class EntryPoints(NamedTuple):
    """Nodes, as ordered sets."""

    seeds: dict[int, None]
    # If no start URL is a page: the home page of each origin that a sitemap lists pages of.
    home_pages: dict[int, None]
    # And the listed pages themselves, on each origin whose home page the crawl has not loaded.
    listed_pages: dict[int, None]

    @property
    def nodes(self) -> list[int]:
        return [*self.seeds, *self.home_pages, *self.listed_pages]


def entry_points(graph: LinkGraph) -> EntryPoints:
    points = EntryPoints(graph.seeds, {}, {})
    if not graph.listed or any(_leads_to_page(seed, graph) for seed in graph.seeds):
        return points
    for node in graph.listed:
        home = graph.nodes.get(f"{origin_of(graph.urls[node])}/")
        if home is not None and (home in points.home_pages or _leads_to_page(home, graph)):
            points.home_pages[home] = None
        else:
            points.listed_pages[node] = None
    return points


def _leads_to_page(node: int, graph: LinkGraph) -> bool:
    """True for a good page, or a redirect that ends at one."""
    for _ in range(REDIRECT_HOPS):
        if graph.is_ok(node):
            return True
        redirects = [edge >> TARGET_SHIFT for edge in graph.edges(node) if not costs_a_click(edge)]
        if not redirects:
            break
        node = redirects[0]
    return False
