"""What is kept of an older log, to tell what is new and what is lost."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from render_crawler._analysis.check import SEVERITY_ORDER, Check
from render_crawler._analysis.check_registry import run_checks
from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.search_signals import has_rule
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.earlier_pages import EarlierPage, EarlierPages
from render_crawler._analysis.reach import ReachClass
from render_crawler._analysis.results import Finding
from render_crawler._model.records import Page


class Baseline:
    def __init__(self, log: Path, checks: Iterable[Check]) -> None:
        index = CrawlIndex.with_pages(log)
        self.log = log
        self.is_partial = not index.ran_scripts or not Coverage(index).complete
        self.is_from_earlier_release = bool(index.unrecorded_facts)
        self.pages: EarlierPages = {
            index.portable_url(page.url): _earlier_page(node, page, index) for node, page in real_pages(index).items()
        }
        self.options = index.options
        # Cached, so that a source of many findings is kept once.
        portable_url = cache(index.portable_url)
        # By kind and portable URL. Their sources are portable too.
        self.findings = {
            (finding.kind, portable_url(finding.url)): replace(
                finding, sources=tuple(map(portable_url, finding.sources))
            )
            for finding in run_checks(index, checks)
        }

    def has(self, finding: Finding, found_in: CrawlIndex) -> bool:
        """A finding that has got worse is new."""
        earlier = self.findings.get((finding.kind, found_in.portable_url(finding.url)))
        return earlier is not None and SEVERITY_ORDER[earlier.severity] <= SEVERITY_ORDER[finding.severity]


def _earlier_page(node: int, page: Page, index: CrawlIndex) -> EarlierPage:
    facts = shown_facts(page)
    parent = index.reach.easiest_parent(node)
    while parent is not None and parent not in real_pages(index):
        parent = index.reach.easiest_parent(parent)
    return EarlierPage(
        url=page.url,
        parent=None if parent is None else index.portable_url(index.graph.urls[parent]),
        was_noindex=has_rule(page, "noindex"),
        was_rendered=page.live is not None,
        was_read_by_first_release=facts.main_words is None,
        text_hash=facts.text_hash,
        needed_scripts=index.reach.is_hidden(node),
        needed_option=_option_that_found(node, index),
    )


def _option_that_found(node: int, index: CrawlIndex) -> str | None:
    reach_class = index.reach.class_of(node)
    if reach_class is ReachClass.UNLINKED:
        return "sitemaps"
    if index.reach.needs_form(node):
        return "forms"
    return "click" if reach_class is ReachClass.INTERACTION and index.options.get("click") else None
