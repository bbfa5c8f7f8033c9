"""Whether the answer to a data request holds the text and the links that scripts then put into the page.

That is evidence that the page depends on the request. Its absence proves nothing: a page may need a request whose
answer it never shows.
"""

import re
from collections.abc import Iterable

from render_crawler._urls.parts import target_of

_JSON_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_QUOTE = re.compile(r"""\\?["']""")
_WORD = re.compile(r"[^\W_]{3,}")
# Fewer would be found by chance.
_FEWEST_LETTERS_OF_A_TEXT = 20
# Markup, entities and a template's own words account for the rest.
_SHARE_OF_WORDS = 0.8
_SHORTEST_SLUG = 4


def as_plain_text(body: str) -> str:
    """Without the escapes by which JSON may hide letters and slashes."""
    return _JSON_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), body).replace("\\/", "/")


def holds_text(answer: str, excerpts: Iterable[str]) -> bool:
    """`answer` comes from `as_plain_text`."""
    lowered = answer.lower()
    for excerpt in excerpts:
        words = _WORD.findall(excerpt.lower())
        is_long_enough = sum(map(len, words)) >= _FEWEST_LETTERS_OF_A_TEXT
        if is_long_enough and sum(word in lowered for word in words) >= _SHARE_OF_WORDS * len(words):
            return True
    return False


def links_held(answer: str, urls: Iterable[str]) -> tuple[str, ...]:
    """Those of the URLs that it has between quotes: whole, as a path, or as a last segment that is no number."""
    quoted = set(_QUOTE.split(answer))
    return tuple(url for url in urls if not quoted.isdisjoint(_spellings_of(url)))


def _spellings_of(url: str) -> list[str]:
    target = target_of(url)
    slug = target.rstrip("/").rpartition("/")[2]
    is_telling = len(slug) >= _SHORTEST_SLUG and not slug.isdecimal()
    return [url, target, slug] if is_telling else [url, target]
