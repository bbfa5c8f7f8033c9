"""Pages that no chain of served links leads to."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.reach import ReachClass
from render_crawler._analysis.requirements import scripts_ran
from render_crawler._analysis.results import Finding


def find(index: CrawlIndex) -> Iterator[Finding]:
    for node, page in index.ok_pages.items():
        if not index.reach.is_hidden(node):
            continue
        reach_class = index.reach.class_of(node)
        detail = "needs scripts" if reach_class is ReachClass.RENDER else "needs scrolling or clicking"
        parent = index.reach.easiest_parent(node)
        sources = () if parent is None else (index.graph.urls[parent],)
        yield Finding(CHECK.kind, page.url, detail, sources)


CHECK = Check(
    kind="js_only_page",
    severity=Severity.HIGH,
    rank=200,
    label="Pages found only with JavaScript",
    why="A crawler that runs no scripts finds no way to the page. Even those that do seldom scroll or click.",
    mend="Put an ordinary <a href> to it in the served HTML of a page that is already reachable. "
    "A hash route needs a path of its own first.",
    find=find,
    needs=[scripts_ran],
)
