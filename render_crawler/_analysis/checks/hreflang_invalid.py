"""Pages with an hreflang link that Google ignores."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.answers import Answer, answer_at, fault_of_target
from render_crawler._analysis.derived.search_signals import comparable, has_rule, other_canonical, spelled_as_a_page
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import fact_recorded
from render_crawler._analysis.results import Finding
from render_crawler._analysis.wording import listed, quoted
from render_crawler._model.records import Page
from render_crawler._urls.parts import is_hash_route, is_http

_DEFAULT_VERSION = "x-default"
# The registry has these, but Google says that they have no effect.
_REGIONS_WITHOUT_EFFECT = {"eu", "un"}
_MOST_NAMED = 3

_Alternates = tuple[tuple[str, str], ...]


def find(index: CrawlIndex) -> Iterator[Finding]:
    # Every version of a page names every other, so each would be looked at as often as there are languages.
    targets_of = cache(partial(_targets_of, index))
    version_at = cache(partial(_version_at, index, targets_of))
    for page in real_pages(index).values():
        if faults := list(_faults(page, version_at, index)):
            yield Finding(CHECK.kind, page.url, listed(faults, _MOST_NAMED, "; "), cause=faults[0])


class _Version(NamedTuple):
    answer: Answer
    fault: str | None
    # Where its own hreflang links lead, in comparable form.
    points_to: frozenset[str]


def _targets_of(index: CrawlIndex, alternates: _Alternates) -> frozenset[str]:
    return frozenset(comparable(spelled_as_a_page(url, index), index) for _, url in alternates)


def _version_at(index: CrawlIndex, targets_of: Callable[[_Alternates], frozenset[str]], url: str) -> _Version | None:
    spelled = spelled_as_a_page(url, index)
    answer = answer_at(spelled, index)
    if answer is None:
        return None
    return _Version(answer, fault_of_target(spelled, index), targets_of(answer.facts.hreflang if answer.facts else ()))


def _faults(page: Page, version_at: Callable[[str], _Version | None], index: CrawlIndex) -> Iterator[str]:
    alternates = shown_facts(page).hreflang
    for code, _url in alternates:
        if not _is_language_code(code):
            yield f"{quoted(code)} is no code of a language, or of a language and a region"
    # A copy or a hidden page repeats the links of the page that it stands for, and nobody links back to it.
    if not alternates or other_canonical(page, index) or has_rule(page, "noindex") or is_hash_route(page.url):
        return
    for code, url in alternates:
        if not is_http(url):
            yield f"the version for {code}, {quoted(url)}, is no http(s) address"
        elif (version := version_at(url)) and (fault := _fault_of(version, code, page, index)):
            yield f"the version for {code}, {index.short_url(url)}, {fault}"


def _fault_of(version: _Version, code: str, page: Page, index: CrawlIndex) -> str | None:
    answer = version.answer
    if answer.url == page.url:
        return None
    # Google recommends it for a home page that redirects by language, or that only offers the choice.
    if code.lower() == _DEFAULT_VERSION:
        return version.fault if answer.error else None
    if version.fault or answer.facts is None or comparable(page.url, index) in version.points_to:
        return version.fault
    node = index.graph.nodes.get(answer.url)
    if index.sitemaps.has_hreflang and node in index.sitemaps.listed:
        return None
    if node in index.pages and index.pages[node].live:
        return "does not point back"
    # Its scripts were not run. They are the likely source of its links, if this page's come from scripts too.
    may_come_from_scripts = page.served is not None and not page.served.hreflang and not version.points_to
    return None if may_come_from_scripts else "does not point back in its served HTML"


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
