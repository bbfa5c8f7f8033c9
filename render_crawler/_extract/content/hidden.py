"""The elements that a visitor does not see, apart from those that one click would show."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.marks import Mark, marked, marks_of
from render_crawler._extract.content.measures import MAIN, is_mostly_links, names_of, words_in
from render_crawler._extract.content.tabs import TARGET_ATTRIBUTES, labels_by_panel
from render_crawler._extract.dom import attribute, previous_element
from render_crawler._extract.parsed_page import ParsedPage, Side, once_per_page

_HIDDEN_BY_MARKUP = "[hidden], [style*=none]:is([style*='display:none'], [style*='display: none'])"
# As served, these wait for a script to fill them, to show them or to drop them.
_NOT_READY = "[aria-busy=true], [v-cloak], [v-if], [v-else-if], [v-else], [ng-cloak], [ng-if], [x-cloak]"
_CONTROLS = "[aria-controls], [data-bs-toggle=collapse], [data-toggle=collapse]"
_FOLDS_ROWS = "[onclick*=toggle i], [onclick*=expand i], [aria-expanded]:not([aria-haspopup])"
NAME_OF_A_SECTION = re.compile(
    r"tab-?(pane|content|item|body)|tabs?_+(pane|content|item)|tabbed|accordion|collaps|spoiler|answer|toggle-?content",
    re.IGNORECASE,
)
# Invisible until they are scrolled into view, or until their turn comes.
_NAME_OF_A_LATE_PART = re.compile(r"\b(wow|reveal|animated?|slide|carousel-item)\b|-invisible\b")
# Behind a button that says nothing of its purpose, less text is a status such as "Sold out".
_FEWEST_WORDS_BEHIND_A_BUTTON = 8


def hidden_elements(page: ParsedPage) -> Iterator[LexborNode]:
    if page.has_marks:
        yield from page.select(marked(Mark.ASIDE))
        hidden = _inside_the_body(page, marked(Mark.HIDDEN))
    elif page.side is Side.SERVED:
        hidden = _inside_the_body(page, f"{_HIDDEN_BY_MARKUP}, {_NOT_READY}")
    else:
        # For the rest, the page has its `unseen_lines`.
        hidden = wiped_by_scripts(page)
    yield from (element for element in hidden if not _is_one_click_away(element, page))


@once_per_page
def wiped_by_scripts(page: ParsedPage) -> list[LexborNode]:
    """What hides the live page's `<main>`, as a script does that shows an error in its place."""
    if page.side is not Side.LIVE:
        return []
    return [element for element in _inside_the_body(page, _HIDDEN_BY_MARKUP) if element.css_first(MAIN)]


def _inside_the_body(page: ParsedPage, selector: str) -> list[LexborNode]:
    """Saying so in the selector would cost a further comparison for every element of the page."""
    return [element for element in page.select(selector) if element.tag not in ("html", "body")]


def _is_one_click_away(element: LexborNode, page: ParsedPage) -> bool:
    """True for the panel of a tab and for a collapsed section."""
    if attribute(element, "role") == "tabpanel" or attribute(element, "hidden") == "until-found":
        return True
    if not element.text(strip=True) or element.css_first(MAIN):
        return False
    if element.mem_id in labels_by_panel(page):
        return True
    if element.tag == "tr" and element.parent is not None and element.parent.mem_id in _holders_of_folded_rows(page):
        return True
    if element.tag not in ("tr", "tbody") and is_mostly_links(element):
        # A menu that drops down.
        return False
    names = names_of(element)
    if NAME_OF_A_SECTION.search(names) or _NAME_OF_A_LATE_PART.search(names):
        return True
    return attribute(element, "id") in _controlled_ids(page) or _follows_its_label(element)


@once_per_page
def _holders_of_folded_rows(page: ParsedPage) -> set[int]:
    return {holder.mem_id for holder in page.elements("tbody") if holder.css_first(_FOLDS_ROWS)}


@once_per_page
def _controlled_ids(page: ParsedPage) -> set[str]:
    controls = [control for control in page.select(_CONTROLS) if control.text(strip=True)]
    names = " ".join(attribute(control, name) for control in controls for name in TARGET_ATTRIBUTES)
    return set(names.replace("#", " ").split())


def _follows_its_label(element: LexborNode) -> bool:
    label = previous_element(element)
    if label is None or not label.text(strip=True) or Mark.HIDDEN in marks_of(label):
        return False
    if label.tag == "button" and NAME_OF_A_SECTION.search(names_of(label)):
        return True
    if label.tag == "dt" or label.css_first("[aria-expanded=false]") or label.text(strip=True).endswith(("?", "？")):
        return words_in(label) < 3 * _FEWEST_WORDS_BEHIND_A_BUTTON
    is_control = label.css_first(f"button, [role=button], [onclick], label[for], {marked(Mark.CLICKABLE)}")
    return bool(is_control) and words_in(label) <= _FEWEST_WORDS_BEHIND_A_BUTTON <= words_in(element)
