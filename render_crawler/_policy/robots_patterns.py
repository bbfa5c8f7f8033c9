"""What the path of an Allow or a Disallow line matches, and how it ranks (RFC 9309, section 2.2).

A rule and a URL may spell one character differently, so both are brought to one spelling before they are compared.
"""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

# Stands for the end of a URL, so that a rule's `$` is matched like any other character. No URL holds it.
_END = "\n"
# These mean the same whether or not they are percent-encoded, unlike `/`, `?`, `&`, `=` and `+`, which divide a URL.
_NEVER_ENCODED = frozenset(string.ascii_letters + string.digits + "-._~:@!$'()*,;[]")
_ESCAPE_OR_UNSAFE_CHARACTER = re.compile(r"%[0-9A-Fa-f]{2}|[^A-Za-z0-9\-._~:@!$'()*,;\[\]/?&=+%]")
_ENCODED_SLASH = "%2F"
_INDEX_PAGE = "index.html"


class Rule(NamedTuple):
    """Of the rules that match, the greatest decides: the longest, and of two that are as long, the Allow."""

    length: int
    allows: bool
    line: str
    # The text between the wildcards. A URL must begin with the first part, and hold the others in order.
    parts: tuple[str, ...]


def rules_of_line(line: str) -> Iterator[Rule]:
    """`line` is such as `Disallow: /a*.pdf$`. It gives several rules if it stands for several paths."""
    name, _, path = line.partition(": ")
    allows = name == "Allow"
    for spelling in _spellings_of_query(path):
        yield Rule(len(path), allows, line, _parts(spelling))
    if allows and path.endswith(f"/{_INDEX_PAGE}"):
        # As Google has it: who allows a folder's index page allows the folder's own address.
        folder = path.removesuffix(_INDEX_PAGE) + "$"
        yield Rule(len(folder), allows, line, _parts(folder))


def comparable(path_and_query: str) -> str:
    """The text in which a rule's parts are looked for."""
    return _in_one_spelling(path_and_query) + _END


def _spellings_of_query(path: str) -> set[str]:
    """In a query a slash divides nothing, so there it equals its escape."""
    before, question_mark, query = path.partition("?")
    if not query:
        return {path}
    query = query.replace(_ENCODED_SLASH.lower(), _ENCODED_SLASH)
    queries = (query, query.replace("/", _ENCODED_SLASH), query.replace(_ENCODED_SLASH, "/"))
    return {before + question_mark + spelling for spelling in queries}


def _parts(path: str) -> tuple[str, ...]:
    parts = [_in_one_spelling(part) for part in path.removesuffix("$").split("*")]
    if path.endswith("$"):
        parts[-1] += _END
    first, *later = parts
    return (first, *filter(None, later))


def _in_one_spelling(text: str) -> str:
    return _ESCAPE_OR_UNSAFE_CHARACTER.sub(_respelled, text)


def _respelled(found: re.Match[str]) -> str:
    text = found[0]
    if not text.startswith("%"):
        return quote(text, errors="replace")
    character = chr(int(text[1:], 16))
    return character if character in _NEVER_ENCODED else text.upper()
