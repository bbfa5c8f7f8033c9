"""When two readings of a text or an address differ in nothing that a reader would call a change."""

import html
import re
import unicodedata

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_MOMENT = rf"""
    \b\d{{4}}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-][\d:]+)?)?
  | \b\d{{1,4}}/\d\d?/\d{{2,4}}\b | \b\d\d?\.\d\d?\.\d{{4}}\b
  | \b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\ )?(?:{_MONTH}\ {_DAY}|{_DAY}\ {_MONTH}),?\ \d{{4}}\b
  | \b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\ ?[ap]m\b)?(?:\ (?:UTC|GMT)(?:[+-]\d+)?(?:\ \([\w\ ]+\))?)?
  | \b\d+\ (?:second|minute|hour|day)s?\ ago\b
"""
# Names such as "iphone15pro" change between letters and digits once or twice; random strings keep doing so.
_TOKEN = r"""
    \b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b
  | \b(?:0\.)?\d{10,}\b
  | \b(?=[a-z\d]{8})(?=(?:[a-z]*\d+[a-z]+\d)|[a-z\d]{16})(?=[a-z]*\d)[a-z\d]+\b
"""
_VOLATILE = re.compile(f"{_MOMENT}|{_TOKEN}", re.I | re.X)
_INVISIBLE = re.compile("[\\s\u00ad\u200b-\u200f\u2060\ufeff]+")
_PUNCTUATION = re.compile(r"[\W_]+")


def same_text(one: str | None, other: str | None) -> bool:
    """Whitespace, entities, timestamps and tokens are no difference."""
    if one == other:
        return True
    first, second = (unicodedata.normalize("NFKC", html.unescape(text or "")) for text in (one, other))
    if _VOLATILE.search(first) or _VOLATILE.search(second):
        # A timestamp comes with its brackets or its dash.
        first, second = (_PUNCTUATION.sub("", _VOLATILE.sub("", text)) for text in (first, second))
    return _INVISIBLE.sub("", first) == _INVISIBLE.sub("", second)


def address_gist(url: str) -> str:
    """The URL without those parameters whose whole value is a timestamp or a token."""
    address, _, query = url.partition("?")
    kept = [pair for pair in query.split("&") if pair and not _VOLATILE.fullmatch(pair.rpartition("=")[2])]
    return f"{address}?{'&'.join(kept)}" if kept else address
