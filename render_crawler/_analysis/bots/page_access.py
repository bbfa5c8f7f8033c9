"""What one bot may do with a single page, and what it gets from it. How it comes there is left to reach.py."""

from http import HTTPStatus

from render_crawler._analysis.bots.change import NO_CHANGE, Change
from render_crawler._analysis.bots.verdicts import Cause, Rule, Verdict
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.page_text import (
    is_served_empty,
    is_text_served,
    loses_its_text,
    may_be_blank,
    needs_scripts_to_read,
)
from render_crawler._analysis.derived.refused_requests import may_lack_its_text, pages_left_blank, refused_requests
from render_crawler._analysis.derived.search_signals import has_expired, robots_rules
from render_crawler._analysis.runs import is_from_first_release
from render_crawler._model.audit import ForbiddenRequest
from render_crawler._model.bots import GOOGLEBOT, Bot
from render_crawler._model.records import Facts, Page
from render_crawler._policy.not_found import SHELL_WORDS, main_words_of
from render_crawler._policy.robots import Robots
from render_crawler._urls.parts import origin_of

_MOST_WORDS_OF_A_NOTICE = 20


class PageAccess:
    def __init__(self, index: CrawlIndex, bot: Bot, change: Change = NO_CHANGE) -> None:
        self.index = index
        self.bot = bot
        self.change = change
        self._robots = {origin: self._rules_at(origin) for origin in index.robots_files}

    def knows_robots_txt(self, url: str) -> bool:
        return origin_of(url) in self._robots

    def forbidding_rule(self, url: str) -> Rule | None:
        origin = origin_of(url)
        line = self._robots[origin].refusal(url) if origin in self._robots else None
        return Rule(origin, line) if line else None

    def gets_error(self, page: Page) -> bool:
        """An app's shell may come with status 404. A visitor sees the page all the same, but a bot stops there."""
        return page.status == HTTPStatus.NOT_FOUND and not self.change.answers_with_200

    def is_told(self, rule: str, facts: Facts | None) -> bool:
        if facts is None or not facts.robots or (rule == "noindex" and self.change.drops_noindex):
            return False
        return rule in robots_rules(facts, self.bot.name)

    def sees_live_page(self, node: int, page: Page) -> bool:
        if node in self.change.prerendered:
            return True
        if not self.bot.runs_scripts or any(request.stops_scripts for request in self.forbidden_requests(page)):
            return False
        return self.bot is not GOOGLEBOT or not self.is_told("noindex", page.served)

    def forbidden_requests(self, page: Page) -> list[ForbiddenRequest]:
        return [
            request
            for request in page.audit.forbidden_to_bots
            if self.bot.name in request.bots and rule_of(request) != self.change.dropped_rule
        ]

    def verdict_on_noindex(self, node: int, page: Page) -> Verdict | None:
        has_date_passed = self.bot is GOOGLEBOT and not self.change.drops_noindex and has_expired(page)
        if has_date_passed or self.is_told("noindex", page.served):
            return Verdict(Cause.NOINDEX)
        if not self.is_told("noindex", page.live) or not self.sees_live_page(node, page):
            return None
        if forbidden := self.forbidden_requests(page):
            return Verdict(Cause.MAY_NEED_REQUEST, rule_of(forbidden[0]), forbidden[0].url)
        # An app makes its error view `noindex`, and the crawl may have caused that view.
        if refused_requests(page, self.index) and loses_its_text(page, self.index):
            return Verdict(Cause.NOT_DRAWN)
        return Verdict(Cause.NOINDEX)

    def verdict_on_text(self, node: int, page: Page) -> Verdict | None:
        """None if the bot gets the main text."""
        if self.gets_error(page):
            return Verdict(Cause.STATUS_404)
        if node in self.change.prerendered:
            # Prerendering adds no text that the crawl did not see, unless the crawl was kept from running the page.
            was_run = page.live is not None and node not in pages_left_blank(self.index)
            return Verdict(Cause.NO_TEXT) if was_run and may_be_blank(page) else None
        if page.live is None:
            return self._verdict_on_unrendered(page)
        if node in pages_left_blank(self.index):
            return self._verdict_after_refusal(page) if self.bot.runs_scripts else Verdict(Cause.SERVED_EMPTY)
        if self._may_show_only_a_notice(page):
            return Verdict(Cause.NOT_DRAWN)
        if is_text_served(page, self.index):
            return self._verdict_on_served_text(node, page)
        return self._verdict_on_scripted_text(page) if self.bot.runs_scripts else Verdict(Cause.NEEDS_SCRIPTS)

    def _verdict_on_served_text(self, node: int, page: Page) -> Verdict | None:
        if not loses_its_text(page, self.index):
            return Verdict(Cause.NO_TEXT) if may_be_blank(page) else None
        if not self.sees_live_page(node, page):
            return None
        return self._verdict_after_refusal(page) if refused_requests(page, self.index) else Verdict(Cause.TEXT_REMOVED)

    def _may_show_only_a_notice(self, page: Page) -> bool:
        """Such as that it is loading, after the crawl was refused one of its requests."""
        if not may_lack_its_text(page, self.index) or needs_scripts_to_read(page, self.index):
            return False
        return main_words_of(shown_facts(page)) <= _MOST_WORDS_OF_A_NOTICE

    def _verdict_on_unrendered(self, page: Page) -> Verdict | None:
        # `--mode auto` leaves a page unrendered only where scripts add nothing to others of its kind.
        if self.index.ran_scripts:
            return Verdict(Cause.NO_TEXT) if may_be_blank(page) else None
        if self.bot is self.index.runs.bot and is_served_empty(page):
            return Verdict(Cause.SERVED_EMPTY)
        serves_text = page.served is not None and main_words_of(page.served) >= SHELL_WORDS
        return None if serves_text and not self.bot.runs_scripts else Verdict(Cause.SCRIPTS_NOT_RUN)

    def _verdict_after_refusal(self, page: Page) -> Verdict:
        """For a page that showed the crawl no text. A bot gets the same if it is refused all that the crawl was."""
        forbidden = self.forbidden_requests(page)
        is_refused_the_same = {request.url for request in forbidden}.issuperset(refused_requests(page, self.index))
        for request in forbidden:
            if request.stops_scripts or is_refused_the_same or self.bot is self.index.runs.bot:
                is_an_example = len(forbidden) > 1 and not request.stops_scripts
                return Verdict(Cause.REQUEST_FORBIDDEN, rule_of(request), request.url, is_an_example)
        return Verdict(Cause.NOT_DRAWN)

    def _verdict_on_scripted_text(self, page: Page) -> Verdict | None:
        forbidden = self.forbidden_requests(page)
        for request in forbidden:
            if request.stops_scripts or request.holds_text:
                return Verdict(Cause.REQUEST_FORBIDDEN, rule_of(request), request.url)
        if forbidden:
            return Verdict(Cause.MAY_NEED_REQUEST, rule_of(forbidden[0]), forbidden[0].url)
        may_show_an_error = page.audit.failed_requests and main_words_of(shown_facts(page)) < SHELL_WORDS
        if may_show_an_error or not needs_scripts_to_read(page, self.index):
            return Verdict(Cause.NOT_DRAWN)
        # Release 0.1.0 did not hold a page's requests against the bots' rules.
        return Verdict(Cause.NO_ROBOTS_TXT) if page.live and is_from_first_release(page.live) else None

    def _rules_at(self, origin: str) -> Robots:
        robots = self.index.robots_files[origin].rules_for(self.bot.robots_groups)
        dropped = self.change.dropped_rule
        if dropped is None or dropped.origin != origin:
            return robots
        return Robots("\n".join(line for line in robots.rules.split("\n") if line != dropped.line))


def rule_of(request: ForbiddenRequest) -> Rule:
    return Rule(origin_of(request.url), request.line)
