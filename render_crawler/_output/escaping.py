"""Keeps text from pages as text, in each format that the reports are written in."""

import re

import msgspec

from render_crawler._model.system_text import without_surrogates

REPLACEMENT_CHARACTER = "\ufffd"

# The characters that act on a terminal instead of showing, for use in a regular expression's [...].
TERMINAL_CONTROLS = (
    "\x00-\x1f\x7f-\x9f"  # control characters, which can move the cursor or retitle the window
    "\u2028\u2029"  # line and paragraph separators
    "\u202a-\u202e\u2066-\u2069"  # direction overrides, which reorder what is shown
)
# XML cannot hold these at all, nor most control characters.
_NONCHARACTERS = "\ufffe\uffff"
# They stand for the bytes of a file name that is not UTF-8.
_SURROGATES = "\ud800-\udfff"
_UNSAFE = re.compile(f"[{TERMINAL_CONTROLS}{_NONCHARACTERS}{_SURROGATES}]")

_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~$]")
_BACKTICK_RUN = re.compile("`+")
_PIPE = re.compile(r"(?<!\\)(?P<backslashes>\\*+)\|")
# The signs that start a formula, also in their full-width forms.
_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]")


def one_line(text: str) -> str:
    """Tabs and line breaks become spaces, and other unsafe characters the replacement character."""
    return _UNSAFE.sub(_harmless_stand_in, text)


def printable_document(text: str) -> str:
    """Keeps the lines and tabs of Markdown or HTML. Each line break becomes a line feed, with none at the end."""
    return "\n".join(map(_one_line_with_tabs, text.rstrip().splitlines()))


def as_json(value: object) -> str:
    """Loses nothing: what could act on a terminal is written as an escape."""
    try:
        encoded = msgspec.json.encode(value)
    except UnicodeEncodeError:
        encoded = msgspec.json.encode(without_surrogates(msgspec.to_builtins(value)))
    return _UNSAFE.sub(_json_escape, encoded.decode())


def as_csv_cell(text: str) -> str:
    """A spreadsheet would run a cell that looks like a formula, unless an apostrophe leads it."""
    prefix = "'" if _FORMULA_START.match(text) else ""
    return prefix + one_line(text)


def as_markdown(text: str) -> str:
    """Puts a backslash before each character that has a meaning in Markdown."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", one_line(text))


def as_markdown_code(text: str) -> str:
    """For a table cell. Only in a code span do addresses, @names and #numbers not turn into links."""
    if not text:
        return ""
    # A pipe ends the cell even in a code span. Backslashes before it are doubled, or they would undo its escape.
    content = _PIPE.sub(r"\g<backslashes>\g<backslashes>\\|", one_line(text))
    backtick_runs = _BACKTICK_RUN.findall(text)
    if not backtick_runs:
        return f"`{content}`"
    fence = max(backtick_runs, key=len) + "`"
    return f"{fence} {content} {fence}"


def _one_line_with_tabs(line: str) -> str:
    return "\t".join(map(one_line, line.split("\t")))


def _harmless_stand_in(match: re.Match[str]) -> str:
    return " " if match.group().isspace() else REPLACEMENT_CHARACTER


def _json_escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match.group()):04x}"
