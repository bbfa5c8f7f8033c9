"""Links that end in an error, or get there the long way: `broken_link`, `redirect_chain` and `script_redirect`."""

from collections import defaultdict
from collections.abc import Iterator

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.results import Finding
from render_crawler._model.limits import REDIRECT_HOPS
from render_crawler._model.records import Page
from render_crawler._urls.parts import origin_of, path_of

_REFUSALS = (401, 403, 407, 429)
# A page that is slow, huge or crashes a tab is there all the same. It makes the crawl incomplete instead.
_DEAD_ENDS = {"dns": "the host does not exist", "connection": "no answer", "tls": "no secure connection"}


def turned_us_away(page: Page, survey: CrawlIndex) -> bool:
    """True for an answer that is about the crawler, not the address. Some hosts answer 403 for a missing file."""
    probe = survey.probes.get(origin_of(page.url))
    means_missing = page.status == 403 and probe is not None and probe.status == 403
    return page.outcome == "http_error" and page.status in _REFUSALS and not means_missing


def find_link_faults(survey: CrawlIndex) -> Iterator[Finding]:
    faults = _LinkFaults(survey)
    yield from faults.broken_links()
    yield from faults.redirects()
    for page in survey.ok.values():
        if page.final_url and _is_another_view(page.url, page.final_url):
            yield Finding("script_redirect", page.url, f"a script moves the address to {survey.short(page.final_url)}")


class _LinkFaults:
    def __init__(self, survey: CrawlIndex) -> None:
        self._survey, self._graph = survey, survey.graph
        self._errors = {node: error for node, page in survey.pages.items() if (error := _error_of(page, survey))}
        self._targets = {
            node: survey.graph.nodes[page.redirect_to]
            for node, page in survey.pages.items()
            if page.redirect_to and page.redirect_to in survey.graph.nodes
        }
        self._linked_from: dict[int, list[int]] = defaultdict(list)
        self._redirected_from: dict[int, list[int]] = defaultdict(list)
        for source, target, _ in survey.graph.links_into(self._errors.keys() | self._targets.keys()):
            (self._redirected_from if self._targets.get(source) == target else self._linked_from)[target].append(source)

    def broken_links(self) -> Iterator[Finding]:
        for node, error in self._errors.items():
            if self._is_used(node):
                yield Finding("broken_link", self._graph.urls[node], error, self._sources(node))

    def redirects(self) -> Iterator[Finding]:
        for node, target in self._targets.items():
            url = self._graph.urls[node]
            if node in self._survey.sent_by_script and self._is_used(node):
                detail = f"a script sends visitors to {self._survey.short(self._graph.urls[target])}"
                yield Finding("script_redirect", url, detail, self._sources(node))
            if not self._is_first_hop(node):
                continue
            chain = self._chain(node)
            way = " → ".join(self._survey.short(self._graph.urls[hop]) for hop in chain)
            sources = tuple(self._graph.urls[source] for source in self._linked_from[node])
            if chain[-1] in chain[:-1]:
                yield Finding("broken_link", url, f"redirect loop: {way}", sources)
            elif len(chain) > REDIRECT_HOPS:
                yield Finding("broken_link", url, f"{REDIRECT_HOPS} or more redirects in a row", sources)
            elif len(chain) > 2:
                yield Finding("redirect_chain", url, way, sources)

    def _chain(self, first: int) -> list[int]:
        """From a redirect to where it ends, or to the first address that repeats."""
        chain = [first]
        while chain[-1] in self._targets and chain[-1] not in chain[:-1] and len(chain) <= REDIRECT_HOPS:
            chain.append(self._targets[chain[-1]])
        return chain

    def _hops_into(self, node: int) -> list[int]:
        """The node and every redirect that ends up there."""
        hops, seen = [node], {node}
        for hop in hops:
            hops += [earlier for earlier in self._redirected_from[hop] if earlier not in seen]
            seen.update(self._redirected_from[hop])
        return hops

    def _sources(self, node: int) -> tuple[str, ...]:
        """The pages whose links end up at the node, then the redirects on the way: either is a place to mend it."""
        hops = self._hops_into(node)
        pages = [source for hop in hops for source in self._linked_from[hop]]
        return tuple(self._graph.urls[source] for source in dict.fromkeys([*pages, *hops[1:]]))

    def _is_first_hop(self, node: int) -> bool:
        return bool(self._linked_from[node]) or self._survey.is_entry(node)

    def _is_used(self, node: int) -> bool:
        """False for what only an earlier record led to, such as the far end of a cookie bounce."""
        return any(map(self._is_first_hop, self._hops_into(node)))


def _error_of(page: Page, survey: CrawlIndex) -> str | None:
    if page.outcome == "failed":
        return _DEAD_ENDS.get(page.error or "")
    if page.outcome != "http_error" or turned_us_away(page, survey):
        return None
    # A redirect to an app or a mail address is recorded as an error, though it works for a visitor.
    return None if 300 <= (page.status or 0) < 400 and page.detail else str(page.status)


def _is_another_view(url: str, final_url: str) -> bool:
    """False where a router only tidies the address: a slash, parameters, or the default hash route."""
    routes = [address.partition("#")[2].partition("?")[0].rstrip("/") for address in (url, final_url)]
    paths = [path_of(address).removesuffix("index.html").rstrip("/") for address in (url, final_url)]
    return paths[0] != paths[1] or (bool(routes[0]) and routes[0] != routes[1])
