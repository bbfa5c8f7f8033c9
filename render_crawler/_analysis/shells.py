"""Pages that are served as an empty shell. Single links do little for them; prerendering does."""

from collections import Counter, defaultdict
from typing import NamedTuple

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._policy.not_found import SHELL_WORDS
from render_crawler._urls.parts import origin_of
from render_crawler._urls.patterns import route_pattern

# One document that turns into this many different pages is a shell, however long its menu and footer are.
_LEAST_VIEWS = 3


class ShellGroup(NamedTuple):
    pattern: str
    nodes: list[int]


def shell_groups(survey: CrawlIndex, missing: set[str]) -> list[ShellGroup]:
    """By URL pattern, the largest first. Hash routes cannot be prerendered, and `missing` pages should not be."""
    rewritten = {
        node: (page.served, page.live)
        for node, page in survey.ok.items()
        if page.served and page.live and page.served.text_hash != page.live.text_hash
        if not survey.graph.is_route(node) and page.url not in missing
    }
    views = Counter(served for served, _ in {(served.text_hash, live.text_hash) for served, live in rewritten.values()})
    groups: dict[str, list[int]] = defaultdict(list)
    for node, (served, live) in rewritten.items():
        links = survey.links[node]
        nearly_empty = served.words < SHELL_WORDS and live.words >= 2 * served.words and links.js_only > links.both
        if nearly_empty or views[served.text_hash] >= _LEAST_VIEWS:
            url = survey.graph.urls[node]
            groups[survey.short(origin_of(url) + route_pattern(url))].append(node)
    named = (
        ShellGroup(_narrowed(pattern, [survey.short(survey.graph.urls[node]) for node in nodes]), nodes)
        for pattern, nodes in groups.items()
    )
    return sorted(named, key=lambda group: (-len(group.nodes), group.pattern))


def _narrowed(pattern: str, addresses: list[str]) -> str:
    """A star stays only where the addresses differ."""
    if len(addresses) == 1:
        return addresses[0]
    names = pattern.partition("?")[2]
    columns = zip(*(address.partition("?")[0].split("/") for address in addresses), strict=False)
    steps = (column[0] if len(set(column)) == 1 else "*" for column in columns)
    return "/".join(steps) + ("?" + "&".join(f"{name}=*" for name in names.split("&")) if names else "")
