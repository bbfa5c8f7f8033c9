"""What several checks need of a log. A requirement of one check alone stays in that check's module."""

from render_crawler._analysis.check import Requirement
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.refused_requests import pages_left_blank
from render_crawler._analysis.derived.soft_404s import doubtful_soft_404s
from render_crawler._analysis.wording import counted
from render_crawler._frontier.start_sitemaps import SITEMAP_DETAIL
from render_crawler._model.enums import CHECKS_WHILE_READING, CheckKind
from render_crawler._model.records import FACT_NAMES


def scripts_ran(index: CrawlIndex) -> str | None:
    if not index.ran_scripts:
        option = "--as" if index.runs.bot and not index.runs.bot.runs_scripts else "--mode static"
        return f"the crawl ran no JavaScript; crawl without {option}"
    return None


def every_page_rendered(index: CrawlIndex) -> str | None:
    """For what only shows in a tab. `--mode auto` verifies its shortcuts on links and content, and on nothing else."""
    if index.unrendered_count:
        pages = counted(index.unrendered_count, "page")
        return f"the crawl ran no JavaScript on {pages}; crawl with --mode render in place of --mode auto"
    return None


def no_page_left_blank(index: CrawlIndex) -> str | None:
    if blank := pages_left_blank(index):
        return f"robots.txt left {counted(len(blank), 'page')} blank; {_how_to_send_all_requests(index)}"
    return None


def no_soft_404_in_doubt(index: CrawlIndex) -> str | None:
    if doubtful := doubtful_soft_404s(index):
        pages = counted(len(doubtful), "page")
        return f"{pages} may look missing only because robots.txt forbade a request; {_how_to_send_all_requests(index)}"
    return None


def _how_to_send_all_requests(index: CrawlIndex) -> str:
    return "crawl without --as" if index.runs.bot else "crawl without --strict-robots"


def fact_recorded(name: str) -> Requirement:
    """For a field of `Facts` that release 0.1.0 lacked. Where an earlier release read a page, it is only a default."""
    if name not in FACT_NAMES:
        raise ValueError(f"Facts has no field {name!r}.")

    def requirement(index: CrawlIndex) -> str | None:
        if name not in index.runs.recorded_facts:
            return "an earlier release read its pages, and did not record what that needs; crawl with --fresh"
        return None

    return requirement


# A page's `audit` and the sitemaps' `listed` records came with the same release as this fact.
audit_recorded = fact_recorded("main_words")


def sitemaps_were_read(index: CrawlIndex) -> str | None:
    if not index.options.get("sitemaps") and not any(page.detail == SITEMAP_DETAIL for page in index.pages.values()):
        return "no sitemap was read; crawl with --sitemaps"
    return None


def check_given(kind: CheckKind) -> Requirement:
    def requirement(index: CrawlIndex) -> str | None:
        if kind not in index.runs.checks.given:
            return f"the crawl was not asked to check that; crawl with --check {kind}"
        return None

    return requirement


def check_finished(kind: CheckKind) -> Requirement:
    def requirement(index: CrawlIndex) -> str | None:
        if kind in CHECKS_WHILE_READING and kind not in index.runs.checks.pages_read_for:
            return f"some of its pages were read without this check; crawl with --check {kind} --fresh"
        if kind is not CheckKind.ANCHORS and kind not in index.runs.checks.finished:
            return f"the crawl stopped before it had finished this check; run it again with --check {kind}"
        return None

    return requirement
