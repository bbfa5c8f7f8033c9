"""The part of the report that names options, for whoever runs the crawl. A client reads the rest."""

from collections import defaultdict
from collections.abc import Iterator

from render_crawler._analysis.analysis import Analysis
from render_crawler._output.html.summary.findings import unjudged_kinds
from render_crawler._output.html.summary.notes import bot_notes, why_it_stopped
from render_crawler._output.sentences import notices


def operator_notes(analysis: Analysis) -> list[str]:
    with_hints = [notice for notice in (*notices(analysis), *bot_notes(analysis)) if notice.hint]
    return [*_about_the_ending(analysis), *map(str, with_hints), *_about_unjudged_kinds(analysis)]


def _about_the_ending(analysis: Analysis) -> Iterator[str]:
    ending = why_it_stopped(analysis.index)
    if not analysis.coverage.complete and ending.hint:
        yield f"The crawl is unfinished. {ending}"


def _about_unjudged_kinds(analysis: Analysis) -> list[str]:
    labels_by_remedy: dict[str, list[str]] = defaultdict(list)
    for kind in unjudged_kinds(analysis):
        labels_by_remedy[kind.remedy].append(kind.label)
    return [f"To check {', '.join(labels)}: {remedy}." for remedy, labels in labels_by_remedy.items()]
