"""Data requests of pages that got no answer, a server error or "not found"."""

import re
from collections import defaultdict
from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import audit_recorded, every_page_rendered, scripts_ran
from render_crawler._analysis.results import Finding
from render_crawler._model.records import Page
from render_crawler._policy.not_found import SHELL_WORDS, main_words_of
from render_crawler._urls.domains import same_domain
from render_crawler._urls.parts import origin_of, path_of

# Fewer are a heading and "Loading".
_FEWEST_WORDS_OF_A_SERVED_PAGE = 10
_SEGMENT_WITH_A_DIGIT = re.compile(r"/(?!v\d+(?:/|$))(?=[^/]*\d)[^/]*")


def find(index: CrawlIndex) -> Iterator[Finding]:
    pages_by_request: dict[str, list[Page]] = defaultdict(list)
    for page in real_pages(index).values():
        for url, trouble in page.audit.failed_requests.items():
            if not _is_a_dispensable_extra(url, trouble, page) and not index.runs.was_withheld(url):
                pages_by_request[url].append(page)
    for url, pages in pages_by_request.items():
        trouble = pages[0].audit.failed_requests[url]
        matters = same_domain(url, pages[0].url) or any(map(_lacks_text, pages))
        yield Finding(
            CHECK.kind,
            url,
            trouble,
            tuple(page.url for page in pages),
            severity=Severity.MEDIUM if matters else Severity.LOW,
            cause=f"{index.short_url(_kind_of_request(url))}: {trouble}",
        )


def _is_a_dispensable_extra(url: str, trouble: str, page: Page) -> bool:
    """Such as a count of stars from another site, which this machine may not reach or which has none to give."""
    return not same_domain(url, page.url) and not trouble.startswith("status 5") and not _lacks_text(page)


def _lacks_text(page: Page) -> bool:
    return main_words_of(shown_facts(page)) < SHELL_WORDS and (page.audit.words_removed > 0 or not _serves_text(page))


def _serves_text(page: Page) -> bool:
    return page.served is not None and main_words_of(page.served) >= _FEWEST_WORDS_OF_A_SERVED_PAGE


def _kind_of_request(url: str) -> str:
    """Requests that differ only in an id or a query go to the same handler."""
    return origin_of(url) + _SEGMENT_WITH_A_DIGIT.sub("/*", path_of(url))


CHECK = Check(
    kind="failed_request",
    severity=Severity.MEDIUM,
    rank=350,
    label="Failed data requests",
    why="The page goes without its data, and may show an error or lose its links while its status stays 200.",
    mend="Fix the endpoint, or the address that the page asks for.",
    source_words="requested by",
    find=find,
    needs=[scripts_ran, audit_recorded],
    needs_for_all_clear=[every_page_rendered],
)
