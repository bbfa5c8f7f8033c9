"""Pages that request something that robots.txt forbids to Googlebot."""

from collections.abc import Iterator

from render_crawler._analysis.bots.page_access import PageAccess
from render_crawler._analysis.bots.verdicts import Cause
from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import every_page_rendered, scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._analysis.runs import is_from_first_release
from render_crawler._analysis.wording import listed
from render_crawler._model.bots import GOOGLEBOT
from render_crawler._model.records import Page
from render_crawler._urls.parts import origin_of


def find(index: CrawlIndex) -> Iterator[Finding]:
    googlebot = PageAccess(index, GOOGLEBOT)
    for node, page in real_pages(index).items():
        if is_from_first_release(shown_facts(page)) and page.blocked:
            # Release 0.1.0 recorded only what the rules for the crawl itself forbid.
            addresses = [index.short_url(url) for url in page.blocked]
            yield Finding(CHECK.kind, page.url, listed(addresses), cause=f"robots.txt forbids {addresses[0]}")
        elif lines := page.audit.blocked_for_google:
            needed_url = _request_for_the_text(node, page, googlebot)
            first_url = needed_url if needed_url in lines else min(lines)
            severity = Severity.HIGH if needed_url in lines else Severity.MEDIUM
            robots_txt = index.short_url(f"{origin_of(first_url)}/robots.txt")
            detail = listed([f"{index.short_url(url)} ({line})" for url, line in sorted(lines.items())])
            yield Finding(
                CHECK.kind, page.url, detail, severity=severity, cause=f'"{lines[first_url]}" in {robots_txt}'
            )


def _request_for_the_text(node: int, page: Page, googlebot: PageAccess) -> str:
    """The forbidden request without which Googlebot gets no main text. Empty if there is none."""
    verdict = googlebot.verdict_on_text(node, page)
    if verdict and verdict.request and verdict.cause is Cause.REQUEST_FORBIDDEN:
        return verdict.request
    return ""


def _robots_txt_was_obeyed(index: CrawlIndex) -> str | None:
    if index.options.get("ignore_robots_txt"):
        return "robots.txt was ignored; crawl without --ignore-robots-txt"
    return None


CHECK = Check(
    kind="blocked_resource",
    severity=Severity.MEDIUM,
    rank=300,
    label="Resources that robots.txt forbids",
    why="Google renders the page without them, and may see it broken or empty.",
    mend="Allow the scripts, styles and API calls that the page needs in robots.txt.",
    find=find,
    needs=[scripts_ran],
    needs_for_all_clear=[_robots_txt_was_obeyed, every_page_rendered],
)
