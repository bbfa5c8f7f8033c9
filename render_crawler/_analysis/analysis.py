"""Everything that `compare` and `report` say about a log, before it is put into a format."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from render_crawler._analysis.baseline import Baseline
from render_crawler._analysis.bots.results import BotResult, results_by_bot
from render_crawler._analysis.check_registry import all_checks, checks_to_run, run_checks
from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.page_text import is_text_served
from render_crawler._analysis.fixes import rank_fixes
from render_crawler._analysis.items import Heading, by_kind, group_findings
from render_crawler._analysis.page_counts import PageCounts
from render_crawler._analysis.places import Places
from render_crawler._analysis.reach import ReachClass
from render_crawler._analysis.results import Comparison, Finding, Fix, LinkCounts, PagesByContent, PagesByReach
from render_crawler._model.bots import Bot


class Analysis:
    """A log's findings, reach and fixes. With a baseline, `findings` holds only those that the baseline lacks."""

    def __init__(
        self, log: Path, baseline: Path | None = None, named_kinds: Collection[str] = (), *, compares_bots: bool = False
    ) -> None:
        """Advice is looked for only where it is among `named_kinds`."""
        self.checks = checks_to_run(named_kinds)
        # The baseline comes first, so that only one index is in memory at a time.
        self.baseline = Baseline(baseline, self.checks, keeps_bots=compares_bots) if baseline else None
        self.index = CrawlIndex.with_pages(log)
        self.index.earlier_pages = self.baseline.pages if self.baseline else None
        self.coverage = Coverage(self.index)
        self.places = Places(self.index)
        self.all_findings = run_checks(self.index, self.checks)
        self.findings = [finding for finding in self.all_findings if self.is_new(finding)]
        self.known_finding_count = len(self.all_findings) - len(self.findings)

    @cached_property
    def findings_by_kind(self) -> dict[str, list[Finding]]:
        """The kinds that were found, the most severe first."""
        return by_kind(self.findings)

    @cached_property
    def headings(self) -> list[Heading]:
        return group_findings(self.findings)

    def why_unjudged(self, kind: str) -> str | None:
        """Why it proves nothing that there is no finding of a kind. None if there is one, or if the site is clean."""
        if kind in self.findings_by_kind:
            return None
        return all_checks()[kind].cannot_judge(self.index)

    @cached_property
    def not_checked(self) -> dict[str, str]:
        """`why_unjudged` for each kind that has a reason."""
        return {check.kind: reason for check in self.checks if (reason := self.why_unjudged(check.kind))}

    @cached_property
    def counts(self) -> PageCounts:
        return PageCounts(self.index)

    @cached_property
    def bot_results(self) -> dict[Bot, BotResult]:
        return results_by_bot(self.index)

    @cached_property
    def links(self) -> LinkCounts:
        links_by_page = self.index.links.values()
        return LinkCounts(
            both=sum(links.both for links in links_by_page),
            js_only=sum(links.js_only for links in links_by_page),
            static_only=sum(links.static_only for links in links_by_page),
        )

    @cached_property
    def fixes(self) -> dict[Fix, list[int]]:
        """The best first, each with the nodes of the pages that it opens."""
        return rank_fixes(self.index.graph, self.index.reach.without_scripts)

    def comparison(self, kinds: Collection[str] = ()) -> Comparison:
        """With `kinds`, the findings are those of these kinds alone."""
        return Comparison(
            complete=self.coverage.complete,
            reach=self._pages_by_reach(),
            links=self.links,
            fixes=tuple(self.fixes),
            findings=tuple(finding for finding in self.findings if not kinds or finding.kind in kinds),
            content=self._pages_by_content(),
            not_checked=self.not_checked,
        )

    def is_new(self, finding: Finding) -> bool:
        return self.baseline is None or not self.baseline.has(finding, self.index)

    def _pages_by_reach(self) -> PagesByReach:
        urls: dict[ReachClass, list[str]] = {reach_class: [] for reach_class in ReachClass}
        for node, page in self.index.ok_pages.items():
            urls[self.index.reach.class_of(node)].append(page.url)
        return PagesByReach(**{reach_class.value: tuple(its_urls) for reach_class, its_urls in urls.items()})

    def _pages_by_content(self) -> PagesByContent:
        rendered = [page for page in self.index.ok_pages.values() if page.live]
        return PagesByContent(
            served=tuple(page.url for page in rendered if is_text_served(page, self.index)),
            scripted=tuple(page.url for page in rendered if not is_text_served(page, self.index)),
        )
