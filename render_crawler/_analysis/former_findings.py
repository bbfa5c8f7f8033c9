"""The baseline's findings that this log lacks. One counts as fixed only if this crawl would have seen it again."""

from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.baseline import Baseline
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.crawl_index import shown_facts
from render_crawler._analysis.derived.answers import answer_at, last_answer
from render_crawler._analysis.derived.script_troubles import script_troubles
from render_crawler._analysis.derived.search_signals import spelled_as_a_page
from render_crawler._analysis.derived.url_today import url_today
from render_crawler._analysis.reach import ReachClass
from render_crawler._analysis.results import Finding
from render_crawler._model.enums import SkipReason
from render_crawler._model.records import Facts
from render_crawler._urls.parts import is_http, without_route

# An address that has one of these now has gone from one fault to another, or has taken its faults with it.
_KINDS_OF_A_MISSING_PAGE = ("page_lost", "broken_link", "soft_404")
# These depend on other pages too, which an incomplete crawl may not have read.
_KINDS_ACROSS_PAGES = ("duplicate", "canonical_invalid", "hreflang_invalid", "orphan", "sitemap_conflict")
_OPTIONS_THAT_FIND_LINKS = ("click", "forms")


class FormerFindings(NamedTuple):
    """Their URLs are those that stand for them in this log."""

    fixed: list[Finding]
    not_rechecked: list[Finding]


def former_findings(analysis: Analysis, baseline: Baseline) -> FormerFindings:
    index = analysis.index
    present = {(finding.kind, index.portable_url(finding.url)) for finding in analysis.all_findings}
    recheck = _Recheck(analysis, baseline)
    source_today = cache(lambda source: url_today(index.urls_for(source)[0], source, index))
    former = FormerFindings([], [])
    for (kind, portable_url), earlier in baseline.findings.items():
        if (kind, portable_url) in present:
            continue
        url = url_today(earlier.url, portable_url, index)
        finding = replace(earlier, url=url, sources=tuple(map(source_today, earlier.sources)))
        if recheck.shows_fixed(finding):
            former.fixed.append(finding)
        else:
            former.not_rechecked.append(finding)
    return former


class _Recheck:
    def __init__(self, analysis: Analysis, baseline: Baseline) -> None:
        index = analysis.index
        self._index = index
        self._earlier_pages = baseline.pages
        self._is_complete = analysis.coverage.complete
        self._judged_kinds = {kind for kind, check in all_checks().items() if check.cannot_judge(index) is None}
        self._missing = {each.url for each in analysis.all_findings if each.kind in _KINDS_OF_A_MISSING_PAGE}
        earlier_options = [name for name in _OPTIONS_THAT_FIND_LINKS if baseline.options.get(name)]
        self._finds_as_many_links = all(index.options.get(name) for name in earlier_options)
        self._was_read_again = cache(self._judge_reading)

    def shows_fixed(self, finding: Finding) -> bool:
        if finding.kind not in self._judged_kinds or finding.url in self._missing:
            return False
        if finding.kind in _KINDS_ACROSS_PAGES and not self._is_complete:
            return False
        node = self._index.graph.nodes.get(finding.url)
        match finding.kind:
            case "js_only_page":
                return node in self._index.ok_pages and self._index.reach.class_of(node) is ReachClass.STATIC
            case "canonical_invalid" | "hreflang_invalid":
                return all(map(self._was_read_again, [finding.url, *self._targets_of(finding)]))
            case "broken_anchor":
                return self._was_read_again(without_route(finding.url)) and self._has_left(finding.sources)
        if node is not None or answer_at(finding.url, self._index):
            return self._was_read_again(finding.url)
        # The log does not name the address any more.
        return finding.kind == "sitemap_conflict" or self._has_left(finding.sources)

    def _targets_of(self, finding: Finding) -> list[str]:
        """The addresses that the page's canonical link, or its hreflang links, name now."""
        page = self._index.page_at(finding.url)
        facts = shown_facts(page) if page else Facts()
        urls = [facts.canonical] if finding.kind == "canonical_invalid" else [url for _, url in facts.hreflang]
        return [spelled_as_a_page(url, self._index) for url in urls if url and is_http(url)]

    def _has_left(self, sources: tuple[str, ...]) -> bool:
        """True if the sources would have shown the finding, were it still in them."""
        # A complete crawl has come across every source that is still a part of the site.
        remaining = [url for url in sources if not self._is_complete or url in self._index.graph.nodes]
        remaining = [url for url in remaining if url not in self._missing]
        was_seen = any(map(self._was_read_again, sources))
        return self._finds_as_many_links and was_seen and all(map(self._was_read_again, remaining))

    def _judge_reading(self, url: str) -> bool:
        """True if the address gave a clear answer, and was read as closely as in the baseline."""
        answer = last_answer(url, self._index)
        if answer is None or not answer.is_known or answer.error:
            return False
        if answer.redirect_to and self._is_in_scope(answer.redirect_to):
            # The rest of the chain was not loaded.
            return False
        page = self._index.page_at(answer.url)
        if page is None or page.served is None:
            return True
        earlier = self._earlier_pages.get(self._index.portable_url(url))
        if earlier is None or not earlier.was_rendered:
            return page.settled
        # A script that now fails takes the page's faults with it.
        has_new_trouble = script_troubles(page, self._index) not in earlier.script_troubles
        return page.settled and page.live is not None and not has_new_trouble

    def _is_in_scope(self, url: str) -> bool:
        node = self._index.graph.nodes.get(url)
        skip = None if node is None else self._index.skips.get(node)
        return skip is None or skip.reason != SkipReason.SCOPE
