"""Pages that were good in the baseline, and that a visitor or a search engine no longer gets."""

from collections.abc import Iterator
from http import HTTPStatus

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.answers import answers_from
from render_crawler._analysis.derived.causes import missing
from render_crawler._analysis.derived.soft_404s import soft_404s
from render_crawler._analysis.derived.url_today import url_today
from render_crawler._analysis.earlier_pages import EarlierPage
from render_crawler._analysis.requirements import (
    sitemaps_were_read,
)
from render_crawler._analysis.results import Finding
from render_crawler._model.enums import SkipReason
from render_crawler._policy.sign_in import is_sign_in_page

_NOT_REACHED = "no link leads there any more"
_NOW_NOINDEX = "is now noindex"


def find(index: CrawlIndex) -> Iterator[Finding]:
    assert index.earlier_pages is not None
    is_complete = Coverage(index).complete
    for portable_url, earlier in index.earlier_pages.items():
        url = url_today(earlier.url, portable_url, index)
        node = index.graph.nodes.get(url)
        if node in index.pages:
            if finding := _judge_answer(url, earlier, index):
                yield finding
        elif node in index.skips:
            # Any other rule is the user's, and the page is still linked.
            if index.skips[node].reason == SkipReason.ROBOTS:
                detail = f"robots.txt now forbids it ({index.skips[node].detail})"
                yield Finding(CHECK.kind, url, detail, cause=detail)
        elif is_complete and _would_have_been_found(earlier, index):
            yield Finding(CHECK.kind, url, _NOT_REACHED, cause=_NOT_REACHED)


def _judge_answer(url: str, earlier: EarlierPage, index: CrawlIndex) -> Finding | None:
    answers = list(answers_from(url, index))
    if not answers:
        return None
    last = answers[-1]
    subject = "" if len(answers) == 1 else f"redirects to {index.short_url(last.url)}, which "
    if last.error:
        return Finding(CHECK.kind, url, f"{subject}is now broken ({last.error})", cause=missing(last.url, index))
    if missing_url := next((answer.url for answer in answers if answer.url in soft_404s(index)), None):
        return Finding(CHECK.kind, url, "is now a soft 404", cause=missing(missing_url, index))
    if last.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return Finding(CHECK.kind, url, f"{subject}now answers {last.status}", cause=f"status {last.status}")
    if any(answer.url == last.redirect_to for answer in answers):
        return Finding(CHECK.kind, url, "now redirects in a loop")
    destination = last.redirect_to or last.url
    if (
        destination != url
        and is_sign_in_page(destination, coming_from=url)
        and not is_sign_in_page(url, coming_from=url)
    ):
        detail = "now redirects to a sign-in page"
        return Finding(CHECK.kind, url, detail, cause=detail)
    if last.is_noindex and not earlier.was_noindex:
        return Finding(CHECK.kind, url, subject + _NOW_NOINDEX, cause=_NOW_NOINDEX)
    return None


def _would_have_been_found(earlier: EarlierPage, index: CrawlIndex) -> bool:
    """False if this crawl did not look as hard as the earlier one."""
    if earlier.needed_scripts and not index.ran_scripts:
        return False
    if earlier.needed_option == "sitemaps":
        return sitemaps_were_read(index) is None
    return earlier.needed_option is None or bool(index.options.get(earlier.needed_option))


def _has_baseline(index: CrawlIndex) -> str | None:
    return "there is no earlier crawl to compare with; give --baseline" if index.earlier_pages is None else None


CHECK = Check(
    kind="page_lost",
    severity=Severity.HIGH,
    rank=150,
    label="Lost pages",
    why="The page loses its visitors and its place in search, and links to it from elsewhere may break.",
    mend="Bring the page and its links back, or redirect its address to the page that replaces it.",
    find=find,
    needs=[_has_baseline],
)
