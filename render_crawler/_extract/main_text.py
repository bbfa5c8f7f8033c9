"""A page's main text: what it has to say, without menus, banners, controls and fallbacks for missing scripts.

Text is handled as lines. A line is the text between two tags.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import TextReader, collapse_whitespace
from render_crawler._extract.not_content import MAIN, elements_around_content, wiped_by_scripts
from render_crawler._extract.parsed_page import ParsedPage, once_per_page
from render_crawler._extract.words import word_count

# No text of a parsed page holds it, and it is no whitespace.
_LINE_END = "\0"
_HAS_A_WORD = re.compile(r"\w")
_OUTERMOST_MAIN = f":is({MAIN}):not(:is({MAIN}) *)"
_MOST_WORDS_OF_A_MENU_ITEM = 5
# A `<main>` with fewer words, beside a text with so many, holds only a heading or belongs to a widget.
_FEWEST_WORDS_OF_A_MAIN = 10
_FEWEST_WORDS_BESIDE_A_MAIN = 100
# Formulas in TeX and placeholders, which scripts turn into something else. One that is not closed ends with its line.
_SOURCE_FOR_SCRIPTS = re.compile(
    r"""
      \\\[ [^\0]*? (?: \\\] | (?=\0) | \Z )
    | \\\( [^\0]*? (?: \\\) | (?=\0) | \Z )
    | \$\$ [^\0]*? (?: \$\$ | (?=\0) | \Z )
    | \$ (?=[^$\0]{0,100}\\) [^$\0]{1,200} \$
    | \\begin\{ [^\0]*
    | \{\{ [^\0]*? (?: \}\} | (?=\0) | \Z )
    """,
    re.VERBOSE,
)


@once_per_page
def all_lines(page: ParsedPage) -> list[str]:
    """Whatever a crawler can read, hidden or not."""
    return _lines_of([page.body], [*page.not_text, *wiped_by_scripts(page)]) if page.body else []


@once_per_page
def main_lines(page: ParsedPage) -> list[str]:
    lines = _lines_of_content(page)
    text = _LINE_END.join(lines)
    if "\\" in text or "$$" in text or "{{" in text:
        pieces = _SOURCE_FOR_SCRIPTS.sub(_LINE_END, text).split(_LINE_END)
        return _with_words(map(str.strip, pieces))
    return lines


@once_per_page
def main_text(page: ParsedPage) -> str:
    return " ".join(main_lines(page))


def _lines_of_content(page: ParsedPage) -> list[str]:
    if page.body is None:
        return []
    left_out = [*page.not_text, *elements_around_content(page)]
    in_main = _seen(_lines_of(page.select(_OUTERMOST_MAIN), left_out), page)
    if word_count(" ".join(in_main[:_FEWEST_WORDS_OF_A_MAIN])) >= _FEWEST_WORDS_OF_A_MAIN:
        return in_main
    # Where nothing marks the content, short links are taken for a menu.
    menu_items = [link for link in page.elements("a") if _is_menu_item(link)]
    in_body = _seen(_lines_of([page.body], [*left_out, *menu_items]), page)
    if in_main and word_count(" ".join(in_body)) < _FEWEST_WORDS_BESIDE_A_MAIN:
        return in_main
    # A list of links may be all that there is.
    return in_body or _seen(_lines_of([page.body], left_out), page)


def _lines_of(roots: Sequence[LexborNode], left_out: Iterable[LexborNode]) -> list[str]:
    if not roots:
        return []
    reader = TextReader(left_out)
    texts = (reader.trimmed_text_of(root, _LINE_END) for root in roots if not reader.leaves_out(root))
    return _with_words(_LINE_END.join(texts).split(_LINE_END))


def _with_words(lines: Iterable[str]) -> list[str]:
    return list(filter(_HAS_A_WORD.search, lines))


def _seen(lines: list[str], page: ParsedPage) -> list[str]:
    """Without those that the browser found only in hidden parts and overlays."""
    if not page.unseen_lines or not lines:
        return lines
    times_seen = Counter(all_lines(page))
    times_seen.subtract(map(collapse_whitespace, page.unseen_lines))
    return [line for line in lines if times_seen[line] > 0]


def _is_menu_item(link: LexborNode) -> bool:
    return len(link.text(separator=" ").split()) <= _MOST_WORDS_OF_A_MENU_ITEM
