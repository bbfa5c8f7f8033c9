"""What comes before any other result: that Googlebot, or the bot of --as, can read nothing or almost nothing."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from render_crawler._analysis.bots.results import BotResult
from render_crawler._analysis.bots.unloaded_urls import forbidden_sitemap_urls, urls_refused_to
from render_crawler._analysis.bots.verdicts import Cause
from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.wording import counted
from render_crawler._model.bots import GOOGLEBOT, Bot
from render_crawler._output.bots.why import describe_page
from render_crawler._output.bots.wording import address

_SHARE_OF_ALMOST_NOTHING = 1 / 5


class VisibilityWarning(NamedTuple):
    headline: str
    # A page that is missed for the commonest cause, and that cause.
    example: str


def visibility_warning(index: CrawlIndex, results: Mapping[Bot, BotResult]) -> VisibilityWarning | None:
    bot = index.runs.bot or GOOGLEBOT
    result = results[bot]
    unloaded = [*forbidden_sitemap_urls(bot, index), *urls_refused_to(bot, index)]
    total = len(real_pages(index)) + len(unloaded)
    # A page that the log cannot judge may be readable.
    at_most = result.readable_count + result.counts[None]
    if not total or at_most > _SHARE_OF_ALMOST_NOTHING * total:
        return None
    amount = "almost nothing" if at_most else "nothing"
    if any(_may_read_a_part(node, result) for node in result.counted_verdicts):
        amount += " in full"
    limit = "at most " if result.counts[None] else ""
    so_far = "" if Coverage(index).complete else " so far"
    headline = f"{bot.title} can read {amount}{so_far}: {limit}{at_most:,} of {counted(total, 'page')}."
    node = _typical_miss(result, unloaded)
    _heading, explanation = describe_page(node, bot, result)
    page = address(index.graph.urls[node], index)
    return VisibilityWarning(headline, f"It misses {'the home page' if page == '/' else page} because {explanation}.")


def visibility_warning_lines(index: CrawlIndex, results: Mapping[Bot, BotResult]) -> list[str]:
    return list(visibility_warning(index, results) or ())


def _may_read_a_part(node: int, result: BotResult) -> bool:
    """A forbidden answer is known to hold some of the page's text, and scripts may write the rest without it."""
    if result.verdicts[node].cause is not Cause.REQUEST_FORBIDDEN:
        return False
    requests = result.access.forbidden_requests(result.access.index.pages[node])
    return any(request.holds_text for request in requests)


def _typical_miss(result: BotResult, unloaded: list[int]) -> int:
    missed = {node: verdict.cause for node, verdict in result.counted_verdicts.items() if verdict.reason}
    if len(unloaded) > len(missed):
        return min(unloaded)
    [(commonest, _count)] = Counter(missed.values()).most_common(1)
    return min(node for node, cause in missed.items() if cause is commonest)
