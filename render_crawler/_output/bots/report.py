"""The output of `bots`, and its headline for `compare`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from render_crawler._analysis.bots.results import BotResult, results_by_bot
from render_crawler._analysis.bots.unloaded_urls import forbidden_urls, refused_urls, unloaded_urls, urls_refused_to
from render_crawler._analysis.bots.verdicts import Reason
from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.wording import counted
from render_crawler._model.bots import Bot
from render_crawler._output.bots.advice import advice_lines
from render_crawler._output.bots.notices import bot_notices
from render_crawler._output.bots.visibility_warning import visibility_warning_lines
from render_crawler._output.bots.wording import grouped, named
from render_crawler._output.escaping import one_line

_HEADINGS_BEFORE_REASONS = ("Bot", "Used for", "Runs JavaScript", "Readable")
# The first ones. The others are aligned as numbers are.
_TEXT_COLUMNS = 2
_GAP = "  "
REASON_MEANINGS = {
    Reason.ROBOTS: "its robots.txt rules forbid the page",
    Reason.LINKS: "no link that it follows leads there, and no sitemap that the crawl read",
    Reason.NOINDEX: "the page asks not to be indexed",
    Reason.CONTENT: "it does not get the page's main text",
}
# No `Reason`, since those are the words of the JSON, and apply to pages that loaded.
_REFUSED = "refused"
REFUSAL_MEANING = "the server turned away a crawl that was made under its name"
_MEANING_WIDTH = max(map(len, REASON_MEANINGS)) + 2


class BotsReport:
    def __init__(self, index: CrawlIndex, results: dict[Bot, BotResult]) -> None:
        self._index = index
        self._results = results
        self._unloaded = unloaded_urls(index)
        # By the heading of each column of missed pages.
        self._meanings = {str(reason): meaning for reason, meaning in REASON_MEANINGS.items()}
        if refused_urls(index):
            self._meanings[_REFUSED] = REFUSAL_MEANING

    @classmethod
    def of_log(cls, log: Path) -> "BotsReport":
        index = CrawlIndex.with_start_url(log)
        return cls(index, results_by_bot(index))

    def as_data(self) -> dict[str, object]:
        return {
            "complete": Coverage(self._index).complete,
            "bots": {bot.name: self._data_of(bot, result) for bot, result in self._results.items()},
        }

    def caveats(self) -> list[str]:
        return [one_line(str(notice)) for notice in bot_notices(self._index, self._results)]

    def lines(self) -> list[str]:
        index = self._index
        so_far = "" if Coverage(index).complete else " found so far"
        lines = [f"What each bot can read of the {describe_total(index)}{so_far} at {index.origin}", "", *self._table()]
        if lead := self._lead():
            lines = [*lead, "", *lines]
        for part in (list(self._legend()), list(advice_lines(index, self._results)), self.caveats()):
            if part:
                lines += ["", *part]
        return [one_line(line) for line in lines]

    def _data_of(self, bot: Bot, result: BotResult) -> dict[str, object]:
        urls = self._index.graph.urls
        verdicts = result.verdicts
        return {
            "scripts": bot.runs_scripts,
            "readable": [urls[node] for node in self._index.ok_pages if node not in verdicts],
            "missed": {urls[node]: verdict.reason for node, verdict in verdicts.items() if verdict.reason},
            "unknown": [*(urls[node] for node, verdict in verdicts.items() if not verdict.reason), *self._unloaded],
        }

    def _lead(self) -> list[str]:
        """What matters more than the table, if anything does."""
        end = self._index.runs.end
        if not self._index.ok_pages and end and end.detail:
            # It says why the crawl got no page, such as that the bot of --as is shut out.
            return [end.detail]
        return visibility_warning_lines(self._index, self._results)

    def _table(self) -> Iterator[str]:
        headings = (*_HEADINGS_BEFORE_REASONS, *self._meanings, "Unknown")
        rows = [headings, *map(self._row, self._results)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        first_reason = len(_HEADINGS_BEFORE_REASONS)
        yield _GAP.join(["", *(" " * width for width in widths[:first_reason]), "Missed because of"])
        for row in rows:
            cells = [cell.rjust(width) for cell, width in zip(row, widths, strict=True)]
            cells[:_TEXT_COLUMNS] = map(str.ljust, row[:_TEXT_COLUMNS], widths)
            yield _GAP.join(["", *cells])

    def _row(self, bot: Bot) -> tuple[str, ...]:
        counts = self._counts(bot)
        figures = [f"{counts[reason]:,}" if counts[reason] else "-" for reason in (*self._meanings, None)]
        runs_scripts = "yes" if bot.runs_scripts else "no"
        return bot.title, bot.serves, runs_scripts, f"{self._results[bot].readable_count:,}", *figures

    def _counts(self, bot: Bot) -> Counter[str | None]:
        """With the URLs that the crawl did not load. None stands for unknown."""
        counts: Counter[str | None] = Counter(self._results[bot].counts.elements())
        forbidden_count = len(forbidden_urls(self._index)[bot])
        counts[Reason.ROBOTS] += forbidden_count
        counts[_REFUSED] = len(urls_refused_to(bot, self._index))
        counts[None] += len(self._unloaded) - forbidden_count - counts[_REFUSED]
        return counts

    def _legend(self) -> Iterator[str]:
        for reason, meaning in self._meanings.items():
            if any(self._counts(bot)[reason] for bot in self._results):
                yield f"  {reason + ':':<{_MEANING_WIDTH}}{meaning}"


def describe_total(index: CrawlIndex) -> str:
    """What each row of a table of the bots adds up to."""
    page_count = len(real_pages(index))
    pages = counted(page_count, "page")
    if unloaded_count := len(unloaded_urls(index)):
        return f"{counted(page_count + unloaded_count, 'URL')} ({pages}, and {unloaded_count:,} not loaded)"
    return pages


def headline(index: CrawlIndex, results: Mapping[Bot, BotResult]) -> str | None:
    """None for a log that lacks what it takes."""
    if not index.robots_files:
        return None
    groups = grouped(results, lambda bot: _figures_of(results, bot))
    parts = [f"{figures} for {named(bots)}" for figures, bots in groups.items()]
    return f"Pages that bots can read: {'; '.join(parts)}."


def _figures_of(results: Mapping[Bot, BotResult], bot: Bot) -> str:
    result = results[bot]
    unknown = f" ({result.counts[None]:,} unknown)" if result.counts[None] else ""
    return f"{result.readable_count:,}{unknown}"
