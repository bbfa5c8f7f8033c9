"""The pages that only JavaScript links to, and that a bot without JavaScript finds all the same."""

from collections.abc import Mapping

from render_crawler._analysis.bots.results import BotResult
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._model.bots import Bot


def listed_hidden_pages(index: CrawlIndex) -> list[int]:
    """Without hash routes, since a bot drops what follows the #, in a sitemap too."""
    listed = (node for node in real_pages(index) if node in index.sitemaps.listed)
    return [node for node in listed if index.reach.is_hidden(node) and not index.graph.is_route(node)]


def found_by_sitemap(index: CrawlIndex, results: Mapping[Bot, BotResult]) -> dict[Bot, list[int]]:
    """For each bot that runs no JavaScript. robots.txt may forbid it a page, or the sitemap itself."""
    listed = listed_hidden_pages(index)
    return {bot: list(filter(result.reach.loads, listed)) for bot, result in results.items() if not bot.runs_scripts}
