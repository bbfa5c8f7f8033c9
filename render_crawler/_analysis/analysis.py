"""Everything that `compare` and `report` say about a log, before it is put into a format."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from render_crawler._analysis.check_registry import all_checks, run_checks
from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.fixes import rank_fixes
from render_crawler._analysis.reach import ReachClass
from render_crawler._analysis.results import Comparison, Finding, Fix, LinkCounts, PagesByReach


class Baseline:
    """The findings of an older log."""

    def __init__(self, log: Path) -> None:
        index = CrawlIndex.with_pages(log)
        self.log = log
        self.is_partial = not index.ran_scripts or not Coverage(index).complete
        self.unrecorded_facts = index.unrecorded_facts
        self._known = {(finding.kind, index.portable_url(finding.url)) for finding in run_checks(index)}

    def has(self, finding: Finding, found_in: CrawlIndex) -> bool:
        return (finding.kind, found_in.portable_url(finding.url)) in self._known


class Analysis:
    """A log's findings, reach and fixes. With a baseline, `findings` holds only those that the baseline lacks."""

    def __init__(self, log: Path, baseline: Path | None = None) -> None:
        # The baseline comes first, so that only one index is in memory at a time.
        self.baseline = Baseline(baseline) if baseline else None
        self.index = CrawlIndex.with_pages(log)
        self.coverage = Coverage(self.index)
        all_findings = run_checks(self.index)
        self.findings = [finding for finding in all_findings if self._is_new(finding)]
        self.known_finding_count = len(all_findings) - len(self.findings)

    @cached_property
    def findings_by_kind(self) -> dict[str, list[Finding]]:
        """The kinds that were found, the most severe first."""
        groups: dict[str, list[Finding]] = {}
        for finding in self.findings:
            groups.setdefault(finding.kind, []).append(finding)
        return groups

    def why_unjudged(self, kind: str) -> str | None:
        """Why it proves nothing that there is no finding of a kind. None if there is one, or if the site is clean."""
        if kind in self.findings_by_kind:
            return None
        return all_checks()[kind].cannot_judge(self.index)

    @property
    def reach_counts(self) -> dict[ReachClass, int]:
        return {reach_class: len(nodes) for reach_class, nodes in self._nodes_by_reach.items()}

    @cached_property
    def hidden_count(self) -> int:
        """The number of pages that can be reached only with JavaScript."""
        return sum(1 for node in self.index.ok_pages if self.index.reach.is_hidden(node))

    @cached_property
    def form_count(self) -> int:
        """The number of pages that can be reached only by sending a form."""
        return sum(1 for node in self.index.ok_pages if self.index.reach.needs_form(node))

    @cached_property
    def links(self) -> LinkCounts:
        links_by_page = self.index.links.values()
        return LinkCounts(
            both=sum(links.both for links in links_by_page),
            js_only=sum(links.js_only for links in links_by_page),
            static_only=sum(links.static_only for links in links_by_page),
        )

    @cached_property
    def fixes(self) -> list[Fix]:
        return rank_fixes(self.index.graph, self.index.reach.without_scripts)

    def comparison(self, kinds: Collection[str] = ()) -> Comparison:
        """With `kinds`, the findings are those of these kinds alone."""
        findings = self.findings
        if kinds:
            findings = [finding for finding in findings if finding.kind in kinds]
        reach = PagesByReach(
            static=self._urls_in(ReachClass.STATIC),
            render=self._urls_in(ReachClass.RENDER),
            interaction=self._urls_in(ReachClass.INTERACTION),
            unlinked=self._urls_in(ReachClass.UNLINKED),
        )
        return Comparison(self.coverage.complete, reach, self.links, tuple(self.fixes), tuple(findings))

    @cached_property
    def _nodes_by_reach(self) -> dict[ReachClass, list[int]]:
        """The `ok` pages. Every class is there, even an empty one."""
        groups: dict[ReachClass, list[int]] = {reach_class: [] for reach_class in ReachClass}
        for node in self.index.ok_pages:
            groups[self.index.reach.class_of(node)].append(node)
        return groups

    def _is_new(self, finding: Finding) -> bool:
        return self.baseline is None or not self.baseline.has(finding, self.index)

    def _urls_in(self, reach_class: ReachClass) -> tuple[str, ...]:
        return tuple(self.index.graph.urls[node] for node in self._nodes_by_reach[reach_class])
