"""Everything that `compare` and `report` say about a log, before it is put into a format."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from render_crawler._analysis.checks.search import find_all
from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.fixes import rank_fixes
from render_crawler._analysis.reach import CLASSES
from render_crawler._analysis.results import Comparison, Finding, Fix, LinkCounts, PagesByReach


class Baseline:
    """The findings of an older log."""

    def __init__(self, log: Path) -> None:
        survey = CrawlIndex.with_pages(log)
        self.log = log
        self.is_partial = not (survey.ran_scripts and Coverage(survey).complete)
        self.known = {(finding.kind, survey.portable(finding.url)) for finding in find_all(survey)}


class Analysis:
    def __init__(self, log: Path, baseline: Path | None = None) -> None:
        self.baseline = Baseline(baseline) if baseline else None
        self.survey = survey = CrawlIndex.with_pages(log)
        self.coverage = Coverage(survey)
        found, known = find_all(survey), self.baseline.known if self.baseline else set()
        self.findings = [finding for finding in found if (finding.kind, survey.portable(finding.url)) not in known]
        self.known_findings = len(found) - len(self.findings)

    @cached_property
    def findings_by_kind(self) -> dict[str, list[Finding]]:
        """The kinds that were found, the most severe first."""
        groups: dict[str, list[Finding]] = {}
        for finding in self.findings:
            groups.setdefault(finding.kind, []).append(finding)
        return groups

    @cached_property
    def pages_by_reach(self) -> dict[str, list[int]]:
        groups: dict[str, list[int]] = {name: [] for name in CLASSES}
        for node in self.survey.ok:
            groups[self.survey.reach.class_of(node)].append(node)
        return groups

    @cached_property
    def links(self) -> LinkCounts:
        pages = self.survey.links.values()
        return LinkCounts(
            both=sum(page.both for page in pages),
            js_only=sum(page.js_only for page in pages),
            static_only=sum(page.static_only for page in pages),
        )

    @cached_property
    def fixes(self) -> list[Fix]:
        return rank_fixes(self.survey.graph, self.survey.reach.without_scripts)

    def comparison(self, kinds: Collection[str] = ()) -> Comparison:
        """With `kinds`, the findings are those of these kinds alone."""
        findings = tuple(finding for finding in self.findings if finding.kind in kinds or not kinds)
        urls = self.survey.graph.urls
        reach = {name: tuple(urls[node] for node in nodes) for name, nodes in self.pages_by_reach.items()}
        return Comparison(self.coverage.complete, PagesByReach(**reach), self.links, tuple(self.fixes), findings)
