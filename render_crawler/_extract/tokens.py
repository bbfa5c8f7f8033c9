"""Tells the codes that a machine makes up for each request from the identifiers that people read.

People copy and compare part numbers, ISBNs and order codes, so those are written in digits and capitals, or broken
into short groups. A machine token is a UUID, a timestamp or an unbroken jumble. A label in front of a code outranks
its shape. A code that fits neither description counts as an identifier.
"""

import re

UUID_PATTERN = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_UUID = re.compile(UUID_PATTERN)

# How far before a code its label may begin.
_LABEL_REACH = 32
TOKEN_LABEL = r"(?:request|req|trace|correlation|ray|session)[ _-]?id|token|nonce"
IDENTIFIER_LABEL = r"""
    (?: isbn (?:-?1[03])? | ean (?:-?13)? | gtin | upc | asin | sku | mpn | iban | vin | tel | phone
      | part | item | article | product | model | serial | order | invoice | tracking )
    (?: [ _-]? (?: id | no | nr | number | code ) )?
"""
_LABEL_AT_END = re.compile(
    rf"(?<![a-z]) (?: (?P<token> {TOKEN_LABEL} ) | {IDENTIFIER_LABEL} ) [\s.:=\#]* $", re.IGNORECASE | re.VERBOSE
)

_TIMESTAMP = re.compile(
    r"""
      (?: 1[4-9] | 2[01] ) \d{8} (?: \d{3} ){0,3}                       # Unix time from 2014 to 2039, in s to ns
    | 20\d\d [01]\d [0-3]\d [0-2]\d [0-5]\d [0-5]\d (?: \d{3} )?        # 20260105103000
    """,
    re.VERBOSE,
)
_GROUP_SEPARATOR = re.compile(r"[-_]")
_HEX = re.compile(r"[0-9a-fA-F]+")
_LETTERS_BETWEEN_DIGITS = re.compile(r"\d[a-zA-Z]+(?=\d)")
_DIGIT_THEN_LETTER = re.compile(r"\d[a-zA-Z]")
# Where a small letter meets a digit or is followed by a capital.
_JUMBLE_POINT = re.compile(r"[a-z](?=[A-Z\d])|\d(?=[a-z])")
# They mix letters and numbers as a short token does.
_MODEL_OR_SIZE = re.compile(
    r"""
      [a-z]* \d{3,} [g-z][a-z]* \d+ [a-z]*      # wh1000xm4
    | \d+ (?: x \d+ )+ [a-z]*                   # 10x20x30cm
    """,
    re.IGNORECASE | re.VERBOSE,
)

# Nobody is asked to read this many letters and digits without a break, unless they are capitals.
_LONG_GROUP = 16
# Longer than a vehicle number, a parcel number or a chip's name.
_LONG_GROUP_OF_CAPITALS = 24
_SHORTEST_TOKEN = 8
# Names such as "iPhone15-ProMax-256GB" have up to four.
_JUMBLE_POINTS_OF_A_TOKEN = 5
# Base64 averages three, and a long name made of words has far more.
_CHARACTERS_PER_JUMBLE_POINT = 5
# "getElementById2" has the pieces get, Element, By, Id and 2.
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_GROUP = re.compile(r"[A-Za-z\d]+")
# The pieces of base64 average two characters, and those of names four or more.
_SHORTEST_AVERAGE_PIECE_OF_A_NAME = 3.4
_RANDOM_FRACTION = re.compile(r"0\.\d{6,}")


def is_machine_token(text: str, start: int, end: int) -> bool:
    """Judges `text[start:end]`, which is a run of letters, digits, "-" and "_" with a digit in it."""
    if label := _LABEL_AT_END.search(text, max(0, start - _LABEL_REACH), start):
        return label["token"] is not None
    code = text[start:end]
    if code.isdigit():
        return _is_machine_number(code, preceded_by=text[max(0, start - len("0.")) : start])
    if _UUID.search(code) or _is_broken_base64(code):
        return True
    return any(_is_random(group) for group in _GROUP_SEPARATOR.split(code))


def is_jumble(code: str) -> bool:
    """True for letters and digits in no order. It asks for less proof than `is_machine_token`, and for no digit.

    A token that is taken for a word makes a trap look new for ever. A name that is taken for a token costs only itself.
    """
    groups = _GROUP.findall(code)
    pieces = _PIECE.findall(code)
    joints = len(pieces) - len(groups)
    if joints == 0:
        return False
    if _UUID.search(code) or any(map(_is_long_mixture, groups)):
        return True
    return joints > 1 and sum(map(len, pieces)) < _SHORTEST_AVERAGE_PIECE_OF_A_NAME * len(pieces)


def is_moment(value: str) -> bool:
    """True for a timestamp or the result of Math.random(), as addresses carry them to defeat a cache."""
    seconds, _, _fraction = value.partition(".")
    return _TIMESTAMP.fullmatch(seconds) is not None or _RANDOM_FRACTION.fullmatch(value) is not None


def is_made_up_value(value: str) -> bool:
    """True for a parameter's value or a path segment that is a moment or a token."""
    return len(value) >= _SHORTEST_TOKEN and (is_moment(value) or (value.isascii() and is_jumble(value)))


def _is_long_mixture(group: str) -> bool:
    """Of letters and digits."""
    shortest = _SHORTEST_TOKEN if _HEX.fullmatch(group) else _LONG_GROUP
    return len(group) >= shortest and not group.isalpha() and not group.isdigit()


def _is_machine_number(digits: str, preceded_by: str) -> bool:
    if preceded_by == "0.":
        # The result of Math.random().
        return True
    is_part_of_an_identifier = preceded_by.isalpha() and preceded_by.isupper()
    return _TIMESTAMP.fullmatch(digits) is not None and not is_part_of_an_identifier


def _is_broken_base64(code: str) -> bool:
    """URL-safe base64 has "-" and "_" among its characters, which may break a token into short groups by chance."""
    has_both_cases = not code.islower() and not code.isupper()
    if len(code) < _LONG_GROUP or not has_both_cases:
        return False
    enough = max(_JUMBLE_POINTS_OF_A_TOKEN, len(code) // _CHARACTERS_PER_JUMBLE_POINT)
    return len(_JUMBLE_POINT.findall(code)) >= enough


def _is_random(group: str) -> bool:
    """`group` has only letters and digits."""
    if len(group) < _SHORTEST_TOKEN or group.isdigit() or group.isalpha():
        return False
    if group.isupper():
        return _is_random_in_capitals(group)
    if len(group) >= _LONG_GROUP:
        return True
    # A name such as "iphone15pro" has one number in it, and a random string has several.
    return _LETTERS_BETWEEN_DIGITS.search(group) is not None and not _MODEL_OR_SIZE.fullmatch(group)


def _is_random_in_capitals(group: str) -> bool:
    if len(group) >= _LONG_GROUP and _HEX.fullmatch(group):
        # An account number such as DE89370400440532013000 is hexadecimal by chance, and has letters only in front.
        return _DIGIT_THEN_LETTER.search(group) is not None
    return len(group) >= _LONG_GROUP_OF_CAPITALS and len(_LETTERS_BETWEEN_DIGITS.findall(group)) > 1
