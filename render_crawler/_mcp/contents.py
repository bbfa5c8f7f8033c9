"""Says which part of a long Markdown answer holds which section, so that an agent need not read them all."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from render_crawler._analysis.wording import clipped

_HEADING = re.compile(r"(#{1,6}) (.+)")
_FENCE = re.compile(r"\s*(`{3,})")
_MOST_SECTIONS = 40
_TITLE_LENGTH = 60


class _Section(NamedTuple):
    part: int
    level: int
    title: str


def contents_of(parts: Sequence[str], answer_id: str) -> str:
    """Empty if the later parts have no headings. Where there are too many, the deepest levels are left out."""
    sections = [section for section in _sections(parts) if section.part > 1]
    for level in sorted({section.level for section in sections}, reverse=True)[:-1]:
        if len(sections) > _MOST_SECTIONS:
            sections = [section for section in sections if section.level < level]

    titles_by_part: dict[int, list[str]] = {}
    step = len(sections) // _MOST_SECTIONS + 1
    for section in sections[::step]:
        titles_by_part.setdefault(section.part, []).append(clipped(section.title, _TITLE_LENGTH))
    lines = [f"  {answer_id}:{part}  {'; '.join(titles)}" for part, titles in titles_by_part.items()]
    return "\n".join(["Sections in later parts, by cursor:", *lines]) if lines else ""


def _sections(parts: Sequence[str]) -> Iterator[_Section]:
    # In a block of code, a line that begins with # is a comment. The block may go on in the next part.
    open_fence = ""
    for number, part in enumerate(parts, start=1):
        for line in part.splitlines():
            if open_fence:
                if line.strip() == open_fence:
                    open_fence = ""
            elif fence := _FENCE.match(line):
                open_fence = fence[1]
            elif heading := _HEADING.match(line):
                yield _Section(number, len(heading[1]), heading[2])
