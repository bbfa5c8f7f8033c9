"""Keeps text from pages as text, in each format that the reports are written in."""

import html
import re

import msgspec

# Control characters and direction overrides act on a terminal, and XML cannot hold some of them at all.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|&~$]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def one_line(text: str) -> str:
    return _ACTIVE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def as_markup(text: str) -> str:
    """For HTML and XML, in text or in an attribute."""
    return html.escape(one_line(text))


def as_json(value: object) -> str:
    """Loses nothing: what could act on a terminal is written as an escape."""
    return _ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", msgspec.json.encode(value).decode())


def as_cell(text: str) -> str:
    """For CSV. A spreadsheet would run a cell that looks like a formula."""
    return f"'{one_line(text)}" if _FORMULA.match(text) else one_line(text)


def as_markdown(text: str) -> str:
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", one_line(text))


def as_markdown_code(text: str) -> str:
    """For a table cell. Only in a code span do addresses, @names and #numbers not turn into links."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    content = re.sub(r"(\\*)\|", r"\1\1\\|", one_line(text))
    padding = " " if len(fence) > 1 else ""
    return f"{fence}{padding}{content}{padding}{fence}" if text else ""
