"""The findings, grouped by cause, in what is left of a terminal's screen."""

import textwrap

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.items import Heading, Item
from render_crawler._analysis.wording import clipped, counted
from render_crawler._output.finding_wording import describe_item

_SCREEN_COLUMNS = 118
_SEVERITY_WIDTH = 7
_MOST_ITEMS_OF_A_HEADING = 3
# The worst few are shown even if the screen is full.
_LEAST_LINES = 8
_LINES_FOR_THE_REST = 2


def item_lines(analysis: Analysis, room: int) -> list[str]:
    """The worst headings with an item each, then further items in turn while there is room."""
    headings = analysis.headings
    if not headings:
        return []
    count_width = len(f"{max(heading.finding_count for heading in headings):,}")
    indent = " " * (_SEVERITY_WIDTH + count_width + 6)
    blocks = [[_heading_line(each, count_width), *_item_lines(each.items[0], indent, analysis)] for each in headings]
    room = max(room, _LEAST_LINES)
    if sum(map(len, blocks)) > room:
        room -= _LINES_FOR_THE_REST
        while len(blocks) > 1 and sum(map(len, blocks)) > room:
            blocks.pop()
    room -= sum(map(len, blocks))

    for position in range(1, _MOST_ITEMS_OF_A_HEADING):
        for heading, block in zip(headings, blocks, strict=False):
            lines = _item_lines(heading.items[position], indent, analysis) if position < len(heading.items) else []
            if len(lines) <= room:
                block += lines
                room -= len(lines)
    return [*(line for block in blocks for line in block), *_rest_lines(headings[len(blocks) :])]


def _heading_line(heading: Heading, count_width: int) -> str:
    label = all_checks()[heading.kind].label
    line = f"  {heading.severity:<{_SEVERITY_WIDTH}}{heading.finding_count:>{count_width},}  {label} ({heading.kind})"
    return line + _about_other_kinds(heading.other_count)


def _about_other_kinds(count: int) -> str:
    """With these, the numbers add up to the total above them."""
    return f", and {counted(count, 'related finding')}" if count else ""


def _item_lines(item: Item, indent: str, analysis: Analysis) -> list[str]:
    subject, detail, notes = describe_item(item, analysis)
    separator = " " if subject.endswith(":") else "  "
    first = f"{subject}{separator}{detail}"
    if notes and len(f"{indent}{first}; {notes[0]}") <= _SCREEN_COLUMNS:
        first = f"{first}; {notes.pop(0)}"
    lines = _wrapped(first, indent, f"{indent}  ")
    for note in notes:
        lines += _wrapped(note, f"{indent}  ", f"{indent}    ")
    return lines


def _rest_lines(headings: list[Heading]) -> list[str]:
    if not headings:
        return []
    counts = ", ".join(f"{heading.finding_count:,} {heading.kind}" for heading in headings)
    others = _about_other_kinds(sum(heading.other_count for heading in headings))
    return _wrapped(f"Also {counts}{others}", "  ", "    ")


def _wrapped(text: str, first_indent: str, indent: str) -> list[str]:
    """In two lines at most. An address at the start is never cut, so that it can be copied."""
    first, *rest = textwrap.wrap(
        text,
        _SCREEN_COLUMNS,
        initial_indent=first_indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    last = clipped(indent + " ".join(map(str.strip, rest)), _SCREEN_COLUMNS)
    return [first, last] if rest else [first]
