"""A page's JSON-LD."""

import json
from typing import Any, NamedTuple

from render_crawler._extract.dom import attribute, collapse_whitespace
from render_crawler._extract.loggable_json import parse_loggable_json
from render_crawler._extract.parsed_page import ParsedPage, once_per_page
from render_crawler._model.limits import STRUCTURED_DATA_CHARACTERS, STRUCTURED_DATA_DEPTH

_MEDIA_TYPE = "application/ld+json"
# Old templates wrap every script in these, and search engines put up with it.
_OPENINGS = ("<!--", "//<![CDATA[", "/*<![CDATA[*/", "<![CDATA[")
_CLOSINGS = ("//-->", "-->", "//]]>", "/*]]>*/", "]]>")
_EXCERPT_RADIUS = 25


class StructuredData(NamedTuple):
    objects: list[dict[str, Any]]
    # About the first block that does not parse.
    error: str | None
    # True if a block is left out for its size or its depth.
    is_cut: bool


@once_per_page
def read_structured_data(page: ParsedPage) -> StructuredData:
    objects: list[dict[str, Any]] = []
    errors = []
    is_cut = False
    room = STRUCTURED_DATA_CHARACTERS
    for source in _blocks(page):
        try:
            parsed = _parse(source)
        except ValueError as error:
            errors.append(_describe(error, source))
            continue
        if parsed is None or len(source) > room:
            is_cut = True
        else:
            room -= len(source)
            objects += parsed
    return StructuredData(objects, errors[0] if errors else None, is_cut)


def _blocks(page: ParsedPage) -> list[str]:
    """An empty one waits for a script to fill it."""
    blocks = []
    for script in page.elements("script"):
        if attribute(script, "type").strip().lower().startswith(_MEDIA_TYPE):
            source = script.text().strip()
            for opening in _OPENINGS:
                source = source.removeprefix(opening).strip()
            for closing in _CLOSINGS:
                source = source.removesuffix(closing).strip()
            if source:
                blocks.append(source)
    return blocks


def _parse(source: str) -> list[dict[str, Any]] | None:
    """None if it is nested too deeply."""
    try:
        value = parse_loggable_json(source, STRUCTURED_DATA_DEPTH)
    except RecursionError:
        return None
    items = value if isinstance(value, list) else [value]
    objects = [item for item in items if isinstance(item, dict)]
    if items and not objects:
        raise ValueError("it holds no object")
    return objects


def _describe(error: ValueError, source: str) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return str(error)
    excerpt = collapse_whitespace(source[max(error.pos - _EXCERPT_RADIUS, 0) : error.pos + _EXCERPT_RADIUS])
    return f"{error.msg.removesuffix(' at')} in line {error.lineno} of the block, near: {excerpt}"
