"""The verdicts on all of a log's pages, for each bot."""

from collections import Counter
from collections.abc import Hashable

from render_crawler._analysis.bots.change import NO_CHANGE, Change
from render_crawler._analysis.bots.page_access import PageAccess
from render_crawler._analysis.bots.reach import BotReach
from render_crawler._analysis.bots.verdicts import Cause, Reason, Verdict
from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index
from render_crawler._analysis.derived.search_signals import agents_named
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._model.bots import BOTS, Bot
from render_crawler._model.records import Page

READABLE = "readable"
UNKNOWN = "unknown"


class BotResult:
    def __init__(self, index: CrawlIndex, bot: Bot, change: Change = NO_CHANGE) -> None:
        self.access = PageAccess(index, bot, change)
        self.reach = BotReach(self.access)
        # By node, for the `ok` pages that are not known to be readable.
        self.verdicts = {node: verdict for node, page in index.ok_pages.items() if (verdict := self._judge(node, page))}
        # These three leave out soft 404s, as all counts do.
        pages = real_pages(index)
        self.counted_verdicts = {node: verdict for node, verdict in self.verdicts.items() if node in pages}
        self.readable_count = len(pages) - len(self.counted_verdicts)
        self.counts: Counter[Reason | None] = Counter(verdict.reason for verdict in self.counted_verdicts.values())

    def answer_for(self, node: int) -> str:
        """For an `ok` page, the word of a spreadsheet: "readable", "unknown" or the reason."""
        verdict = self.verdicts.get(node)
        if verdict is None:
            return READABLE
        return verdict.reason or UNKNOWN

    def _judge(self, node: int, page: Page) -> Verdict | None:
        """A reason that is certain comes before any doubt."""
        access = self.access
        if rule := access.forbidding_rule(page.url):
            return Verdict(Cause.PAGE_FORBIDDEN, rule)
        if access.index.graph.is_route(node) and not access.change.uses_paths_for_routes:
            return Verdict(Cause.HASH_ROUTE)
        if access.index.runs.bot not in (None, access.bot):
            return Verdict(Cause.CRAWLED_AS_ANOTHER)
        if not self.reach.is_possible(node):
            return Verdict(Cause.NOT_REACHED)
        on_page = [access.verdict_on_noindex(node, page), access.verdict_on_text(node, page)]
        verdicts = [verdict for verdict in on_page if verdict]
        for verdict in verdicts:
            if verdict.reason:
                return verdict
        if not access.knows_robots_txt(page.url):
            return Verdict(Cause.NO_ROBOTS_TXT)
        if verdicts:
            return verdicts[0]
        if page.audit.behind_cookie_gate:
            return Verdict(Cause.COOKIE_GATE)
        return None if self.reach.is_certain(node) else Verdict(Cause.MAY_BE_REACHED)


def results_by_bot(index: CrawlIndex) -> dict[Bot, BotResult]:
    """Bots that a site cannot tell apart share one result."""
    results: dict[Hashable, BotResult] = {}
    by_bot = {}
    for bot in BOTS.values():
        treatment = _treatment_of(bot, index)
        if treatment not in results:
            results[treatment] = BotResult(index, bot)
        by_bot[bot] = results[treatment]
    return by_bot


def _treatment_of(bot: Bot, index: CrawlIndex) -> Hashable:
    if bot.runs_scripts or bot is index.runs.bot or bot.name in _agents_in_rules(index):
        return bot
    return tuple(file.rules_for(bot.robots_groups).rules for file in index.robots_files.values())


@once_per_index
def _agents_in_rules(index: CrawlIndex) -> set[str | None]:
    sides = (facts for page in index.pages.values() for facts in (page.served, page.live))
    return {agent for facts in sides if facts and facts.robots for agent in agents_named(facts)}
