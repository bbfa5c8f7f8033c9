"""Whether a crawl with --as got no page because the site keeps that bot out."""

from typing import NamedTuple

from render_crawler._analysis.bots.unloaded_urls import forbidden_urls, refused_urls
from render_crawler._analysis.bots.verdicts import Rule
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._model.bots import Bot


class ShutOut(NamedTuple):
    """One of the last two fields is set."""

    bot: Bot
    url: str
    status: int | None = None
    rule: Rule | None = None


def find_shut_out(index: CrawlIndex) -> ShutOut | None:
    bot = index.runs.bot
    if bot is None or index.ok_pages:
        return None
    for page in refused_urls(index).values():
        return ShutOut(bot, page.url, status=page.status)
    for node, rule in forbidden_urls(index)[bot].items():
        return ShutOut(bot, index.graph.urls[node], rule=rule)
    return None
