"""What the user's own selectors find on a page."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute
from render_crawler._extract.parsed_page import ParsedPage, Side
from render_crawler._extract.running_text import running_text
from render_crawler._extract.srcset import srcset_candidates
from render_crawler._model.fields import Field
from render_crawler._model.limits import DATA_CHARACTERS
from render_crawler._urls.resolving import resolve

_HOLDS_AN_ADDRESS = re.compile(r"(?:.*[-:])?(?:href|src|url)|action|formaction|poster|cite|data")
_NAMES_AN_ADDRESS = re.compile(r"(?:url|image|video|audio)\Z", re.IGNORECASE)
# Their line breaks and indentation mean something.
_PREFORMATTED = ("script", "style", "pre", "textarea")
# The quotes and the comma that a match takes in the log.
_CHARACTERS_AROUND_A_MATCH = 3


class Extracted(NamedTuple):
    """Both are by the field's name."""

    data: dict[str, list[str]]
    errors: dict[str, str]


def extract_fields(html: str, url: str, side: Side, fields: Iterable[Field]) -> Extracted:
    page = ParsedPage(html, url, {}, side)
    extracted = Extracted({}, {})
    for field in fields:
        kept = extracted.data[field.name] = []
        room = DATA_CHARACTERS
        for value in _values(page, field):
            room -= len(value) + _CHARACTERS_AROUND_A_MATCH
            if room < 0:
                extracted.errors[field.name] = (
                    f"its matches are over {DATA_CHARACTERS:,} characters, so only the first {len(kept):,} are kept"
                )
                break
            kept.append(value)
    return extracted


def _values(page: ParsedPage, field: Field) -> Iterator[str]:
    # An element is found once for each selector of a list that it matches.
    matches = {element.mem_id: element for element in page.select(field.selector)}
    for element in matches.values():
        if field.attribute is None:
            yield element.text().strip() if element.tag in _PREFORMATTED else running_text(element)
        elif field.attribute.lower() in element.attrs:
            yield _attribute_value(element, field.attribute.lower(), page)


def _attribute_value(element: LexborNode, name: str, page: ParsedPage) -> str:
    value = attribute(element, name)
    if name.endswith("srcset"):
        return ", ".join(_absolute_candidates(value, page))
    if value and (_HOLDS_AN_ADDRESS.fullmatch(name) or (name == "content" and _is_meta_for_an_address(element))):
        return resolve(value, page.base_url) or value
    return value


def _absolute_candidates(srcset: str, page: ParsedPage) -> Iterator[str]:
    for address, descriptor in srcset_candidates(srcset):
        yield f"{resolve(address, page.base_url) or address} {descriptor}".rstrip()


def _is_meta_for_an_address(element: LexborNode) -> bool:
    names = (attribute(element, name) for name in ("property", "name", "itemprop"))
    return any(map(_NAMES_AN_ADDRESS.search, names))
