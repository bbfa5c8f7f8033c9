"""Where redirects lead, and which pages link to a redirect or a dead end."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index
from render_crawler._analysis.derived.answers import is_added_slash
from render_crawler._analysis.derived.dead_ends import dead_ends
from render_crawler._analysis.derived.outside_links import dead_outside_links
from render_crawler._analysis.derived.replaced_links import is_replaced
from render_crawler._model.limits import REDIRECT_HOPS


class RedirectChain(NamedTuple):
    # From a redirect to where it ends, to the first address that repeats, or to where a browser would give up.
    urls: list[str]
    # The pages that link to the first URL.
    sources: tuple[str, ...]
    # How many of the redirects are our folder server's.
    added_slashes: int

    @property
    def first_url(self) -> str:
        return self.urls[0]

    @property
    def redirect_count(self) -> int:
        return len(self.urls) - 1 - self.added_slashes

    @property
    def is_loop(self) -> bool:
        return self.urls[-1] in self.urls[:-1]

    @property
    def is_too_long(self) -> bool:
        return self.redirect_count >= REDIRECT_HOPS

    def describe(self, index: CrawlIndex) -> str:
        return " → ".join(index.short_url(url) for url in self.urls)


class Redirects:
    """A crawl's redirects. `is_in_use` and `sources` take the node of a redirect or of a dead end."""

    def __init__(self, index: CrawlIndex) -> None:
        graph = index.graph
        self._urls = graph.urls
        self._seeds = graph.seeds
        self._in_sitemap = index.sitemaps.listed
        # The node of each redirect, with the node that it leads to.
        self.targets: dict[int, int] = {}
        for node, page in index.pages.items():
            if page.redirect_to and page.redirect_to in graph.nodes:
                self.targets[node] = graph.nodes[page.redirect_to]
        self._linked_from: dict[int, list[int]] = defaultdict(list)
        self._redirected_from: dict[int, list[int]] = defaultdict(list)
        self._added_slashes = {node for node in self.targets if is_added_slash(index.pages[node], index)}
        wanted = {*dead_ends(index), *dead_outside_links(index), *self.targets}
        for source, target, _ in graph.links_into(wanted):
            if self.targets.get(source) == target:
                self._redirected_from[target].append(source)
            elif not is_replaced(source, target, index):
                self._linked_from[target].append(source)

    def chains(self) -> Iterator[RedirectChain]:
        """One for each redirect that a visitor can start at."""
        for node in self.targets:
            if self._is_first_hop(node):
                hops = self._hops_from(node)
                sources = tuple(self._urls[source] for source in self._linked_from[node])
                added_slashes = len(self._added_slashes.intersection(hops))
                yield RedirectChain([self._urls[hop] for hop in hops], sources, added_slashes)

    def is_in_use(self, node: int) -> bool:
        """False for what only an earlier record led to, such as the far end of a redirect that set a cookie."""
        return any(self._is_first_hop(hop) for hop in self._hops_into(node))

    def is_only_in_a_sitemap(self, node: int) -> bool:
        """For one that is in use."""
        return not any(self._linked_from[hop] or hop in self._seeds for hop in self._hops_into(node))

    def sources(self, node: int) -> tuple[str, ...]:
        """The pages whose links end up at the node, then the redirects on the way: either is a place to mend it."""
        hops = self._hops_into(node)
        linking_pages = [source for hop in hops for source in self._linked_from[hop]]
        earlier_hops = [hop for hop in hops if hop != node]
        distinct = dict.fromkeys([*linking_pages, *earlier_hops])
        return tuple(self._urls[source] for source in distinct)

    def _is_first_hop(self, node: int) -> bool:
        """True if a link leads to the node, or if it was given to the crawl."""
        return bool(self._linked_from[node]) or node in self._seeds or node in self._in_sitemap

    def _hops_from(self, node: int) -> list[int]:
        hops = [node]
        while node in self.targets and len(hops) <= REDIRECT_HOPS:
            node = self.targets[node]
            repeats = node in hops
            hops.append(node)
            if repeats:
                break
        return hops

    def _hops_into(self, node: int) -> list[int]:
        """The node and every redirect that ends up there."""
        hops = [node]
        seen = {node}
        # The list grows while the loop runs.
        for hop in hops:
            for earlier in self._redirected_from[hop]:
                if earlier not in seen:
                    seen.add(earlier)
                    hops.append(earlier)
        return hops


@once_per_index
def redirects_of(index: CrawlIndex) -> Redirects:
    return Redirects(index)
