"""The URLs that may be pages, but that the crawl was not allowed or not able to load."""

from render_crawler._analysis.bots.page_access import PageAccess
from render_crawler._analysis.bots.verdicts import Rule
from render_crawler._analysis.crawl_index import CrawlIndex, once_per_index
from render_crawler._analysis.derived.dead_ends import is_forbidden_for_missing, turned_crawler_away
from render_crawler._model.bots import BOT_REFUSAL_STATUSES, BOTS, Bot
from render_crawler._model.enums import SkipReason, UrlState
from render_crawler._model.records import Page

_NOT_LOADED_YET = (UrlState.QUEUED, UrlState.FAILED)
# The other skipped URLs are outside what the user asked about.
_HELD_BACK = (SkipReason.ROBOTS, SkipReason.ROBOTS_UNREACHABLE, SkipReason.DEPTH)


def unloaded_urls(index: CrawlIndex) -> list[str]:
    nodes = [node for node, state in enumerate(index.graph.states) if state in _NOT_LOADED_YET]
    nodes += [node for node, skip in index.skips.items() if skip.reason in _HELD_BACK]
    nodes += [node for node, page in index.pages.items() if turned_crawler_away(page, index)]
    return [index.graph.urls[node] for node in sorted({*nodes, *refused_urls(index)})]


@once_per_index
def refused_urls(index: CrawlIndex) -> dict[int, Page]:
    """By node, the answers with which the server turned away the bot of --as. They say nothing of other bots."""
    if index.runs.bot is None:
        return {}
    return {
        node: page
        for node, page in index.pages.items()
        if page.status in BOT_REFUSAL_STATUSES and not is_forbidden_for_missing(page.url, page.status, index)
    }


def urls_refused_to(bot: Bot, index: CrawlIndex) -> list[int]:
    return list(refused_urls(index)) if bot is index.runs.bot else []


@once_per_index
def forbidden_urls(index: CrawlIndex) -> dict[Bot, dict[int, Rule]]:
    """For each bot, the nodes that robots.txt forbids both to it and to the crawl, each with the bot's rule."""
    skipped = {node: skip.url for node, skip in index.skips.items() if skip.reason == SkipReason.ROBOTS}
    # Bots with the same rules share one result, since a shop may have a forbidden URL for each product.
    by_rules: dict[tuple[str, ...], dict[int, Rule]] = {}
    by_bot = {}
    for bot in BOTS.values():
        rules = tuple(file.rules_for(bot.robots_groups).rules for file in index.robots_files.values())
        if rules not in by_rules:
            access = PageAccess(index, bot)
            by_rules[rules] = {node: rule for node, url in skipped.items() if (rule := access.forbidding_rule(url))}
        by_bot[bot] = by_rules[rules]
    return by_bot


def forbidden_sitemap_urls(bot: Bot, index: CrawlIndex) -> list[int]:
    """The nodes of those that the site itself names as its pages. The others may be carts and searches."""
    return [node for node in forbidden_urls(index)[bot] if node in index.sitemaps.listed]
