"""A page's main text, as the audit counts it: the running text of its content, without what scripts are to replace."""

import re

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.area import content_area, not_prose
from render_crawler._extract.content.lines import LINE_END, seen_lines_of, with_words
from render_crawler._extract.dom import TextReader
from render_crawler._extract.parsed_page import ParsedPage, once_per_page

_MOST_WORDS_OF_A_MENU_ITEM = 5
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
def main_lines(page: ParsedPage) -> list[str]:
    lines = _lines_of_content(page)
    text = LINE_END.join(lines)
    if "\\" in text or "$$" in text or "{{" in text:
        pieces = _SOURCE_FOR_SCRIPTS.sub(LINE_END, text).split(LINE_END)
        return with_words(map(str.strip, pieces))
    return lines


@once_per_page
def main_text(page: ParsedPage) -> str:
    return " ".join(main_lines(page))


def _lines_of_content(page: ParsedPage) -> list[str]:
    area = content_area(page)
    if area.is_marked:
        return area.lines
    # Where nothing marks the content, a menu that was not recognised must not make a shell look readable.
    menu_items = [link for link in page.elements("a") if _is_menu_item(link)]
    reader = TextReader([*area.left_out, *not_prose(page), *menu_items])
    # A list of links may be all that there is.
    return seen_lines_of(area.roots, reader, page) or area.lines


def _is_menu_item(link: LexborNode) -> bool:
    return len(link.text(separator=" ").split()) <= _MOST_WORDS_OF_A_MENU_ITEM
