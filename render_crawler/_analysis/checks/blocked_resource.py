"""Pages that request something that robots.txt forbids."""

from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.requirements import every_page_rendered, scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import listed


def find(index: CrawlIndex) -> Iterator[Finding]:
    for page in index.ok_pages.values():
        if page.blocked:
            addresses = [index.short_url(url) for url in page.blocked]
            yield Finding(CHECK.kind, page.url, listed(addresses))


def _robots_txt_was_obeyed(index: CrawlIndex) -> str | None:
    if index.options.get("ignore_robots_txt"):
        return "robots.txt was ignored; crawl without --ignore-robots-txt"
    return None


CHECK = Check(
    kind="blocked_resource",
    severity=Severity.MEDIUM,
    rank=300,
    label="Resources that robots.txt forbids",
    why="A search engine renders the page without them, and may see it broken or empty.",
    mend="Allow the scripts, styles and API calls that the page needs in robots.txt.",
    find=find,
    needs=[scripts_ran],
    needs_for_all_clear=[_robots_txt_was_obeyed, every_page_rendered],
)
