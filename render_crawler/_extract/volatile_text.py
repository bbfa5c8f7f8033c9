"""Which differences between two texts, or two addresses, do not count. There are two levels.

"The same text": clock times, timestamps, request ids and random tokens are no difference. Part numbers, ISBNs, order
codes, prices and every other number count. Duplicates, soft 404s and changes by scripts are judged at this level.

"Nothing new": counters, numbers, dates and long codes of any kind do not count either. Traps and the shortcuts of
--mode auto are judged at this level.

Pages choose these texts, so every expression here must take time in proportion to the length of the text.
"""

import html
import re
import unicodedata
from functools import lru_cache

from render_crawler._extract.dom import collapse_whitespace
from render_crawler._extract.tokens import UUID_PATTERN, is_machine_token
from render_crawler._urls.parts import target_of

# ---- What both levels look for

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


# ---- The same text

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


# ---- Nothing new

_LONG_CODE = re.compile(_LONG_CODE_PATTERN, re.VERBOSE)
_WORD = re.compile(r"\w+")
# Also ordinals, and dates as Chinese and Japanese write them.
_NUMBER_WORD = re.compile(r"\d+(?:st|nd|rd|th)?|(?:\d+[年月日])+")
# English, German, French and Spanish.
_DATE_WORDS = frozenset(
    """january february march april may june july august september october november december jan feb mar apr jun jul
    aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat
    sun januar februar märz mai juni juli oktober dezember janvier février mars avril juin juillet août
    septembre octobre novembre décembre enero febrero marzo abril mayo junio julio agosto septiembre octubre
    noviembre diciembre""".split()
)

_DATE_IN_URL = re.compile(
    r"""
      (?<!\d) (?:1[89]|2\d)\d\d                             # a year, and then
      (?: [-/_.] (?:0?[1-9]|1[0-2]) (?!\d)                  # -01 or /1
        | (?:0[1-9]|1[0-2]) (?:[0-3]\d)? (?!\d) )           # 01 or 0105
    | [?&] [\w-]* (?:date|day|week|month|year) =
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TOKEN_IN_URL = re.compile(
    rf"""
      (?<=[=/(]) (?=[A-Za-z_]*\d) \w{{{_LONG_CODE_LENGTH},}}                # a long value or segment with a digit
    | [0-9a-f]{{8}} - [0-9a-f-]{{27}}                                       # a UUID, however it is grouped
    | (?<=[?&;]) (?: sid | \w*sess(?:ion)?_?(?:id)? | token ) = [^&/]+      # a parameter that is named as one
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER_IN_URL = re.compile(r"-?\d+")


def distinctive_words(text: str) -> set[str]:
    """The words that can make a text new, in lower case."""
    spaced_words = set(text.lower().split())
    # Most words have only letters or only digits, and need no closer look.
    words = set(filter(str.isalpha, spaced_words))
    mixed_words = [word for word in spaced_words - words if not word.isdecimal()]
    without_codes = [word for word in mixed_words if len(word) < _LONG_CODE_LENGTH or not _LONG_CODE.search(word)]
    for part in _WORD.findall(without_times_and_serials(" ".join(without_codes))):
        if not _NUMBER_WORD.fullmatch(part):
            words.add(part)
    return words - _DATE_WORDS


def without_times_and_serials(text: str) -> str:
    """Without clock times and numbers of ten digits or more. Short numbers stay: they tell one image from the next."""
    return _TIME_OR_LONG_NUMBER.sub("", text)


def has_url_date(url: str) -> bool:
    return _DATE_IN_URL.search(url) is not None


def without_url_tokens(url: str) -> str:
    return _TOKEN_IN_URL.sub("", url)


def with_numbers_zeroed(url: str) -> str:
    return _NUMBER_IN_URL.sub("0", url)


@lru_cache(maxsize=4096)
def url_stem(url: str) -> str:
    """What the URLs of a numbered series share: all but their tokens, their numbers and their query."""
    address, _, _query = without_url_tokens(url).partition("?")
    return with_numbers_zeroed(address)


@lru_cache(maxsize=4096)
def lasting_url(url: str) -> str | None:
    """The URL without its session tokens, or None if it is dated. A token that names an item stays."""
    if not _TOKEN_IN_URL.search(url):
        return None if has_url_date(target_of(url)) else url
    # A random token now and then holds digits that look like a date.
    if has_url_date(without_url_tokens(target_of(url))):
        return None
    return _TOKEN_IN_URL.sub(_if_it_names_an_item, url)


def _if_it_names_an_item(token: re.Match[str]) -> str:
    before = token.string[: token.start()]
    after = token.string[token.end() :]
    is_id_parameter = before.endswith(("?id=", "&id="))
    ends_the_path = before.endswith("/") and after in ("", "/")
    return token[0] if is_id_parameter or ends_the_path else ""
