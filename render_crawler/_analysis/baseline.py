"""What is kept of an older log, to tell what is new and what is lost."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from render_crawler._analysis.bots.page_access import PageAccess
from render_crawler._analysis.bots.since_baseline import EarlierBots
from render_crawler._analysis.check import SEVERITY_ORDER, Check
from render_crawler._analysis.check_registry import run_checks
from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.dates import date_of_last_page
from render_crawler._analysis.derived.error_messages import lasting_part, new_errors
from render_crawler._analysis.derived.page_text import text_options
from render_crawler._analysis.derived.script_troubles import script_troubles
from render_crawler._analysis.derived.search_signals import has_rule
from render_crawler._analysis.derived.sitemap_troubles import sitemap_troubles
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.earlier_pages import EarlierPage, EarlierPages
from render_crawler._analysis.reach import ReachClass
from render_crawler._analysis.results import Finding
from render_crawler._analysis.runs import is_from_first_release
from render_crawler._model.bots import GOOGLEBOT
from render_crawler._model.records import Page

# Two sites have a few paths in common by chance, such as / and /about.
_LEAST_SHARE_IN_COMMON = 0.1


class Baseline:
    def __init__(self, log: Path, checks: Iterable[Check], *, keeps_bots: bool = False) -> None:
        index = CrawlIndex.with_pages(log)
        self.log = log
        self.start_url = None if index.has_temporary_urls else index.start_url
        self.date = date_of_last_page(index)
        self.is_complete = Coverage(index).complete
        self.ran_scripts = index.ran_scripts
        self.is_from_earlier_release = bool(index.unrecorded_facts)
        google = PageAccess(index, GOOGLEBOT)
        self.pages: EarlierPages = {
            index.portable_url(page.url): _earlier_page(node, page, google, index)
            for node, page in real_pages(index).items()
        }
        # Judging the bots takes time, and only the report compares them.
        self.bots = EarlierBots(index) if keeps_bots else None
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
        if earlier is None or self._has_a_new_message(finding, found_in):
            return False
        return SEVERITY_ORDER[earlier.severity] <= SEVERITY_ORDER[finding.severity]

    def _has_a_new_message(self, finding: Finding, found_in: CrawlIndex) -> bool:
        """Otherwise one old error on every page would hide all later ones."""
        if finding.kind != "js_error" or found_in.portable_url(finding.url) not in self.pages:
            return False
        page = found_in.page_at(finding.url)
        return page is not None and bool(new_errors(page, found_in))

    def seems_to_be_of_another_site(self, index: CrawlIndex) -> bool:
        pages = real_pages(index).values()
        in_common = sum(index.portable_url(page.url) in self.pages for page in pages)
        return in_common < _LEAST_SHARE_IN_COMMON * min(len(pages), len(self.pages))


def _earlier_page(node: int, page: Page, google: PageAccess, index: CrawlIndex) -> EarlierPage:
    facts = shown_facts(page)
    parent = index.reach.easiest_parent(node)
    while parent is not None and parent not in real_pages(index):
        parent = index.reach.easiest_parent(parent)
    return EarlierPage(
        url=page.url,
        parent=None if parent is None else index.portable_url(index.graph.urls[parent]),
        was_noindex=has_rule(page, "noindex"),
        was_open_to_google=google.knows_robots_txt(page.url) and not google.forbidding_rule(page.url),
        was_rendered=page.live is not None,
        script_troubles=script_troubles(page, index),
        errors=tuple(map(lasting_part, page.js_errors)),
        was_read_by_first_release=is_from_first_release(facts),
        text_hash=facts.text_hash,
        main_words=page.live.main_words if page.live and page.settled else None,
        text_options=text_options(index),
        needed_scripts=index.reach.is_hidden(node),
        needed_option=_option_that_found(node, index),
        sitemap_troubles=sitemap_troubles(index),
    )


def _option_that_found(node: int, index: CrawlIndex) -> str | None:
    reach_class = index.reach.class_of(node)
    if reach_class is ReachClass.UNLINKED or index.entry_points.listed_pages:
        return "sitemaps"
    if index.reach.needs_form(node):
        return "forms"
    return "click" if reach_class is ReachClass.INTERACTION and index.options.get("click") else None
