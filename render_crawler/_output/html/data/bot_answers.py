"""Which bots miss each address and why, for the table of pages. Addresses that fare alike share one row."""

from collections.abc import Mapping

from render_crawler._analysis.bots.results import UNKNOWN, BotResult
from render_crawler._analysis.bots.unloaded_urls import forbidden_urls
from render_crawler._analysis.bots.verdicts import Reason
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._model.bots import Bot
from render_crawler._output.bots.wording import grouped, named
from render_crawler._output.html.data.numbering import Numbering
from render_crawler._output.html.summary.bots import REASON_LABELS

_LABELS: dict[str, str] = {**{str(reason): label for reason, label in REASON_LABELS.items()}, UNKNOWN: "Unknown"}


class BotAnswers:
    def __init__(self, index: CrawlIndex, results: Mapping[Bot, BotResult]) -> None:
        self._index = index
        self._results = results
        self._positions: Numbering[tuple[str, ...]] = Numbering()

    def position_of(self, node: int | None) -> int | None:
        """In `rows`. None for an address that is neither a good page nor forbidden to a bot."""
        if node is None:
            return None
        if node in self._index.ok_pages:
            return self._positions[tuple(result.answer_for(node) for result in self._results.values())]
        forbidden = forbidden_urls(self._index)
        answers = tuple(Reason.ROBOTS if node in forbidden[bot] else UNKNOWN for bot in self._results)
        return self._positions[answers] if Reason.ROBOTS in answers else None

    def rows(self) -> list[tuple[list[str], tuple[str, ...]]]:
        """Each has the lines of a cell, and the words of `export` for each bot."""
        return [(self._lines(answers), answers) for answers in self._positions]

    def _lines(self, answers: tuple[str, ...]) -> list[str]:
        by_bot = dict(zip(self._results, answers, strict=True))
        groups = grouped(by_bot, by_bot.__getitem__)
        return [f"{_LABELS[answer]}: {named(bots)}" for answer, bots in groups.items() if answer in _LABELS]
