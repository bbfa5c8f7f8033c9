"""Advice on links that lead to their page through a redirect."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.dead_ends import dead_ends
from render_crawler._analysis.derived.redirects import redirects_of
from render_crawler._analysis.derived.soft_404s import soft_404s
from render_crawler._analysis.results import Finding


def find(index: CrawlIndex) -> Iterator[Finding]:
    for chain in redirects_of(index).chains():
        node = index.graph.nodes[chain.first_url]
        # Other kinds report the redirects that scripts make, and those that lead nowhere.
        if not chain.sources or not chain.redirect_count or chain.is_loop or node in index.redirected_by_script:
            continue
        if index.graph.nodes[chain.urls[-1]] not in dead_ends(index) and chain.first_url not in soft_404s(index):
            detail = f"status {index.pages[node].status}, to {index.short_url(chain.urls[-1])}"
            yield Finding(CHECK.kind, chain.first_url, detail, chain.sources)


CHECK = Check(
    kind="link_to_redirect",
    severity=Severity.ADVICE,
    rank=700,
    label="Links to redirects",
    why="Each visit costs one more round trip.",
    mend="Link to the final address.",
    find=find,
)
