"""Pages that no chain of served links leads to."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.causes import HASH_ROUTES, missing, why_scripts_change
from render_crawler._analysis.derived.first_hidden import first_hidden_nodes
from render_crawler._analysis.derived.soft_404s import soft_404s
from render_crawler._analysis.reach import ReachClass
from render_crawler._analysis.requirements import scripts_ran
from render_crawler._analysis.results import Finding

_NO_SERVED_LINKS = "no chain of served links leads here"
_NEEDS_INTERACTION = "the way here needs scrolling or clicking"


def find(index: CrawlIndex) -> Iterator[Finding]:
    for node, page in index.ok_pages.items():
        if not index.reach.is_hidden(node):
            continue
        reach_class = index.reach.class_of(node)
        detail = _NO_SERVED_LINKS if reach_class is ReachClass.RENDER else _NEEDS_INTERACTION
        parent = index.reach.easiest_parent(node)
        sources = () if parent is None else (index.graph.urls[parent],)
        if page.url in soft_404s(index):
            # Its link is to be corrected, not served.
            yield Finding(CHECK.kind, page.url, detail, sources, Severity.LOW, missing(page.url, index))
        else:
            yield Finding(CHECK.kind, page.url, detail, sources, cause=_cause_of(node, index))


def _cause_of(node: int, index: CrawlIndex) -> str:
    """The first link on the way there that is not served, or what keeps that link from being served."""
    first_hidden = first_hidden_nodes(index).get(node)
    if first_hidden is None or index.graph.is_route(node) or index.graph.is_route(first_hidden):
        return HASH_ROUTES
    last_served = index.reach.easiest_parent(first_hidden)
    assert last_served is not None
    target = index.short_url(index.graph.urls[first_hidden])
    return why_scripts_change(last_served, index) or f"only JavaScript links to {target}"


CHECK = Check(
    kind="js_only_page",
    severity=Severity.HIGH,
    rank=200,
    label="Pages that cannot be found without JavaScript",
    why="A bot that runs no JavaScript finds no way to the page. Even those that do seldom scroll or click.",
    mend="Put an ordinary <a href> to it in the served HTML of a page that can be found. "
    "If its address has a #, give it a path first.",
    find=find,
    needs=[scripts_ran],
)
