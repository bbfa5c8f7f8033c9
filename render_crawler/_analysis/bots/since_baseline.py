"""Which pages each bot has lost or gained since a baseline. Only a page that both crawls judged counts."""

from typing import NamedTuple

from render_crawler._analysis.bots.results import BotResult, results_by_bot
from render_crawler._analysis.bots.verdicts import Cause
from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._model.bots import Bot


class BotChange(NamedTuple):
    """Nodes of today's crawl."""

    lost: tuple[int, ...]
    gained: tuple[int, ...]


class EarlierBots:
    def __init__(self, index: CrawlIndex) -> None:
        self._ran_scripts = index.ran_scripts
        results = results_by_bot(index)
        by_url = {
            result: {index.portable_url(index.graph.urls[node]): can for node, can in _can_read(result).items()}
            for result in set(results.values())
        }
        self._could_read = {bot: by_url[result] for bot, result in results.items()}

    def change_for(self, bot: Bot, result: BotResult) -> BotChange:
        index = result.access.index
        # Without scripts, what a bot can read is only estimated.
        if index.ran_scripts != self._ran_scripts:
            return BotChange((), ())
        changed = {
            node: can_read
            for node, can_read in _can_read(result).items()
            if self._could_read[bot].get(index.portable_url(index.graph.urls[node]), can_read) != can_read
        }
        return BotChange(
            lost=tuple(node for node, can_read in changed.items() if not can_read),
            gained=tuple(node for node, can_read in changed.items() if can_read),
        )


def _can_read(result: BotResult) -> dict[int, bool]:
    """Without the pages of which that is unknown."""
    index = result.access.index
    is_complete = Coverage(index).complete
    can_read = dict.fromkeys(real_pages(index), True)
    for node, verdict in result.counted_verdicts.items():
        # An unread page may hold the link to it.
        if verdict.reason is None or (verdict.cause is Cause.NOT_REACHED and not is_complete):
            del can_read[node]
        else:
            can_read[node] = False
    return can_read
