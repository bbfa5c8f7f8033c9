"""Pages with an hreflang link that Google ignores."""

from collections.abc import Iterator
from functools import cache

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.answers import Answer, answer_at, fault_of_target
from render_crawler._analysis.derived.search_signals import (
    comparable,
    has_rule,
    other_canonical,
    spelled_as_a_page,
)
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import (
    fact_recorded,
)
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import listed, quoted
from render_crawler._model.records import Page
from render_crawler._urls.parts import is_hash_route, is_http

_DEFAULT_VERSION = "x-default"
# The registry has these, but Google says that they have no effect.
_REGIONS_WITHOUT_EFFECT = {"eu", "un"}
_MOST_NAMED = 3


def find(index: CrawlIndex) -> Iterator[Finding]:
    for page in real_pages(index).values():
        if faults := list(_faults(page, index)):
            yield Finding(CHECK.kind, page.url, listed(faults, _MOST_NAMED, "; "), cause=faults[0])


def _faults(page: Page, index: CrawlIndex) -> Iterator[str]:
    alternates = shown_facts(page).hreflang
    for code, _url in alternates:
        if not _is_language_code(code):
            yield f"{quoted(code)} is no language code"
    # A copy or a hidden page repeats the links of the page that it stands for, and nobody links back to it.
    if not alternates or other_canonical(page, index) or has_rule(page, "noindex") or is_hash_route(page.url):
        return
    for code, url in alternates:
        if fault := _fault_of(spelled_as_a_page(url, index), code, page, index):
            yield f"the version for {code}, {index.short_url(url) if is_http(url) else quoted(url)}, {fault}"


def _fault_of(url: str, code: str, page: Page, index: CrawlIndex) -> str | None:
    if not is_http(url):
        return "is no http(s) address"
    answer = answer_at(url, index)
    if answer is None or answer.url == page.url:
        return None
    # Google recommends it for a home page that redirects by language, or that only offers the choice.
    if code.lower() == _DEFAULT_VERSION:
        return f"is broken ({answer.error})" if answer.error else None
    return fault_of_target(url, index) or _fault_of_return_link(answer, page, index)


def _fault_of_return_link(answer: Answer, page: Page, index: CrawlIndex) -> str | None:
    if answer.facts is None:
        return None
    target = index.page_at(answer.url)
    # Scripts that were not run may add the links. They are the likely source if this page's come from scripts too.
    may_come_from_scripts = (target is None or target.live is None) and page.served and not page.served.hreflang
    if may_come_from_scripts and not answer.facts.hreflang:
        return None
    own_address = comparable(page.url, index)
    points_back = any(
        comparable(spelled_as_a_page(url, index), index) == own_address for _, url in answer.facts.hreflang
    )
    return None if points_back else "does not point back"


@cache
def _is_language_code(code: str) -> bool:
    # Imported late, since it reads a registry that most sites do not need.
    from language_tags import tags  # type: ignore[import-untyped]

    subtags = code.lower().split("-")
    if code.lower() == _DEFAULT_VERSION:
        return True
    if not all(subtags) or _REGIONS_WITHOUT_EFFECT.intersection(subtags[1:]):
        return False
    # Old codes such as `iw` still work, and Google itself uses them.
    return all("deprecated" in error.message for error in tags.tag(code).errors)


CHECK = Check(
    kind="hreflang_invalid",
    severity=Severity.MEDIUM,
    rank=800,
    label="Faulty hreflang links",
    why="Google ignores such a link, and may show visitors the wrong language.",
    mend="Use codes such as en or en-GB, link to indexable pages, and have each of them link back.",
    find=find,
    needs=[fact_recorded("hreflang")],
)
