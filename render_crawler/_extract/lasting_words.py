"""The words of a text that can make a page new: all but its dates, counters and tokens.

A number counts only where the text says what it is, as a price, a measure or part of a name. Any other may be a
date, a page number or a timing. `volatile_text.py` forgives less, since it asks whether two texts are the same.

Pages choose these texts, so every expression here must take time in proportion to the length of the text.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain
from urllib.parse import unquote_plus

from render_crawler._extract.tokens import IDENTIFIER_LABEL, TOKEN_LABEL, is_jumble
from render_crawler._urls.parts import target_of

# The lines of a site's menus come again on every page.
_LINES_CACHED = 4096
_LONGEST_LINE_CACHED = 200
_WORDS_CACHED = 8192
_LONGEST_WORD_CACHED = 100

_PUNCTUATION_OF_PROSE = ".,;:!?()\"'"
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"\d{1,18}")
_WORD = re.compile(r"[^\W_]+")
# Such as "ipad2" or "room12". A short token, which is mostly hexadecimal, seldom has this shape.
_NAME_WITH_NUMBER = re.compile(r"(?=[a-fA-F]*+[g-zG-Z])(?P<name>[A-Za-z][a-z]{2,}+)\d{1,9}")
_ADDRESS_SEPARATOR = re.compile(r"[/?&=#;,]")
# With the characters of both kinds of base64.
_CODE = re.compile(r"(?<![\w+/-])[\w+/-]{6,}", re.ASCII)
_MIXED_CHARACTERS = re.compile(r"[a-z][A-Z\d]|[A-Z]\d|\d[A-Za-z]")
_LABELLED_TOKEN = re.compile(rf"\b(?:{TOKEN_LABEL}) ?[:=#] ?\S+", re.IGNORECASE)
_LABELLED_IDENTIFIER = re.compile(
    rf"\b {IDENTIFIER_LABEL} [\s.:\#]{{1,3}} (?P<code> (?=[a-z-]{{0,8}}\d) [a-z\d-]{{4,40}} )",
    re.IGNORECASE | re.VERBOSE,
)
_AMOUNT = re.compile(
    r"""
      [$€£¥₹₩₽₺₪₫₴฿] \ ? \d [\d.,]{0,15}
    | (?<![A-Za-z\d_.,]) \d [\d.,]{0,15} \ ?
      (?: [$€£¥₹₩₽₺₪₫₴฿°円元원] | (?<=,) - (?!\d)
        | (?: USD | EUR | GBP | CHF | [AC][AU]D | [DNS][EKO]K | PLN | CZK | INR | JPY | kr | zł | Kč | Ft | lei ) \b
        | (?: [cmk]m | [mk]g | ml | kWh? | hPa | mph | lbs? | oz | ft ) \b )
    """,
    re.VERBOSE,
)
# English, German, French and Spanish. Those of another language stop being new once each has been seen.
_DATE_WORDS = frozenset(
    """january february march april may june july august september october november december jan feb mar apr jun jul
    aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat
    sun januar februar märz mai juni juli oktober dezember janvier février mars avril juin juillet août
    septembre octobre novembre décembre enero febrero marzo abril mayo junio julio agosto septiembre octubre
    noviembre diciembre""".split()
)


def lasting_words(line: str) -> tuple[str, ...]:
    """In lower case."""
    if len(line) <= _LONGEST_LINE_CACHED:
        return _cached_lasting_words(line)
    return _lasting_words(line)


def vocabulary_of(text: str) -> set[str]:
    """The lasting words, without the amounts and identifiers."""
    return set(_words_of_each(set(_without_labelled_tokens(text).split())))


def holds_token(line: str) -> bool:
    """True for a short line in which a code of mixed characters is no lasting word."""
    if len(line) > _LONGEST_LINE_CACHED or not _MIXED_CHARACTERS.search(line):
        return False
    codes = (code for code in _CODE.findall(line) if _MIXED_CHARACTERS.search(code))
    return any(not lasting_words(code) for code in codes)


def names_a_date(line: str) -> bool:
    """True if it has the name of a month or a weekday."""
    return not _DATE_WORDS.isdisjoint(_WORD.findall(line.lower()))


def words_of_address(url: str) -> frozenset[str]:
    """The words and numbers after the origin, as a page would repeat them."""
    target = unquote_plus(target_of(url))
    words = _lasting_words(_ADDRESS_SEPARATOR.sub(" ", target))
    return frozenset((*words, *_NUMBER.findall(target)))


def numbers_in(text: str) -> set[int]:
    return set(map(int, _NUMBER.findall(text)))


def _lasting_words(line: str) -> tuple[str, ...]:
    line = _without_labelled_tokens(line)
    words = list(_words_of_each(line.split()))
    if _DIGIT.search(line):
        words += _AMOUNT.findall(line)
        words += (code.lower() for code in _LABELLED_IDENTIFIER.findall(line))
    return tuple(words)


def _without_labelled_tokens(text: str) -> str:
    may_have_a_label = ":" in text or "=" in text or "#" in text
    return _LABELLED_TOKEN.sub(" ", text) if may_have_a_label else text


def _words_of_each(spaced_words: Collection[str]) -> Iterator[str]:
    are_short = max(map(len, spaced_words), default=0) <= _LONGEST_WORD_CACHED
    return chain.from_iterable(map(_cached_words_within if are_short else _words_within, spaced_words))


def _words_within(spaced_word: str) -> tuple[str, ...]:
    """Of what stands between two spaces."""
    letters = spaced_word.strip(_PUNCTUATION_OF_PROSE)
    if letters.isalpha() and (letters.islower() or letters.istitle()):
        # Most words need no closer look.
        words = [letters]
    else:
        words = list(_words_of_mixture(spaced_word))
    return tuple(word for word in map(str.lower, words) if word and word not in _DATE_WORDS)


_cached_lasting_words = lru_cache(maxsize=_LINES_CACHED)(_lasting_words)
_cached_words_within = lru_cache(maxsize=_WORDS_CACHED)(_words_within)


def _words_of_mixture(spaced_word: str) -> Iterator[str]:
    """It has digits, punctuation or capitals inside it."""
    for word in _WORD.findall(_CODE.sub(_unless_jumble, spaced_word)):
        if not word.isascii():
            # In a language without spaces, this may be a whole sentence with a date in it.
            yield _DIGIT.sub("", word)
        elif _is_name_with_number(word) or (word.isalpha() and not is_jumble(word)):
            yield word


def _is_name_with_number(word: str) -> bool:
    found = _NAME_WITH_NUMBER.fullmatch(word)
    return found is not None and found["name"].lower() not in _DATE_WORDS


def _unless_jumble(code: re.Match[str]) -> str:
    return " " if is_jumble(code[0]) else code[0]
