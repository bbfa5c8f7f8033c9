"""Tells when two requests are the same one, though a page puts the time or a random id into each."""

import re
import time
from typing import NamedTuple
from urllib.parse import unquote

from render_crawler._extract.tokens import UUID_PATTERN

# Stands for a difference that cannot be pinned to single words.
OTHER_SHAPE = -1

_TIME_OR_RANDOM_NUMBER = re.compile(
    r"""
      (?<!\d) \d{4}-\d\d-\d\dT\d\d:\d\d[\d:.]*+Z?           # 2026-01-05T10:00:00Z
    | (?<![\d.]) 0\.\d{10,20} (?!\d)                        # Math.random()
    | (?<!\d) (?P<seconds>\d{10}) (?:\d{3})? (?!\d)         # Date.now(), if it is near enough
    """,
    re.VERBOSE,
)
# A number that is further from the present is an id.
_NEAR_SECONDS = 30 * 24 * 3600
_PLACEHOLDER = "_"
_UUID = re.compile(UUID_PATTERN, re.IGNORECASE | re.VERBOSE)
_WORD = re.compile(r"[\w.-]+")


class RequestKey(NamedTuple):
    """A request without its timestamps."""

    method: str
    address: str
    query: str
    body: str

    @property
    def endpoint(self) -> tuple[str, str]:
        return self.method, _UUID.sub(_PLACEHOLDER, self.address)

    @property
    def text(self) -> str:
        return f"{self.address}?{self.query} {self.body}"


def key_of(method: str, url: str, body: str | None) -> RequestKey:
    address, _, query = url.partition("?")
    parameters = [_without_times(unquote(parameter)) for parameter in query.split("&")]
    return RequestKey(method, address, "&".join(parameters), _without_times(body or ""))


def differing_words(one: RequestKey, other: RequestKey) -> frozenset[int]:
    """The positions of the words in which two requests differ, or else only `OTHER_SHAPE`."""
    if _WORD.split(one.text) != _WORD.split(other.text):
        return frozenset({OTHER_SHAPE})
    pairs = zip(_WORD.findall(one.text), _WORD.findall(other.text), strict=True)
    return frozenset(position for position, (word, other_word) in enumerate(pairs) if word != other_word)


def is_retry_of(later: RequestKey, first: RequestKey) -> bool:
    """True for the same request with more parameters, such as `retry=1`."""
    if later._replace(query=first.query) != first:
        return False
    return set(filter(None, first.query.split("&"))).issubset(later.query.split("&"))


def _without_times(text: str) -> str:
    return _TIME_OR_RANDOM_NUMBER.sub(_unless_an_id, text)


def _unless_an_id(found: re.Match[str]) -> str:
    is_id = found["seconds"] and abs(int(found["seconds"]) - time.time()) > _NEAR_SECONDS
    return found[0] if is_id else _PLACEHOLDER
