"""Pages that are served as an empty shell, which scripts fill. Single links do little for them; prerendering does."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.page_links import PageLinks
from render_crawler._model.records import Facts
from render_crawler._policy.not_found import SHELL_WORDS
from render_crawler._urls.parts import origin_of
from render_crawler._urls.patterns import route_pattern

# One document that turns into this many different pages is a shell, however long its menu and footer are.
_LEAST_VIEWS = 3


class ShellGroup(NamedTuple):
    pattern: str
    nodes: list[int]


class _RewrittenPage(NamedTuple):
    """A page whose text scripts change."""

    node: int
    served: Facts
    live: Facts


def shell_groups(index: CrawlIndex, missing_urls: Collection[str]) -> list[ShellGroup]:
    """By URL pattern, the largest first. Hash routes cannot be prerendered, and missing pages should not be."""
    rewritten = list(_rewritten_pages(index, missing_urls))
    distinct_views = {(page.served.text_hash, page.live.text_hash) for page in rewritten}
    views_by_document = Counter(served_hash for served_hash, _ in distinct_views)
    nodes_by_pattern: dict[str, list[int]] = defaultdict(list)
    for page in rewritten:
        has_many_views = views_by_document[page.served.text_hash] >= _LEAST_VIEWS
        if has_many_views or _is_nearly_empty(page, index.links[page.node]):
            url = index.graph.urls[page.node]
            pattern = index.short_url(origin_of(url) + route_pattern(url))
            nodes_by_pattern[pattern].append(page.node)
    groups = []
    for pattern, nodes in nodes_by_pattern.items():
        addresses = [index.short_url(index.graph.urls[node]) for node in nodes]
        groups.append(ShellGroup(_narrowed(pattern, addresses), nodes))
    return sorted(groups, key=lambda group: (-len(group.nodes), group.pattern))


def _rewritten_pages(index: CrawlIndex, missing_urls: Collection[str]) -> Iterator[_RewrittenPage]:
    for node, page in index.ok_pages.items():
        if index.graph.is_route(node) or page.url in missing_urls:
            continue
        if page.served and page.live and page.served.text_hash != page.live.text_hash:
            yield _RewrittenPage(node, page.served, page.live)


def _is_nearly_empty(page: _RewrittenPage, links: PageLinks) -> bool:
    scripts_double_the_text = page.live.words >= 2 * page.served.words
    scripts_add_most_links = links.js_only > links.both
    return page.served.words < SHELL_WORDS and scripts_double_the_text and scripts_add_most_links


def _narrowed(pattern: str, addresses: list[str]) -> str:
    """The pattern with a star only where the addresses differ."""
    if len(addresses) == 1:
        return addresses[0]
    split_paths = []
    for address in addresses:
        path, _, _ = address.partition("?")
        split_paths.append(path.split("/"))
    segments = []
    for alternatives in zip(*split_paths, strict=False):
        all_agree = len(set(alternatives)) == 1
        segments.append(alternatives[0] if all_agree else "*")
    narrowed_path = "/".join(segments)
    _, _, parameter_names = pattern.partition("?")
    if not parameter_names:
        return narrowed_path
    query = "&".join(f"{name}=*" for name in parameter_names.split("&"))
    return f"{narrowed_path}?{query}"
