"""What is kept of an older log, to tell what is new and what is lost."""

from collections.abc import Iterable
from pathlib import Path

from render_crawler._analysis.check import Check
from render_crawler._analysis.check_registry import run_checks
from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.search_signals import has_rule
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.earlier_pages import EarlierPage, EarlierPages
from render_crawler._analysis.reach import ReachClass
from render_crawler._analysis.results import Finding


class Baseline:
    def __init__(self, log: Path, checks: Iterable[Check]) -> None:
        index = CrawlIndex.with_pages(log)
        self.log = log
        self.is_partial = not index.ran_scripts or not Coverage(index).complete
        self.is_from_earlier_release = bool(index.unrecorded_facts)
        self.pages: EarlierPages = {
            index.portable_url(page.url): EarlierPage(
                url=page.url,
                was_noindex=has_rule(page, "noindex"),
                needed_scripts=index.reach.is_hidden(node),
                needed_option=_option_that_found(node, index),
            )
            for node, page in real_pages(index).items()
        }
        self._known = {(finding.kind, index.portable_url(finding.url)) for finding in run_checks(index, checks)}

    def has(self, finding: Finding, found_in: CrawlIndex) -> bool:
        return (finding.kind, found_in.portable_url(finding.url)) in self._known


def _option_that_found(node: int, index: CrawlIndex) -> str | None:
    reach_class = index.reach.class_of(node)
    if reach_class is ReachClass.UNLINKED:
        return "sitemaps"
    if index.reach.needs_form(node):
        return "forms"
    return "click" if reach_class is ReachClass.INTERACTION and index.options.get("click") else None
