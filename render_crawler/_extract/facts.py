"""The facts that the log records about a page, with one extractor for each.

To add a fact, give `Facts` in `_model/records.py` a field with a default, and write a function here that is marked
`@fact("the_field")`. It then runs on the served and on the live page, so a difference between them is the page's own.
"""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from render_crawler._extract.dom import attribute, collapse_whitespace, is_inside
from render_crawler._extract.hashing import digest
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._extract.volatile_text import stable_text
from render_crawler._model.limits import TEXT_FIELD_LENGTH
from render_crawler._model.records import Facts
from render_crawler._urls.resolving import resolve

# Thai, Japanese and Chinese put no spaces between words.
_UNSPACED_CHARACTER = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_UNSPACED_CHARACTERS_PER_WORD = 2
# A text with a higher average has too few spaces for them to tell its words apart.
_MOST_CHARACTERS_PER_WORD = 10

_Extractor = TypeVar("_Extractor", bound=Callable[[ParsedPage], object])
_EXTRACTORS: dict[str, Callable[[ParsedPage], Any]] = {}


def fact(field: str) -> Callable[[_Extractor], _Extractor]:
    """Marks the function that fills a field of `Facts`. It must return plain data, and never an element."""

    def register(extractor: _Extractor) -> _Extractor:
        _EXTRACTORS[field] = extractor
        return extractor

    return register


def read_facts(page: ParsedPage) -> Facts:
    return Facts(**{field: extractor(page) for field, extractor in _EXTRACTORS.items()})


@fact("title")
def _title(page: ParsedPage) -> str | None:
    for title in page.elements("title"):
        if not is_inside(title, "svg"):
            return _text_field(page.text_of(title))
    return None


@fact("description")
def _description(page: ParsedPage) -> str | None:
    descriptions = _meta_contents(page, "description")
    return _text_field(descriptions[0]) if descriptions else None


@fact("h1")
def _first_heading(page: ParsedPage) -> str | None:
    headings = page.elements("h1")
    return _text_field(page.text_of(headings[0])) if headings else None


@fact("canonical")
def _canonical(page: ParsedPage) -> str | None:
    for link in page.elements("link"):
        relations = attribute(link, "rel").lower().split()
        if "canonical" in relations and (href := attribute(link, "href")):
            return resolve(href, page.base_url)
    return None


@fact("robots")
def _robots_rules(page: ParsedPage) -> str | None:
    """Those of the header and of the meta tags, each once."""
    listed = ",".join([page.header("X-Robots-Tag"), *_meta_contents(page, "robots")])
    rules = [rule.strip() for rule in listed.lower().split(",")]
    distinct_rules = dict.fromkeys(rule for rule in rules if rule)
    return _text_field(", ".join(distinct_rules))


@fact("words")
def _word_count(page: ParsedPage) -> int:
    if not page.text:
        return 0
    words = page.text.count(" ") + 1
    if len(page.text) > _MOST_CHARACTERS_PER_WORD * words:
        words += len(_UNSPACED_CHARACTER.findall(page.text)) // _UNSPACED_CHARACTERS_PER_WORD
    return words


@fact("text_hash")
def _text_hash(page: ParsedPage) -> str:
    return page.long_text_hash or digest(stable_text(page.text))


def _meta_contents(page: ParsedPage, name: str) -> list[str]:
    return [attribute(meta, "content") for meta in page.elements("meta") if attribute(meta, "name").lower() == name]


def _text_field(text: str) -> str | None:
    """As the log holds a text: on one line, of limited length, and None if it is empty."""
    return collapse_whitespace(text)[:TEXT_FIELD_LENGTH] or None
