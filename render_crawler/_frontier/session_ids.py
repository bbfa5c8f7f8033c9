"""Learns that a token in a site's addresses makes no difference, as a session id or a timestamp does not.

Each load of a page on such a site makes up a new address for each of its links. So even the links of new pages lead
to every page again and again, and no budget applies to those.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from render_crawler._extract.tokens import is_made_up_value
from render_crawler._frontier.url_shapes import shape_of

# The proof: so many loads in a row showed nothing new under another token, of at least so many different pages.
_REPEATS = 200
_DIFFERENT_PAGES = 3
# What such a parameter holds tells one item from the next, however long its pages look alike.
_NAMES_AN_ITEM = re.compile(r"(?:uu|gu)?id|key", re.IGNORECASE)


class _WithoutTokens(NamedTuple):
    address: str
    # The origin, and where the tokens were.
    places: str


@dataclass
class _Evidence:
    """What is known of the tokens in one place."""

    loaded_addresses: set[str] = field(default_factory=set)
    repeats: int = 0
    repeated_gists: set[str] = field(default_factory=set)

    @property
    def is_proof(self) -> bool:
        return self.repeats >= _REPEATS and len(self.repeated_gists) >= _DIFFERENT_PAGES


class SessionIds:
    def __init__(self) -> None:
        self._evidence: dict[str, _Evidence] = {}

    def note_page(self, url: str, gist_hash: str, *, nothing_new: bool) -> None:
        stripped = _without_tokens(url)
        if stripped is None:
            return
        evidence = self._evidence.setdefault(stripped.places, _Evidence())
        if stripped.address not in evidence.loaded_addresses:
            evidence.loaded_addresses.add(stripped.address)
        elif nothing_new:
            evidence.repeats += 1
            if len(evidence.repeated_gists) < _DIFFERENT_PAGES:
                evidence.repeated_gists.add(gist_hash)
        else:
            evidence.repeats = 0

    def is_loaded_already(self, url: str) -> bool:
        """True if the page was loaded under another token, and such tokens have proved to make no difference."""
        stripped = _without_tokens(url) if self._evidence else None
        evidence = self._evidence.get(stripped.places) if stripped else None
        if stripped is None or evidence is None:
            return False
        return evidence.is_proof and stripped.address in evidence.loaded_addresses


def _without_tokens(url: str) -> _WithoutTokens | None:
    """None if it has none. One that ends the path names an item."""
    shape = shape_of(url)
    places = []
    kept = []
    for position, folder in enumerate(shape.segments[:-1]):
        if is_made_up_value(folder):
            places.append(str(position))
        else:
            kept.append(folder)
    kept += shape.segments[-1:]
    for parameter in shape.parameters:
        name, equals, value = parameter.partition("=")
        if not equals:
            name, value = "", name
        if is_made_up_value(value) and not _NAMES_AN_ITEM.fullmatch(name):
            places.append(f"{name}=")
        else:
            kept.append(parameter)
    return _WithoutTokens("/".join(kept), " ".join([shape.origin, *places])) if places else None
