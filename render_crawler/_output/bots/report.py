"""The output of `bots`, and its headline for `compare`."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from render_crawler._analysis.bots.results import BotResult, results_by_bot, unloaded_urls
from render_crawler._analysis.bots.verdicts import Reason
from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.wording import counted
from render_crawler._model.bots import Bot
from render_crawler._output.bots.advice import advice_lines
from render_crawler._output.bots.caveats import caveats
from render_crawler._output.bots.wording import grouped, named
from render_crawler._output.escaping import one_line

_HEADINGS = ("Bot", "Runs JavaScript", "Readable", *Reason, "Unknown")
REASON_MEANINGS = {
    Reason.ROBOTS: "its robots.txt rules forbid the page",
    Reason.LINKS: "no link that it follows leads there",
    Reason.NOINDEX: "the page asks not to be indexed",
    Reason.CONTENT: "it does not get the page's main text",
}
_MEANING_WIDTH = max(map(len, REASON_MEANINGS)) + 2


class BotsReport:
    def __init__(self, log: Path) -> None:
        self._index = CrawlIndex.with_start_url(log)
        self._results = results_by_bot(self._index)

    def as_data(self) -> dict[str, object]:
        unloaded = unloaded_urls(self._index)
        return {
            "complete": Coverage(self._index).complete,
            "bots": {bot.name: self._data_of(bot, result, unloaded) for bot, result in self._results.items()},
        }

    def caveats(self) -> list[str]:
        return [one_line(caveat) for caveat in caveats(self._index, self._results)]

    def lines(self) -> list[str]:
        index = self._index
        pages = counted(len(real_pages(index)), "page")
        so_far = "" if Coverage(index).complete else " read so far"
        lines = [f"What each bot can read of the {pages}{so_far} at {index.origin}", "", *self._table()]
        for part in (list(self._meanings()), list(advice_lines(index, self._results)), self.caveats()):
            if part:
                lines += ["", *part]
        return [one_line(line) for line in lines]

    def _data_of(self, bot: Bot, result: BotResult, unloaded: list[str]) -> dict[str, object]:
        urls = self._index.graph.urls
        verdicts = result.verdicts
        return {
            "scripts": bot.runs_scripts,
            "readable": [urls[node] for node in self._index.ok_pages if node not in verdicts],
            "missed": {urls[node]: verdict.reason for node, verdict in verdicts.items() if verdict.reason},
            "unknown": [*(urls[node] for node, verdict in verdicts.items() if not verdict.reason), *unloaded],
        }

    def _table(self) -> Iterator[str]:
        unloaded_count = len(unloaded_urls(self._index))
        rows: list[tuple[str, ...]] = [_HEADINGS]
        for bot, result in self._results.items():
            lost = [*(result.counts[reason] for reason in Reason), result.counts[None] + unloaded_count]
            figures = [f"{count:,}" if count else "-" for count in lost]
            rows.append((bot.title, "yes" if bot.runs_scripts else "no", f"{result.readable_count:,}", *figures))
        name_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        for name, *cells in rows:
            aligned = (cell.rjust(width) for cell, width in zip(cells, widths, strict=True))
            yield "  ".join(["", name.ljust(name_width), *aligned])

    def _meanings(self) -> Iterator[str]:
        for reason, meaning in REASON_MEANINGS.items():
            if any(result.counts[reason] for result in self._results.values()):
                yield f"  {reason + ':':<{_MEANING_WIDTH}}{meaning}"


def headline(index: CrawlIndex) -> str | None:
    """None for a log that lacks what it takes."""
    if not index.robots_files:
        return None
    results = results_by_bot(index)
    groups = grouped(results, lambda bot: _figures_of(results, bot))
    parts = [f"{figures} for {named(bots)}" for figures, bots in groups.items()]
    return f"Pages that bots can read: {'; '.join(parts)}."


def _figures_of(results: Mapping[Bot, BotResult], bot: Bot) -> str:
    result = results[bot]
    unknown = f" ({result.counts[None]:,} unknown)" if result.counts[None] else ""
    return f"{result.readable_count:,}{unknown}"
