"""Routes of an app that the host answers with status 404."""

from collections.abc import Iterator
from http import HTTPStatus

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.requirements import scripts_ran
from render_crawler._analysis.results import Finding

_CAUSE = "the host answers the app's routes with status 404"


def find(index: CrawlIndex) -> Iterator[Finding]:
    # A 404 is an `ok` page only if its scripts showed something other than the site's not-found page.
    for page in index.ok_pages.values():
        if page.status == HTTPStatus.NOT_FOUND:
            yield Finding(CHECK.kind, page.url, "status 404, but JavaScript shows a real page", cause=_CAUSE)


CHECK = Check(
    kind="served_as_404",
    severity=Severity.HIGH,
    rank=300,
    label="Real pages served with status 404",
    why="The page looks fine in a browser, but search engines go by the status and drop it.",
    mend="Prerender the route, or have the host answer it with status 200.",
    find=find,
    needs=[scripts_ran],
)
