"""Pages that were good in the baseline, and that a visitor or a search engine no longer gets."""

from collections.abc import Iterator
from http import HTTPStatus

from render_crawler._analysis.bots.page_access import PageAccess
from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.answers import Answer, answers_from
from render_crawler._analysis.derived.causes import missing
from render_crawler._analysis.derived.page_text import has_gone_blank
from render_crawler._analysis.derived.search_signals import robots_rules
from render_crawler._analysis.derived.sitemap_troubles import may_lack_listed_pages
from render_crawler._analysis.derived.soft_404s import soft_404s
from render_crawler._analysis.derived.url_today import url_today
from render_crawler._analysis.earlier_pages import EarlierPage, EarlierPages
from render_crawler._analysis.requirements import sitemaps_were_read
from render_crawler._analysis.results import Finding
from render_crawler._model.bots import GOOGLEBOT
from render_crawler._model.enums import Outcome, SkipReason
from render_crawler._model.records import Facts, Page
from render_crawler._policy.sign_in import is_sign_in_page

_NOT_REACHED = "no link leads there any more"
_BEHIND_SIGN_IN = "now redirects to a sign-in page"
_NOW_NOINDEX = "is now noindex"


def find(index: CrawlIndex) -> Iterator[Finding]:
    assert index.earlier_pages is not None
    is_complete = Coverage(index).complete
    ways = _WaysIn(index.earlier_pages, index)
    google = PageAccess(index, GOOGLEBOT)
    for portable_url, earlier in index.earlier_pages.items():
        url = url_today(earlier.url, portable_url, index)
        node = index.graph.nodes.get(url)
        if node in index.pages:
            answers = list(answers_from(url, index))
            finding = (
                _judge_answers(url, answers, earlier, index)
                or _judge_rule_for_google(url, earlier, google)
                or _judge_text(index.pages[node], earlier, index)
            )
            if finding:
                yield finding
        elif node in index.skips:
            # Any other rule is the user's, and the page is still linked.
            if index.skips[node].reason == SkipReason.ROBOTS:
                detail = f"robots.txt now forbids it ({index.skips[node].detail})"
                yield Finding(CHECK.kind, url, detail, cause=detail)
        elif is_complete and _would_have_been_found(earlier, index) and ways.was_open(earlier.parent):
            if finding := _judge_unlinked(url, earlier, index):
                yield finding


def _judge_rule_for_google(url: str, earlier: EarlierPage, google: PageAccess) -> Finding | None:
    """Whoever crawls with --ignore-robots-txt knows that this copy of the site is closed, as staging often is."""
    if not earlier.was_open_to_google or google.index.options.get("ignore_robots_txt"):
        return None
    rule = google.forbidding_rule(url)
    if rule is None:
        return None
    detail = f"robots.txt now forbids it to {GOOGLEBOT.title} ({rule.line})"
    return Finding(CHECK.kind, url, detail, cause=detail)


def _judge_text(page: Page, earlier: EarlierPage, index: CrawlIndex) -> Finding | None:
    if page.outcome != Outcome.OK or not has_gone_blank(page, earlier, index):
        return None
    detail = f"now has no main text, even with JavaScript ({earlier.main_words:,} words before)"
    return Finding(CHECK.kind, page.url, detail)


def _judge_unlinked(url: str, earlier: EarlierPage, index: CrawlIndex) -> Finding | None:
    """With --previous, the crawl has asked for it all the same."""
    answers = list(answers_from(url, index))
    if finding := _judge_answers(url, answers, earlier, index):
        return finding
    has_moved = len(answers) > 1 and answers[-1].facts is not None and not answers[-1].redirect_to
    may_still_be_listed = earlier.needed_option == "sitemaps" and may_lack_listed_pages(index, earlier.sitemap_troubles)
    return None if has_moved or may_still_be_listed else Finding(CHECK.kind, url, _NOT_REACHED, cause=_NOT_REACHED)


