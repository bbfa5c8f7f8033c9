"""Views whose address differs from their document's only after the `#`."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.causes import HASH_ROUTES
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import scripts_ran
from render_crawler._analysis.results import Finding


def find(index: CrawlIndex) -> Iterator[Finding]:
    for node, page in real_pages(index).items():
        if index.graph.is_route(node):
            yield Finding(CHECK.kind, page.url, "the server never sees what follows the #", cause=HASH_ROUTES)


CHECK = Check(
    kind="hash_route",
    severity=Severity.MEDIUM,
    rank=200,
    label="Hash routes",
    why="Search engines ignore what follows the #, so all such views count as one page.",
    mend="Give the view a real path, with the router's history mode.",
    find=find,
    needs=[scripts_ran],
)
