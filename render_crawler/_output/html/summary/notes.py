"""How far the report can be trusted: why a crawl is unfinished, and what else limits it."""

from collections.abc import Mapping
from typing import NamedTuple

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.bots.results import BotResult
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._model.bots import Bot
from render_crawler._model.enums import EndReason, SkipReason
from render_crawler._output.bots.caveats import caveats as bot_caveats
from render_crawler._output.bots.forbidden_urls import forbidden_url_notices
from render_crawler._output.html.page_filters import PageFilters
from render_crawler._output.html.routes import Count
from render_crawler._output.sentences import baseline_caveats, caveats, soft_404_notice

_ENDINGS: dict[str, str] = {
    EndReason.FINISHED: "It ran to its end, but could not or was not allowed to load everything.",
    EndReason.MAX_PAGES: "It stopped at the number of pages that it was limited to (--max-pages).",
    EndReason.MAX_TIME: "It stopped at its time limit (--max-time).",
    EndReason.INTERRUPTED: "It was interrupted.",
    EndReason.ERROR: "It stopped with an error.",
}


class Note(NamedTuple):
    text: str
    # What the text counts, if that can be listed.
    addresses: Count | None


class Unfinished(NamedTuple):
    why: str
    gaps: list[Note]


def unfinished(analysis: Analysis, filters: PageFilters) -> Unfinished | None:
    if analysis.coverage.complete:
        return None
    gaps = analysis.coverage.gaps.items()
    notes = [_note(text, nodes, f"unread-{number}", filters) for number, (text, nodes) in enumerate(gaps, 1)]
    return Unfinished(_why_it_stopped(analysis.index), notes)


def crawl_notes(analysis: Analysis, filters: PageFilters) -> list[Note]:
    """The caveats of `compare`, apart from those that have a place of their own."""
    index = analysis.index
    coverage = analysis.coverage
    soft_404s = [node for node in index.ok_pages if node not in real_pages(index)]
    traps = [node for node, skip in index.skips.items() if skip.reason == SkipReason.TRAP]
    counted_nodes = {**coverage.doubts_about_pages(), soft_404_notice(len(soft_404s)): soft_404s}
    if coverage.traps_cut:
        counted_nodes[coverage.traps_cut] = traps
    said_elsewhere = [coverage.provisional_notice, *forbidden_url_notices(index), *baseline_caveats(analysis)]
    texts = [text for text in caveats(analysis) if text not in said_elsewhere]
    return [_note(text, counted_nodes.get(text, []), f"note-{number}", filters) for number, text in enumerate(texts, 1)]


def bot_notes(analysis: Analysis, results: Mapping[Bot, BotResult]) -> list[str]:
    """The caveats of `bots` that the report does not have elsewhere."""
    said = set(caveats(analysis))
    return [text for text in bot_caveats(analysis.index, results) if text not in said]


def _note(text: str, nodes: list[int], key: str, filters: PageFilters) -> Note:
    return Note(text, filters.add_list(key, text, nodes) if nodes else None)


def _why_it_stopped(index: CrawlIndex) -> str:
    end = index.runs.end
    if end is None:
        return "It was still running when this report was written, or it had been killed."
    if end.reason == EndReason.FINISHED and any(skip.reason == SkipReason.DEPTH for skip in index.skips.values()):
        return "It stopped at the depth that it was limited to (--max-depth)."
    ending = _ENDINGS.get(end.reason, f"It stopped ({end.reason}).")
    return f"{ending} {end.detail}" if end.detail else ending
