"""Cuts long answers into parts, and keeps them, so that all parts of one answer come from the same load."""

import secrets
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from render_crawler._analysis.wording import clipped
from render_crawler._mcp.contents import contents_of
from render_crawler._model.errors import InputError
from render_crawler._output.escaping import one_line, printable_document

# Clients refuse or cut an answer of much more than 10,000 tokens. Bytes follow tokens better than characters do.
PART_BYTES = 24_000
_HEADING_LINE_LENGTH = 500
_MOST_HEADING_LINES = 12
# Of all answers that are kept. The newest is kept whatever its size.
_MOST_KEPT_PARTS = 2_000
_ID_BYTES = 4


@dataclass(frozen=True)
class Answer:
    body: str
    # What the reader must know with every part, such as that the page may be incomplete.
    heading: Sequence[str] = ()
    is_markdown: bool = False


@dataclass(frozen=True)
class _LongAnswer:
    subject: tuple[str, str]
    heading: list[str]
    parts: list[str]


class Parts:
    """A `subject` is a tool's name and the URL or log that it was called with."""

    def __init__(self) -> None:
        # By id, the one that was read last at the end.
        self._kept: OrderedDict[str, _LongAnswer] = OrderedDict()

    def first(self, subject: tuple[str, str], answer: Answer) -> str:
        heading = [one_line(clipped(line, _HEADING_LINE_LENGTH)) for line in answer.heading[:_MOST_HEADING_LINES]]
        body = printable_document(answer.body)
        parts = list(_cut(body))
        if len(parts) <= 1:
            return _joined("\n".join(heading), body)
        answer_id = secrets.token_hex(_ID_BYTES)
        self._kept[answer_id] = _LongAnswer(subject, heading, parts)
        while len(self._kept) > 1 and sum(len(kept.parts) for kept in self._kept.values()) > _MOST_KEPT_PARTS:
            self._kept.popitem(last=False)
        contents = contents_of(parts, answer_id) if answer.is_markdown else ""
        return self._part(answer_id, 1, contents)

    def later(self, subject: tuple[str, str], cursor: str) -> str:
        answer_id, _, number = cursor.partition(":")
        kept = self._kept.get(answer_id)
        if kept is None:
            raise InputError("That cursor is unknown, or too old. Call again without it, and read from the start.")
        if kept.subject != subject:
            tool, argument = kept.subject
            raise InputError(f"That cursor belongs to {tool} for {argument}. Pass that, or leave the cursor out.")
        if number not in map(str, range(1, len(kept.parts) + 1)):
            raise InputError(f"That answer has the parts {answer_id}:1 to {answer_id}:{len(kept.parts)}. Name one.")
        self._kept.move_to_end(answer_id)
        return self._part(answer_id, int(number))

    def _part(self, answer_id: str, number: int, contents: str = "") -> str:
        kept = self._kept[answer_id]
        position = f"Part {number} of {len(kept.parts)}"
        ending = f"[{position}, the last.]"
        if number < len(kept.parts):
            ending = f'[{position}. For the next, repeat the call with cursor="{answer_id}:{number + 1}".]'
        return _joined("\n".join([*kept.heading, position]), contents, kept.parts[number - 1], ending)


def _cut(text: str) -> Iterator[str]:
    """At the end of a line, unless that would leave a part less than half full."""
    start = 0
    while start < len(text):
        part = text[start : start + PART_BYTES].encode()[:PART_BYTES].decode(errors="ignore")
        line_end = part.rfind("\n") + 1
        if start + len(part) < len(text) and line_end > len(part) // 2:
            part = part[:line_end]
        yield part
        start += len(part)


def _joined(*sections: str) -> str:
    return "\n\n".join(filter(None, sections))
