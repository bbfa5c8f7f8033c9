"""The elements whose id or class says that they surround the content.

A name is weak evidence: a restaurant has a menu, and a bakery has cookies. So most must also look the part.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.measures import (
    HEADING_TAGS,
    MAIN,
    is_mostly_links,
    names_of,
    share_of_links,
    shows_a_price,
    words_in,
)
from render_crawler._extract.dom import TextReader, ancestors_of, attribute, child_elements, is_inside
from render_crawler._extract.parsed_page import ParsedPage, once_per_page
from render_crawler._extract.words import word_count

_NAMED = ":is(div, section, ul, ol, dl, form, aside, address):is([id], [class])"
_CAPITAL_IN_A_NAME = re.compile(r"(?<=[a-z])(?=[A-Z])")
_MOST_WORDS_OF_A_WIDGET = 80
_MOST_WORDS_ABOUT_A_WRITER = 200
_MOST_LINKS_IN_PROSE = 0.15
_NAME_OF_A_POST = re.compile(r"message|post|comment|entry", re.IGNORECASE)
_DEEPEST_PART_OF_A_POST = 4
# An element with more words is the content if it has half of the page's.
_FEWEST_WORDS_OF_CONTENT = 100

_Test = Callable[[LexborNode], bool]


def _always(_element: LexborNode) -> bool:
    return True


def _may_ask_for_consent(element: LexborNode) -> bool:
    has_control = element.css_first("button, a, input, [role=button]") is not None
    return has_control and not is_inside(element, "main", "article")


def _is_no_part_of_an_article(element: LexborNode) -> bool:
    """A manual shows a modal as an example, and the footer of a card may hold its price."""
    if element.css_first("article, pre"):
        return False
    if not is_inside(element, "main", "article"):
        return True
    return share_of_links(element) > _MOST_LINKS_IN_PROSE and not shows_a_price(element)


def _is_a_menu(element: LexborNode) -> bool:
    return is_mostly_links(element) and not (is_inside(element, "main", "article") and shows_a_price(element))


def _leads_elsewhere(element: LexborNode) -> bool:
    return share_of_links(element) > _MOST_LINKS_IN_PROSE or len(element.css("a img")) > 1


def _is_a_widget(element: LexborNode) -> bool:
    has_control = element.css_first("a, button, input, textarea") is not None
    is_small = words_in(element) <= _MOST_WORDS_OF_A_WIDGET
    return has_control and is_small and not shows_a_price(element) and element.css_first("blockquote") is None


def _is_a_form(element: LexborNode) -> bool:
    return element.css_first("input, textarea, select") is not None and element.css_first("article, table") is None


def _is_a_single_widget(element: LexborNode) -> bool:
    """Page builders give this name to the cards of a list too."""
    return _is_a_widget(element) and element.css_first("h2, h3, h4") is None


def _is_about_a_writer(element: LexborNode) -> bool:
    return words_in(element) <= _MOST_WORDS_ABOUT_A_WRITER and element.css_first("article") is None


def _is_inside_a_post(element: LexborNode) -> bool:
    """In a manual, a signature is that of a function."""
    holders = ancestors_of(element)[:_DEEPEST_PART_OF_A_POST]
    is_in_a_post = any(_NAME_OF_A_POST.search(attribute(holder, "class")) for holder in holders)
    return is_in_a_post and element.tag != "section" and element.css_first("code, pre, var") is None


def _words(*words: str) -> re.Pattern[str]:
    """Not as in `has-sidebar`, which names the layout around the content."""
    return re.compile(rf"(?<![a-z])(?<!has-)(?<!with-)(?<!without-)(?<!no-)(?:{'|'.join(words)})(?![a-z])")


# What the name says, and what must be true besides.
_RULES: list[tuple[re.Pattern[str], _Test]] = [
    # Of known makers, as in js/dom/consent-banners.js.
    (re.compile(r"onetrust|cookiebot|usercentrics|didomi|iubenda|cmpbox|cmplz|\bcc-window|\bcky-"), _always),
    (re.compile(r"cookie|consent|gdpr"), _may_ask_for_consent),
    (_words("no-?js", "noscript", "tooltip", "nocontent"), _always),
    (_words("(?<!card-)(?<!panel-)footer"), _is_no_part_of_an_article),
    (_words("side-?bar", "modal", "pop-?up", "popover", "off-?canvas", "drawer"), _is_no_part_of_an_article),
    (re.compile(r"nav|menu|breadcrumb|dropdown|paginat|(?<![a-z])(toc(?!tree)|pager|tags|toolbar)"), _is_a_menu),
    (_words("nav-?path", "breadcrumbs?"), _is_a_widget),
    (_words("related\\w*", "recommended", "recommendations", "similar", "trending", "popular"), _leads_elsewhere),
    (_words("upsells?", "cross-?sells?", "recently-?viewed", "instagram-?feed", "read-?next"), _leads_elsewhere),
    (_words("share", "sharing", "social", "newsletter", "subscribe", "promo", "ads?", "advert\\w*"), _is_a_widget),
    (_words("cta"), _is_a_single_widget),
    (_words("respond", "comment-?form", "filters?", "facets?", "mini-?cart"), _is_a_form),
    (_words("author-?(bio|box|card)", "about-?(the-)?author"), _is_about_a_writer),
    (_words("signature", "user-?(extras|stats|title|banner)", "author-?stats", "reactions"), _is_inside_a_post),
]


def named_surroundings(page: ParsedPage, reader: TextReader) -> Iterator[LexborNode]:
    """What the reader leaves out already is not judged."""
    for element in page.select(_NAMED):
        if not _tests_for(names_of(element)) or reader.leaves_out(element) or element.css_first(f"{MAIN}, h1"):
            continue
        names = attribute(element, "class") if _is_named_after_its_heading(element) else names_of(element)
        tests = _tests_for(names)
        if any(test(element) for test in tests) and (_always in tests or not _holds_the_content(element, page)):
            yield element


@lru_cache(maxsize=4096)
def _tests_for(names: str) -> tuple[_Test, ...]:
    names = _CAPITAL_IN_A_NAME.sub("-", names).lower()
    return tuple(test for pattern, test in _RULES if pattern.search(names))


def _is_named_after_its_heading(element: LexborNode) -> bool:
    """As the sections of a manual are, which may well be about menus or related work."""
    is_section = element.tag == "section" or "section" in attribute(element, "class").split()
    headings = [child for child in child_elements(element) if child.tag in HEADING_TAGS] if is_section else []
    if not headings:
        return False
    words_of_id = re.findall(r"\w+", attribute(element, "id").lower())
    # The id of a function's section lacks its parameters.
    return re.findall(r"\w+", headings[0].text().lower().partition("(")[0]) == words_of_id


def _holds_the_content(element: LexborNode, page: ParsedPage) -> bool:
    words = words_in(element)
    if words < _FEWEST_WORDS_OF_CONTENT or is_mostly_links(element):
        return False
    return 2 * word_count(page.text_of(element)) > _words_of_page(page)


@once_per_page
def _words_of_page(page: ParsedPage) -> int:
    return word_count(page.text)
