"""What a form's fields and a page's buttons add to its text."""

import re

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.hidden import NAME_OF_A_SECTION
from render_crawler._extract.content.marks import Mark, marks_of
from render_crawler._extract.content.measures import HEADING_TAGS, names_of, words_in
from render_crawler._extract.dom import attribute, is_inside, next_element

_SHOW_NO_VALUE = ("hidden", "password", "file", "submit", "button", "reset", "image", "range", "color", "search")
_OPENS_A_SECTION = "[aria-expanded]:not([aria-haspopup]), [aria-controls], [data-toggle], [data-bs-toggle], [role=tab]"
_MOST_WORDS_OF_A_COMMAND = 4
# A price, a size, a time or the stock.
_STATES_A_FACT = re.compile(r"\d|sold out|out of stock|unavailable", re.IGNORECASE)


def value_of(field: LexborNode) -> str:
    """What an `input`, a `select` or a `textarea` shows."""
    if field.tag == "textarea":
        return field.text()
    if field.tag == "select":
        return _shown_options(field)
    kind = attribute(field, "type").lower()
    if kind in ("checkbox", "radio"):
        return _tick_of(field)
    return "" if kind in _SHOW_NO_VALUE else attribute(field, "value")


def _shown_options(select: LexborNode) -> str:
    if "multiple" in select.attrs:
        return "\n".join(map(_ticked_if_selected, select.css("option")))
    chosen = select.css_first("option[selected]") or select.css_first("option")
    # One without a value only asks for a choice.
    return chosen.text(strip=True) if chosen and chosen.attrs.sget("value", "none") else ""


def _ticked_if_selected(option: LexborNode) -> str:
    label = option.text(strip=True)
    return f"[x] {label}" if "selected" in option.attrs else label


def _tick_of(box: LexborNode) -> str:
    """Outside forms and lists of tasks, a box mostly drives a style sheet's tabs and menus."""
    is_a_task = "disabled" in box.attrs and is_inside(box, "li")
    if "checked" in box.attrs and (is_a_task or is_inside(box, "form", "table")):
        return "[x]"
    return "[ ]" if is_a_task or (is_inside(box, "form") and not is_inside(box, "table")) else ""


def says_something(button: LexborNode) -> bool:
    """False for a mere command, such as "Copy" or "Add to cart"."""
    if words_in(button) > _MOST_WORDS_OF_A_COMMAND or _STATES_A_FACT.search(button.text()):
        return True
    if is_inside(button, *HEADING_TAGS, "th", "dt", "summary", "legend") or _is_in_a_sentence(button):
        return True
    if _is_one_of_several_choices(button):
        return True
    is_sold_out_or_the_like = "disabled" in button.attrs and is_inside(button, "form")
    return is_sold_out_or_the_like or button.css_first(_OPENS_A_SECTION) is not None or _heads_a_text(button)


def _is_one_of_several_choices(button: LexborNode) -> bool:
    """Such as the sizes of a shirt."""
    choices = button.parent.css("[aria-pressed], [role=radio]") if button.parent else []
    return len(choices) > 1 and button.mem_id in (choice.mem_id for choice in choices)


def _is_in_a_sentence(button: LexborNode) -> bool:
    return any(node is not None and (node.text_content or "").strip() for node in (button.prev, button.next))


def _heads_a_text(button: LexborNode) -> bool:
    following = next_element(button)
    if following is not None and (Mark.HIDDEN in marks_of(following) or NAME_OF_A_SECTION.search(names_of(button))):
        return following.css_first("p") is not None or words_in(following) > _MOST_WORDS_OF_A_COMMAND
    return button.css_first(", ".join(HEADING_TAGS)) is not None or button.text(strip=True).endswith("?")
