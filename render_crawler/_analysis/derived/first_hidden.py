"""Where the chain of links to a hidden page leaves the part of the site that needs no scripts."""

from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index


@once_per_index
def first_hidden_nodes(index: CrawlIndex) -> dict[int, int]:
    """For each node that only scripts lead to, the first such node on its easiest chain. Parents come first."""
    reach = index.reach
    first: dict[int, int] = {}
    for paths in (reach.with_scripts, reach.by_links):
        for node in paths.nearest_first:
            parent = paths.parent(node)
            if parent is not None and node not in first and node not in reach.without_scripts:
                first[node] = first.get(parent, node)
    return first
