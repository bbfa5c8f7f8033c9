"""A page's main text: what it has to say, without menus, banners, controls and fallbacks for missing scripts.

Text is handled as lines. A line is the text between two tags.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import TextReader, attribute, collapse_whitespace, is_inside
from render_crawler._extract.parsed_page import ParsedPage, once_per_page

# No text of a parsed page holds it, and it is no whitespace.
_LINE_END = "\0"
_HAS_A_WORD = re.compile(r"\w")
_MAIN = "main, [role=main]"
_SIGNS_OF_CONTENT = f"{_MAIN}, article, h1"
_NOT_MAIN_TEXT = """
    :not(span, a, p, li, td, code):is(
        nav, aside, header, footer, dialog, button, select, noscript, svg, math, mjx-container,
        [role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=search], [role=menu],
        [role=menubar], [role=dialog], [role=alertdialog], [role=tooltip]
    )
"""
# An article's own header holds its title, and an aside in it is a note.
_CONTENT_INSIDE = {"header": ("main", "article", "section"), "footer": ("article",), "aside": ("article",)}
_MOST_WORDS_OF_A_MENU_ITEM = 5
_LONGEST_NAMES = 300


class _Role(Enum):
    """What an element's id or class says that it is."""

    MENU = auto()
    SURROUNDINGS = auto()
    CONSENT_BANNER = auto()
    # A script draws it, and takes the text away.
    DIAGRAM_SOURCE = auto()


# Not as in `has-sidebar`, which names the layout around the content.
_WORD_START = r"(?<![a-z])(?<!has-)(?<!with-)(?<!without-)(?<!no-)"
_ROLES_BY_NAME = {
    _Role.CONSENT_BANNER: re.compile(r"cookie|consent|gdpr"),
    _Role.SURROUNDINGS: re.compile(rf"{_WORD_START}(side-?bar|footer|modal|popup|tooltip|no-?js|noscript)(?![a-z])"),
    _Role.DIAGRAM_SOURCE: re.compile(r"mermaid|graphviz|plantuml|flowchart|wavedrom|arithmatex"),
    _Role.MENU: re.compile(r"nav|menu|breadcrumb|(?<![a-z])toc"),
}


@once_per_page
def all_lines(page: ParsedPage) -> list[str]:
    """Whatever a crawler can read, hidden or not."""
    return _lines_of([page.body], page.not_text) if page.body else []


@once_per_page
def main_lines(page: ParsedPage) -> list[str]:
    if page.body is None:
        return []
    left_out = [*page.not_text, *_marked_as_no_content(page), *_named_as_no_content(page)]
    mains = page.select(f":is({_MAIN}):not(:is({_MAIN}) *)")
    if lines := _seen(_lines_of(mains, left_out), page):
        return lines
    # Nothing marks the content, so short links are taken for a menu. But a list of links may be all that there is.
    menu_items = [link for link in page.elements("a") if _is_menu_item(link)]
    lines = _seen(_lines_of([page.body], [*left_out, *menu_items]), page)
    return lines or _seen(_lines_of([page.body], left_out), page)


@once_per_page
def main_text(page: ParsedPage) -> str:
    return " ".join(main_lines(page))


def _lines_of(roots: Sequence[LexborNode], left_out: Iterable[LexborNode]) -> list[str]:
    if not roots:
        return []
    reader = TextReader(left_out)
    text = _LINE_END.join(reader.text_of(root, _LINE_END) for root in roots if not reader.leaves_out(root))
    return list(filter(_HAS_A_WORD.search, map(str.strip, text.split(_LINE_END))))


def _seen(lines: list[str], page: ParsedPage) -> list[str]:
    """Without those that the browser found only in hidden parts and overlays."""
    if not page.unseen_lines or not lines:
        return lines
    times_seen = Counter(all_lines(page))
    times_seen.subtract(map(collapse_whitespace, page.unseen_lines))
    return [line for line in lines if times_seen[line] > 0]


def _marked_as_no_content(page: ParsedPage) -> Iterator[LexborNode]:
    for element in page.select(_NOT_MAIN_TEXT):
        containers = _CONTENT_INSIDE.get(element.tag or "")
        if containers and is_inside(element, *containers):
            continue
        # One that was left unclosed holds the content.
        if element.css_first(_MAIN) is None:
            yield element


def _named_as_no_content(page: ParsedPage) -> Iterator[LexborNode]:
    """A name is weak evidence: a restaurant has a menu, and a bakery has cookies."""
    for element in page.select(":is(div, section, ul, ol, form, pre, pre > code):is([id], [class])"):
        role = _role_by_name(f"{attribute(element, 'id')} {attribute(element, 'class')}"[:_LONGEST_NAMES])
        if role is None or element.css_first(_SIGNS_OF_CONTENT):
            continue
        if role is _Role.MENU and not _is_mostly_links(element):
            continue
        if role is _Role.CONSENT_BANNER and not _may_ask_for_consent(element):
            continue
        yield element


@lru_cache(maxsize=4096)
def _role_by_name(names: str) -> _Role | None:
    names = names.lower()
    return next((role for role, pattern in _ROLES_BY_NAME.items() if pattern.search(names)), None)


def _is_mostly_links(element: LexborNode) -> bool:
    in_links = sum(len(link.text(strip=True)) for link in element.css("a"))
    return 2 * in_links >= len(element.text(strip=True))


def _may_ask_for_consent(element: LexborNode) -> bool:
    has_control = element.css_first("button, a, input, [role=button]") is not None
    return has_control and not is_inside(element, "main", "article")


def _is_menu_item(link: LexborNode) -> bool:
    return len(link.text(separator=" ").split()) <= _MOST_WORDS_OF_A_MENU_ITEM
