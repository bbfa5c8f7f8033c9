"""The elements of a page that are no part of its main text, known by their tags, roles and names."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute, is_inside
from render_crawler._extract.parsed_page import ParsedPage, Side, once_per_page

MAIN = "main, [role=main]"
_SIGNS_OF_CONTENT = f"{MAIN}, article, h1"
# Ruling out the commonest elements first spares them a comparison with the rest.
_MARKED = """
    :not(span, a, p, li, td, code):is(
        nav, aside, header, footer, dialog, button, select, noscript, svg, math, mjx-container,
        [role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=search], [role=menu],
        [role=menubar], [role=dialog], [role=alertdialog], [role=tooltip]
    )
"""
# An article's own header holds its title, and an aside in it is a note.
_CONTENT_INSIDE = {"header": ("main", "article", "section"), "footer": ("article",), "aside": ("article",)}
_HIDDEN = "[hidden], [style*=none]:is([style*='display:none'], [style*='display: none'])"
# As served, these wait for a script to fill them, to show them or to drop them.
_NOT_READY = "[aria-busy=true], [v-cloak], [v-if], [v-else-if], [v-else], [ng-cloak], [ng-if], [x-cloak]"
_NAMED = ":is(div, section, ul, ol, form, pre, pre > code):is([id], [class])"
_LONGEST_NAMES = 300
_GIVES_CONSENT = re.compile(
    r"(i )?(accept|agree|allow|got it|ok\b|alle akzept|akzept|zustimm|tout accept|acept|accett)"
)
_DEEPEST_CONSENT_BUTTON = 4
_LONGEST_CONSENT_BANNER = 3_000
_MOST_CONSENT_BUTTONS = 10


class _Role(Enum):
    """What an element's id or class says that it is."""

    MENU = auto()
    SURROUNDINGS = auto()
    CONSENT_BANNER = auto()
    # Of a known maker, as in js/dom/consent-banners.js.
    CONSENT_TOOL = auto()
    # A script draws it, and takes the text away.
    DIAGRAM_SOURCE = auto()


# Not as in `has-sidebar`, which names the layout around the content.
_WORD_START = r"(?<![a-z])(?<!has-)(?<!with-)(?<!without-)(?<!no-)"
_ROLES_BY_NAME = {
    _Role.CONSENT_TOOL: re.compile(r"onetrust|cookiebot|usercentrics|didomi|iubenda|cmpbox|cmplz|\bcc-window|\bcky-"),
    _Role.CONSENT_BANNER: re.compile(r"cookie|consent|gdpr"),
    _Role.SURROUNDINGS: re.compile(rf"{_WORD_START}(side-?bar|footer|modal|popup|tooltip|no-?js|noscript)(?![a-z])"),
    _Role.DIAGRAM_SOURCE: re.compile(r"mermaid|graphviz|plantuml|flowchart|wavedrom"),
    _Role.MENU: re.compile(r"nav|menu|breadcrumb|(?<![a-z])toc(?!tree)"),
}


def elements_around_content(page: ParsedPage) -> Iterator[LexborNode]:
    yield from _marked(page)
    yield from _named(page)
    yield from _asking_about_cookies(page)
    yield from wiped_by_scripts(page)
    if page.side is Side.SERVED and page.elements("script"):
        yield from _inside_the_body(page, f"{_HIDDEN}, {_NOT_READY}")


@once_per_page
def wiped_by_scripts(page: ParsedPage) -> list[LexborNode]:
    """What hides the live page's `<main>`, as a script does that shows an error in its place."""
    if page.side is not Side.LIVE:
        return []
    return [element for element in _inside_the_body(page, _HIDDEN) if element.css_first(MAIN)]


def _inside_the_body(page: ParsedPage, selector: str) -> list[LexborNode]:
    """Saying so in the selector would cost a further comparison for every element of the page."""
    return [element for element in page.select(selector) if element.tag not in ("html", "body")]


def _marked(page: ParsedPage) -> Iterator[LexborNode]:
    for element in page.select(_MARKED):
        containers = _CONTENT_INSIDE.get(element.tag or "")
        if containers and is_inside(element, *containers):
            continue
        # One that was left unclosed holds the content.
        if element.css_first(MAIN) is None:
            yield element


def _named(page: ParsedPage) -> Iterator[LexborNode]:
    """A name is weak evidence: a restaurant has a menu, and a bakery has cookies."""
    for element in page.select(_NAMED):
        role = _role_by_name(f"{attribute(element, 'id')} {attribute(element, 'class')}"[:_LONGEST_NAMES])
        if role is None or element.css_first(_SIGNS_OF_CONTENT):
            continue
        if role is _Role.MENU and not _is_mostly_links(element):
            continue
        if role is _Role.CONSENT_BANNER and not _may_ask_for_consent(element):
            continue
        yield element


def _asking_about_cookies(page: ParsedPage) -> Iterator[LexborNode]:
    """The nearest box around a button such as "Accept all" that speaks of cookies, whatever it is called."""
    buttons = [button for button in page.elements("button") if _GIVES_CONSENT.match(button.text().strip().lower())]
    for button in buttons[:_MOST_CONSENT_BUTTONS]:
        box = button.parent
        for _ in range(_DEEPEST_CONSENT_BUTTON):
            if box is None or box.tag == "body" or box.css_first(_SIGNS_OF_CONTENT):
                break
            text = box.text()
            if "cookie" in text.lower().replace(button.text().lower(), "") and len(text) <= _LONGEST_CONSENT_BANNER:
                yield box
                break
            box = box.parent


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
