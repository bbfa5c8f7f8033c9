"""Text as lines. A line is the text between two tags."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.hidden import wiped_by_scripts
from render_crawler._extract.dom import TextReader, collapse_whitespace
from render_crawler._extract.parsed_page import ParsedPage, Side, once_per_page
from render_crawler._extract.words import word_count

# No text of a parsed page holds it, and it is no whitespace.
LINE_END = "\0"
_HAS_A_WORD = re.compile(r"\w")


@once_per_page
def all_lines(page: ParsedPage) -> list[str]:
    """Whatever a crawler can read, hidden or not."""
    return lines_of([page.body], TextReader([*page.not_text, *wiped_by_scripts(page)])) if page.body else []


def live_lines(html: str, url: str) -> list[str]:
    return all_lines(ParsedPage(html, url, {}, Side.LIVE))


def lines_of(roots: Sequence[LexborNode], reader: TextReader) -> list[str]:
    texts = (reader.trimmed_text_of(root, LINE_END) for root in roots)
    return with_words(LINE_END.join(texts).split(LINE_END))


def seen_lines_of(roots: Sequence[LexborNode], reader: TextReader, page: ParsedPage) -> list[str]:
    """Without those that the browser found only in hidden parts and overlays."""
    lines = lines_of(roots, reader)
    if not page.unseen_lines or not lines:
        return lines
    times_seen = Counter(all_lines(page))
    times_seen.subtract(map(collapse_whitespace, page.unseen_lines))
    return [line for line in lines if times_seen[line] > 0]


def with_words(lines: Iterable[str]) -> list[str]:
    return list(filter(_HAS_A_WORD.search, lines))


def has_words(lines: Sequence[str], count: int) -> bool:
    """True if the lines have at least so many."""
    return word_count(" ".join(lines[:count])) >= count
