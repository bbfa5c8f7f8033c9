"""Sorts URLs into the families that trap detection judges together."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from render_crawler._extract.volatile_text import has_url_date, with_numbers_zeroed, without_url_tokens
from render_crawler._urls.parts import origin_of, path_of, target_of

# A comma or a bar, plain or percent-encoded.
_LIST_SEPARATOR = re.compile(r",|\||%2C|%7C", re.IGNORECASE)


class FamilyKind(Enum):
    # URLs that differ only in a token.
    SESSION = auto()
    # Dated URLs that share their first path segment.
    CALENDAR = auto()
    # URLs at one path that have several parameters.
    FACETS = auto()


class FamilyKey(NamedTuple):
    kind: FamilyKind
    # What the URLs of the family have in common.
    stem: str


@lru_cache(maxsize=4096)
def family_key(url: str) -> FamilyKey | None:
    """None for a URL that does not look like part of any trap."""
    target = target_of(url)
    without_tokens = without_url_tokens(target)
    if without_tokens != target:
        return FamilyKey(FamilyKind.SESSION, origin_of(url) + without_tokens)
    if has_url_date(target):
        first_segment, _, _rest = path_of(url).removeprefix("/").partition("/")
        return FamilyKey(FamilyKind.CALENDAR, f"{origin_of(url)}/{with_numbers_zeroed(first_segment)}")
    if len(filters_of(url)) > 1:
        address, _, _query = url.partition("?")
        return FamilyKey(FamilyKind.FACETS, address)
    return None


class Filter(NamedTuple):
    name: str
    value: str


def filters_of(url: str) -> list[Filter]:
    """The parameters of the query, with `color=red,blue` as two."""
    _address, _, query = url.partition("?")
    filters = []
    for parameter in query.split("&"):
        if parameter:
            name, _, values = parameter.partition("=")
            filters += [Filter(name, value) for value in _LIST_SEPARATOR.split(values)]
    return filters
