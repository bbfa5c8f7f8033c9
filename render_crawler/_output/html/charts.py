"""The picture of the site and the chart of depths, as HTML that the style sheet draws."""

from collections import Counter
from itertools import count
from math import ceil

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.reach import CLASSES, NEEDS_SCRIPTS
from render_crawler._analysis.wording import counted
from render_crawler._output.advice import REACH_LABELS
from render_crawler._output.html.parts import Html, joined, part
from render_crawler._output.html.sections import Section

_MOST_SQUARES_IN_A_SECTION = 330
_DEEPEST_ROW = 10
_NEVER = _DEEPEST_ROW + 1


def percent(number: int, total: int) -> str:
    return f"{100 * number / total:.2f}%"


def site_picture(survey: CrawlIndex, sections: list[Section]) -> Html:
    """A square for each page, or for a round number of pages on a large site."""
    largest = max(len(section.nodes) for section in sections)
    scales = (step * 10**power for power in count() for step in (1, 2, 5))
    scale = next(scale for scale in scales if largest <= scale * _MOST_SQUARES_IN_A_SECTION)
    tallies = [Counter(map(survey.reach.class_of, section.nodes)) for section in sections]
    present = [name for name in CLASSES if any(tally[name] for tally in tallies)]
    return part(
        "picture",
        scale="one page" if scale == 1 else f"up to {scale:,} pages",
        legend=joined(part("key", reach=name, label=REACH_LABELS[name]) for name in present),
        sections=joined(_section(number, sections[number].name, tally, scale) for number, tally in enumerate(tallies)),
    )


def _section(number: int, name: str, tally: Counter[str], scale: int) -> Html:
    hidden = sum(tally[reach] for reach in NEEDS_SCRIPTS)
    # Rounded up, so that a single hidden page still shows.
    squares = [reach for reach in CLASSES for _ in range(ceil(tally[reach] / scale))]
    return part(
        "section",
        number=number,
        name=name,
        size=counted(tally.total(), "page") + (f", {hidden:,} hidden" if hidden else ""),
        squares=joined(part("square", reach=reach) for reach in squares),
        square_count=len(squares),
    )


def depth_chart(survey: CrawlIndex) -> Html:
    reach = survey.reach
    series = {
        "static": Counter(
            _row(reach.without_scripts.depth(node) if reach.class_of(node) == "static" else None) for node in survey.ok
        )
    }
    if survey.ran_scripts:
        series["scripted"] = Counter(_row(reach.by_any_means.depth(node)) for node in survey.ok)
    longest = max(number for tally in series.values() for number in tally.values())
    rows = (
        part(
            "depth",
            style="never" if row == _NEVER else "",
            label=_row_label(row),
            cells=joined(
                part("depth_cell", series=name, number=tally[row], width=percent(tally[row], longest))
                for name, tally in series.items()
            ),
        )
        for row in sorted({row for tally in series.values() for row in tally})
    )
    headings = ("Without scripts", "With scripts")[: len(series)]
    return part("depths", headings=joined(part("column", text=text) for text in headings), rows=joined(rows))


def _row(depth: int | None) -> int:
    return _NEVER if depth is None else min(depth, _DEEPEST_ROW)


def _row_label(row: int) -> str:
    special = {0: "Start", _DEEPEST_ROW: f"{_DEEPEST_ROW} or more", _NEVER: "Unreached"}
    return special.get(row) or counted(row, "click")
