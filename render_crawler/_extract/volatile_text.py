"""Which differences between two texts, or two addresses, leave them "the same text".

Clock times, timestamps, request ids and random tokens are no difference. Part numbers, ISBNs, order codes, prices and
every other number count. Duplicates, soft 404s and changes by scripts are judged so. Traps are judged by
`lasting_words.py`, which forgives more.

Pages choose these texts, so every expression here must take time in proportion to the length of the text.
"""

import html
import re
import unicodedata

from render_crawler._extract.dom import collapse_whitespace
from render_crawler._extract.tokens import UUID_PATTERN, is_machine_token

# Each begins with a digit outside the alternatives, which lets the search skip ahead to one.
_TIME_OR_LONG_NUMBER = re.compile(
    r"""
    \d (?: \d{3}-\d\d-\d\dT\d\d:[\d:.+Z-]+      # 2026-01-05T10:00:00Z
         | \d?:\d\d:\d\d (?:\.\d+)?             # 10:00:01
         | (?P<long_number> \d{9,} ) )
    """,
    re.VERBOSE,
)
_LONG_NUMBER_LENGTH = 10
_LONG_CODE_LENGTH = 16
_LONG_CODE_PATTERN = rf"(?<![\w-]) (?=[\w-]*\d) [\w-]{{{_LONG_CODE_LENGTH},}}"

_DIGIT = re.compile(r"\d")
# Only ASCII, because a sentence in a language without spaces would pass for one long word or code.
_LONG_WORD = re.compile(rf"(?<![!-~])[!-~]{{{_LONG_CODE_LENGTH},}}")
_LONG_ASCII_CODE = re.compile(_LONG_CODE_PATTERN, re.ASCII | re.VERBOSE)

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_DATE_TIME_OR_CODE = re.compile(
    rf"""
      \b (?:19|20)\d\d-[01]\d-[0-3]\d (?!\d) (?: T[\d:.]+ (?:Z|[+-][\d:]+)? )?          # 2026-01-05T10:00Z
    | \b (?:\d\d?|\d{{4}}) / [0-3]?\d / \d{{2,4}} \b                                    # 1/5/2026
    | \b \d\d? \. \d\d? \. \d{{4}} \b                                                   # 5.1.2026
    | \b (?:{_WEEKDAY},?\ )? (?: {_MONTH}\ {_DAY} | {_DAY}\ {_MONTH} ) ,?\ \d{{4}} \b   # Mon, Jan 5th, 2026
    | \b \d\d?:\d\d (?: :\d\d (?:\.\d+)? )? (?:\ ?[ap]m\b)?                             # 10:42 PM
      (?: \ (?:UTC|GMT) (?:[+-]\d+)? (?:\ \([\w\ ]+\))? )?                              # GMT+0100 (Its Name)
    | \b \d+ \ (?:second|minute|hour|day)s? \ ago \b
    | \b (?:0\.)? (?P<number> \d{{10,}} ) \b
    | \b (?P<code> {UUID_PATTERN}
         | (?=[a-z]*\d) [a-z\d]{{{_LONG_CODE_LENGTH},}}
         | (?=[a-z]*\d+[a-z]+\d) [a-z\d]{{8,}}                                          # shorter, with two numbers
      ) \b
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Whitespace, the soft hyphen, zero-width characters and direction marks.
_INVISIBLE = re.compile("[\\s\u00ad\u200b-\u200f\u2060\ufeff]+")
_PUNCTUATION = re.compile(r"[\W_]+")


def stable_text(text: str) -> str:
    """Without clock times, timestamps and machine tokens: equal for any two pages that have the same text."""
    words = text.split()
    # Most words are too short to hold a code or a long number, and most texts need no closer look.
    suspects = " ".join([word for word in words if len(word) >= _LONG_NUMBER_LENGTH or ":" in word])
    if not _DIGIT.search(suspects):
        return " ".join(words)
    text = _LONG_WORD.sub(_unless_it_holds_a_token, text)
    text = _TIME_OR_LONG_NUMBER.sub(_unless_time_or_token, text)
    return collapse_whitespace(text)


def same_text(one: str | None, other: str | None) -> bool:
    """True if two readings of one title, description or heading of one page are the same text.

    This forgives a little more than `stable_text` can. Two pages may differ in nothing but a date, a time of day or a
    short code, but between two readings of one page those are timestamps and tokens too.
    """
    if one == other:
        return True
    first = _normalized(one)
    second = _normalized(other)
    stable_first = _DATE_TIME_OR_CODE.sub(_unless_date_time_or_token, first)
    stable_second = _DATE_TIME_OR_CODE.sub(_unless_date_time_or_token, second)
    # A timestamp comes with its brackets or its dash.
    had_volatile_parts = stable_first != first or stable_second != second
    ignored = _PUNCTUATION if had_volatile_parts else _INVISIBLE
    return ignored.sub("", stable_first) == ignored.sub("", stable_second)


def without_volatile_parameters(url: str) -> str:
    """The URL without those parameters whose whole value is a timestamp or a code.

    Nobody reads a query, so any code in it is taken for a token.
    """
    address, _, query = url.partition("?")
    kept = []
    for parameter in query.split("&"):
        _name, _, value = parameter.rpartition("=")
        if parameter and not _DATE_TIME_OR_CODE.fullmatch(value):
            kept.append(parameter)
    return f"{address}?{'&'.join(kept)}" if kept else address


def _normalized(text: str | None) -> str:
    return unicodedata.normalize("NFKC", html.unescape(text or ""))


def _unless_it_holds_a_token(word: re.Match[str]) -> str:
    for code in _LONG_ASCII_CODE.finditer(word.string, word.start(), word.end()):
        if is_machine_token(word.string, code.start(), code.end()):
            return ""
    return word[0]


def _unless_time_or_token(found: re.Match[str]) -> str:
    is_identifier = found["long_number"] and not is_machine_token(found.string, found.start(), found.end())
    return found[0] if is_identifier else ""


def _unless_date_time_or_token(found: re.Match[str]) -> str:
    # The named group that matched. Dates and times have none.
    kind = found.lastgroup
    is_identifier = kind and not is_machine_token(found.string, found.start(kind), found.end(kind))
    return found[0] if is_identifier else ""
