"""Links that get to their page through two or more redirects."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.redirects import redirects_of
from render_crawler._analysis.derived.soft_404s import soft_404s
from render_crawler._analysis.results import Finding


def find(index: CrawlIndex) -> Iterator[Finding]:
    for chain in redirects_of(index).chains():
        # A broken link or a soft 404 is reported as that alone.
        if chain.is_loop or chain.is_too_long or chain.first_url in soft_404s(index):
            continue
        if chain.redirect_count > 1:
            yield Finding(CHECK.kind, chain.first_url, chain.describe(index), chain.sources)


CHECK = Check(
    kind="redirect_chain",
    severity=Severity.LOW,
    rank=400,
    label="Redirect chains",
    why="Each hop costs a round trip, and bots give up on long chains.",
    mend="Link to the last address, and redirect there in one step.",
    find=find,
)
