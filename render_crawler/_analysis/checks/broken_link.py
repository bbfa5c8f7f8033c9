"""Links that end in an error, or in redirects without end."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.causes import missing
from render_crawler._analysis.derived.dead_ends import dead_ends
from render_crawler._analysis.derived.redirects import redirects_of
from render_crawler._analysis.results import Finding
from render_crawler._model.limits import REDIRECT_HOPS


def find(index: CrawlIndex) -> Iterator[Finding]:
    redirects = redirects_of(index)
    for node, error in dead_ends(index).items():
        if not redirects.is_in_use(node):
            continue
        url = index.graph.urls[node]
        sources = redirects.sources(node)
        if redirects.is_only_in_a_sitemap(node):
            # No visitor meets it, so its `sitemap_conflict` is to lead.
            detail = f"{error}; no page links to it, only a sitemap leads there"
            yield Finding(CHECK.kind, url, detail, sources, Severity.LOW, missing(url, index))
        else:
            yield Finding(CHECK.kind, url, error, sources, cause=missing(url, index))
    for chain in redirects.chains():
        if chain.is_loop:
            yield Finding(CHECK.kind, chain.first_url, f"redirect loop: {chain.describe(index)}", chain.sources)
        elif chain.is_too_long:
            yield Finding(CHECK.kind, chain.first_url, f"{REDIRECT_HOPS} or more redirects in a row", chain.sources)


CHECK = Check(
    kind="broken_link",
    severity=Severity.HIGH,
    rank=100,
    label="Broken links",
    why="Whoever is sent to the address gets an error.",
    mend="Correct or remove the link or the sitemap's entry, or redirect the old address.",
    find=find,
)