class _WaysIn:
    """Tells a page that has lost its links from one that lies behind a page which this crawl did not read."""

    def __init__(self, earlier_pages: EarlierPages, index: CrawlIndex) -> None:
        self._earlier_pages = earlier_pages
        self._index = index
        self._verdicts: dict[str | None, bool] = {None: True}

    def was_open(self, parent: str | None) -> bool:
        """Judges by the nearest page on the earlier chain that this crawl has come across."""
        unseen = []
        while parent is not None and parent not in self._verdicts:
            unseen.append(parent)
            # For now. The same path on two origins of a site can make a chain come back to itself.
            self._verdicts[parent] = True
            earlier = self._earlier_pages[parent]
            node = self._index.graph.nodes.get(url_today(earlier.url, parent, self._index))
            if node is None:
                parent = earlier.parent
            else:
                self._verdicts[parent] = not self._was_passed_over(node)
        self._verdicts |= dict.fromkeys(unseen, self._verdicts[parent])
        return self._verdicts[parent]

    def _was_passed_over(self, node: int) -> bool:
        if node in self._index.skips:
            return self._index.skips[node].reason != SkipReason.ROBOTS
        return node in self._index.pages and self._index.pages[node].status == HTTPStatus.TOO_MANY_REQUESTS


def _judge_answers(url: str, answers: list[Answer], earlier: EarlierPage, index: CrawlIndex) -> Finding | None:
    if not answers:
        return None
    last = answers[-1]
    subject = "" if len(answers) == 1 else f"redirects to {index.short_url(last.url)}, which "
    if last.error:
        return Finding(CHECK.kind, url, f"{subject}is now broken ({last.error})", cause=missing(last.url, index))
    for answer in answers:
        soft_404 = soft_404s(index).get(answer.url)
        if soft_404 and not _shows_the_same_text(answer.url, earlier, index):
            severity = Severity.HIGH if soft_404.is_certain else Severity.MEDIUM
            return Finding(CHECK.kind, url, "is now a soft 404", severity=severity, cause=missing(answer.url, index))
    if last.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return Finding(CHECK.kind, url, f"{subject}now answers {last.status}", cause=f"status {last.status}")
    if any(answer.url == last.redirect_to for answer in answers):
        return Finding(CHECK.kind, url, "now redirects in a loop")
    destination = last.redirect_to or last.url
    if is_sign_in_page(destination, coming_from=url) and not is_sign_in_page(url, coming_from=url):
        return Finding(CHECK.kind, url, _BEHIND_SIGN_IN, cause=_BEHIND_SIGN_IN)
    if last.is_noindex and not earlier.was_noindex and _would_have_seen_noindex(last.url, earlier, index):
        return Finding(CHECK.kind, url, subject + _NOW_NOINDEX, cause=_NOW_NOINDEX)
    return None


def _sides_seen_before(page: Page, earlier: EarlierPage) -> list[Facts]:
    """Today's facts, for the sides of the page that the baseline has too."""
    return [facts for facts in (page.served, page.live if earlier.was_rendered else None) if facts]


def _shows_the_same_text(url: str, earlier: EarlierPage, index: CrawlIndex) -> bool:
    """It was a soft 404 then too, if the baseline had no means to tell."""
    page = index.page_at(url)
    if page is None or (earlier.was_rendered and not earlier.was_read_by_first_release):
        return False
    return any(facts.text_hash == earlier.text_hash for facts in _sides_seen_before(page, earlier))


def _would_have_seen_noindex(url: str, earlier: EarlierPage, index: CrawlIndex) -> bool:
    page = index.page_at(url)
    agent = None if earlier.was_read_by_first_release else GOOGLEBOT.name
    return page is None or any("noindex" in robots_rules(facts, agent) for facts in _sides_seen_before(page, earlier))


def _would_have_been_found(earlier: EarlierPage, index: CrawlIndex) -> bool:
    """False if this crawl did not look as hard as the earlier one."""
    if earlier.needed_scripts and not index.ran_scripts:
        return False
    if earlier.needed_option == "sitemaps":
        return sitemaps_were_read(index) is None
    return earlier.needed_option is None or bool(index.options.get(earlier.needed_option))


def _has_baseline(index: CrawlIndex) -> str | None:
    return (
        "there is nothing to compare with; give an earlier log with --baseline" if index.earlier_pages is None else None
    )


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
