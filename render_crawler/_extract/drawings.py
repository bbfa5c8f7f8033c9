"""Pictures that have no address: inline SVG, patches of colour, and those made of emoji or other symbols."""

import re
from collections.abc import Iterable, Iterator

from render_crawler._extract.dom import TextReader, attribute
from render_crawler._extract.lasting_words import lasting_words
from render_crawler._extract.parsed_page import ParsedPage

_MOST_DRAWINGS = 200
# Not the ids and the references to them, which frameworks make up on each load.
_SHAPE_OR_COLOUR = re.compile(r' (?:d|points|[cr]?[xy][12]?|r|width|height|transform|fill|stroke)="(?!url)[^"]*"')
_BACKGROUND_COLOUR = re.compile(r"background(?:-color)? ?: ?(#\w{3,8}|(?:rgb|hsl)a?\([^()]{1,40}\))")
_EMOJI = re.compile("[\u2600-\u27bf\U0001f000-\U0001faff]+")
# Tokens, dates and addresses are made of these.
_NO_SYMBOL = re.compile(r"[\w\s/+=:.,?&;%-]+")


def drawings(page: ParsedPage, content: TextReader, lines: Iterable[str]) -> Iterator[str]:
    """A text for each, which is the same whenever the drawing is."""
    for svg in page.elements("svg")[:_MOST_DRAWINGS]:
        if not content.leaves_out(svg):
            yield "".join(_SHAPE_OR_COLOUR.findall(svg.html or ""))
    for patch in page.select("[style*=background]")[:_MOST_DRAWINGS]:
        if not content.leaves_out(patch):
            yield from _BACKGROUND_COLOUR.findall(attribute(patch, "style"))
    for line in lines:
        if not line.isascii():
            yield from _EMOJI.findall(line)
        if not _NO_SYMBOL.fullmatch(line) and not _has_words(line):
            yield _NO_SYMBOL.sub("", line)


def _has_words(line: str) -> bool:
    return any(map(lasting_words, line.split()))
