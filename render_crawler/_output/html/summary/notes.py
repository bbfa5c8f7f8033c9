"""How far the report can be trusted: why a crawl is unfinished, and what else limits it."""

from typing import NamedTuple

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.notice import Notice
from render_crawler._model.enums import EndReason, SkipReason
from render_crawler._output.bots.forbidden_urls import forbidden_url_notices
from render_crawler._output.bots.notices import bot_notices
from render_crawler._output.continuing import Command
from render_crawler._output.html.page_filters import PageFilters
from render_crawler._output.html.routes import Count
from render_crawler._output.sentences import baseline_caveats, notices, soft_404_notice

_ENDINGS: dict[str, Notice] = {
    EndReason.FINISHED: Notice("It ran to its end, but could not or was not allowed to load everything."),
    EndReason.MAX_PAGES: Notice("It stopped at its limit of pages.", "That is --max-pages. {advice}"),
    EndReason.MAX_TIME: Notice("It stopped at its time limit.", "That is --max-time. {advice}"),
    EndReason.INTERRUPTED: Notice("It was interrupted.", "{advice}"),
    EndReason.ERROR: Notice("It stopped with an error."),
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
    return Unfinished(why_it_stopped(analysis.index).text, notes)


def crawl_notes(analysis: Analysis, filters: PageFilters) -> list[Note]:
    """The caveats of `compare`, apart from those that have a place of their own."""
    index = analysis.index
    coverage = analysis.coverage
    soft_404s = [node for node in index.ok_pages if node not in real_pages(index)]
    traps = [node for node, skip in index.skips.items() if skip.reason == SkipReason.TRAP]
    counted_nodes = {**coverage.doubts_about_pages(), soft_404_notice(len(soft_404s)): soft_404s}
    if coverage.traps_cut:
        counted_nodes[Notice(coverage.traps_cut)] = traps
    forbidden = [notice.text for notice in forbidden_url_notices(index)]
    said_elsewhere = [coverage.provisional_notice, *forbidden, *baseline_caveats(analysis)]
    shown = [notice for notice in notices(analysis) if notice.text not in said_elsewhere]
    return [
        _note(notice.text, counted_nodes.get(notice, []), f"note-{number}", filters)
        for number, notice in enumerate(shown, 1)
    ]


def bot_notes(analysis: Analysis) -> list[Notice]:
    """The notices of `bots` that the report does not have elsewhere."""
    said = set(notices(analysis))
    return [notice for notice in bot_notices(analysis.index, analysis.bot_results) if notice not in said]


def _note(text: str, nodes: list[int], key: str, filters: PageFilters) -> Note:
    return Note(text, filters.add_list(key, text, nodes) if nodes else None)


def why_it_stopped(index: CrawlIndex) -> Notice:
    """For an incomplete crawl."""
    end = index.runs.end
    if end is None:
        return Notice("It was still running when this report was written, or it had been killed.")
    command = Command.from_log(index.options, index.runs.from_folder)
    if end.reason == EndReason.FINISHED and any(skip.reason == SkipReason.DEPTH for skip in index.skips.values()):
        hint = f"That is --max-depth. {command.advice(needs_higher_limit=True)}"
        return Notice("It stopped at the depth that it was limited to.", hint)
    ending = _ENDINGS.get(end.reason, Notice(f"It stopped ({end.reason})."))
    return Notice(ending.text, end.detail or ending.hint.format(advice=command.how_to_continue(end.reason)))
