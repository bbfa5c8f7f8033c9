"""The facts that the log records about a page, with one extractor for each.

To add a fact, give `Facts` in `_model/records.py` a field with a default, and write a function here that is marked
`@fact("the_field")`. It then runs on the served and on the live page, so a difference between them is the page's own.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec.structs import replace

from render_crawler._extract.content.area import content_area
from render_crawler._extract.dom import TextReader, attribute, collapse_whitespace, is_inside
from render_crawler._extract.hashing import digest
from render_crawler._extract.head_links import canonicals, hreflang
from render_crawler._extract.main_text import main_text
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._extract.robots_rules import read_robots_rules
from render_crawler._extract.running_text import running_text
from render_crawler._extract.structured_data import read_structured_data
from render_crawler._extract.volatile_text import stable_text
from render_crawler._extract.words import word_count
from render_crawler._model.limits import TEXT_FIELD_LENGTH
from render_crawler._model.records import Facts

# A `<noscript>` with fewer is a notice that the page needs scripts. One with more stands in for the page.
_FEWEST_WORDS_OF_A_FALLBACK = 50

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


def apart_from_layout(facts: Facts | None) -> Facts | None:
    """What is hidden or laid over the page depends on the moment, and so does the count of its main words."""
    return facts and replace(facts, main_words=0, main_text_hash="")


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
    headings = [heading for heading in page.elements("h1") if not is_inside(heading, "noscript")]
    if not headings and _has_fallback_page(page):
        headings = list(page.elements("h1"))
    return _text_field(running_text(headings[0])) if headings else None


@fact("canonical")
def _canonical(page: ParsedPage) -> str | None:
    return next(iter(canonicals(page)), None)


@fact("other_canonicals")
def _other_canonicals(page: ParsedPage) -> tuple[str, ...]:
    return tuple(canonicals(page)[1:])


@fact("hreflang")
def _hreflang(page: ParsedPage) -> tuple[tuple[str, str], ...]:
    return tuple(hreflang(page))


@fact("robots")
def _robots_rules(page: ParsedPage) -> str | None:
    return _text_field(", ".join(read_robots_rules(page)))


@fact("structured_data")
def _structured_data(page: ParsedPage) -> list[dict[str, Any]]:
    return read_structured_data(page).objects


@fact("structured_data_error")
def _structured_data_error(page: ParsedPage) -> str | None:
    return read_structured_data(page).error


@fact("words")
def _words(page: ParsedPage) -> int:
    return word_count(page.text)


@fact("main_words")
def _main_words(page: ParsedPage) -> int:
    return word_count(main_text(page))


@fact("main_text_hash")
def _main_text_hash(page: ParsedPage) -> str:
    """Not of `main_text`, which drops a currency sign or an operator that has an element to itself."""
    area = content_area(page)
    reader = TextReader([*area.left_out, *page.elements("iframe")])
    text = " ".join(reader.text_of(root, separator=" ") for root in area.roots)
    return digest(text if page.long_text_hash else stable_text(text))


@fact("text_hash")
def _text_hash(page: ParsedPage) -> str:
    return page.long_text_hash or digest(stable_text(page.text))


def _has_fallback_page(page: ParsedPage) -> bool:
    fallbacks = page.elements("noscript")
    return any(word_count(page.text_of(fallback)) >= _FEWEST_WORDS_OF_A_FALLBACK for fallback in fallbacks)


def _meta_contents(page: ParsedPage, name: str) -> list[str]:
    return [attribute(meta, "content") for meta in page.elements("meta") if attribute(meta, "name").lower() == name]


def _text_field(text: str) -> str | None:
    """As the log holds a text: on one line, of limited length, and None if it is empty."""
    return collapse_whitespace(text)[:TEXT_FIELD_LENGTH] or None
