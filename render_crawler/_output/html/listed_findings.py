"""All that the table of findings holds: today's findings, the advice, and what has gone since a baseline."""

from collections.abc import Collection, Iterator
from enum import StrEnum, auto

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.check import Severity
from render_crawler._analysis.check_registry import all_checks, run_checks
from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index
from render_crawler._analysis.edges import is_served
from render_crawler._analysis.former_findings import former_findings
from render_crawler._analysis.results import Finding
from render_crawler._output.html.routes import Count, route


class Change(StrEnum):
    """Since the baseline. Each value is a choice of the filter `change`."""

    NEW = auto()
    UNCHANGED = auto()
    FIXED = auto()
    NOT_RECHECKED = auto()


class ListedFindings:
    def __init__(self, analysis: Analysis) -> None:
        self.present = analysis.all_findings
        advice_checks = [check for check in all_checks().values() if check.severity == Severity.ADVICE]
        self.advice = run_checks(analysis.index, advice_checks)
        # Empty without a baseline.
        self.by_change: dict[Change, list[Finding]] = {}
        if analysis.baseline:
            former = former_findings(analysis, analysis.baseline)
            self.by_change = {
                Change.NEW: analysis.findings,
                Change.UNCHANGED: [finding for finding in self.present if not analysis.is_new(finding)],
                Change.FIXED: former.fixed,
                Change.NOT_RECHECKED: former.not_rechecked,
            }

    def rows(self) -> Iterator[tuple[Finding, Change | None]]:
        """Advice is not compared with a baseline."""
        for change, findings in self.by_change.items():
            yield from ((finding, change) for finding in findings)
        if not self.by_change:
            yield from ((finding, None) for finding in self.present)
        yield from ((finding, None) for finding in self.advice)


def count_findings(findings: Collection[Finding], **filters: str) -> Count:
    """`filters` are those of js/findings-table.js that leave just these findings."""
    return Count(len(findings), route("findings", **filters))


def pages_to_edit(findings: list[Finding], index: CrawlIndex) -> list[int]:
    urls = {url for finding in findings for url in urls_to_edit(finding, index)}
    return [node for node, page in index.ok_pages.items() if page.url in urls]


def urls_to_edit(finding: Finding, index: CrawlIndex) -> tuple[str, ...]:
    """Where the finding is fixed: on the pages that name its address, or else at the address itself."""
    if finding.kind == "js_only_page":
        return finding.sources if index.graph.nodes[finding.url] in _behind_a_scripted_link(index) else ()
    if finding.kind == "script_redirect":
        return finding.url, *finding.sources
    return finding.sources or (finding.url,)


@once_per_index
def _behind_a_scripted_link(index: CrawlIndex) -> set[int]:
    """The hidden pages whose own link is not served. For the others, the fault lies earlier on the way.

    No served link can lead to a hash route, so those are left out.
    """
    graph = index.graph
    hidden = {node for node in index.ok_pages if index.reach.is_hidden(node) and not graph.is_route(node)}
    parents = {node: index.reach.easiest_parent(node) for node in hidden}
    for source, target, edge in graph.links_into(parents.keys()):
        if is_served(edge) and source == parents[target]:
            hidden.discard(target)
    return hidden
