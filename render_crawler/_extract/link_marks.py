"""Tells from a link's markup that it is a button in disguise. js/dom/link-marks.js does so for live links."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute

_CONFIRMED = ("data-confirm", "data-turbo-confirm", "data-ajax-confirm", "hx-confirm", "wire:confirm")
_SENT_BY_HTMX = ("hx-post", "hx-put", "hx-patch", "hx-delete")
_MARKS = frozenset({*_CONFIRMED, *_SENT_BY_HTMX})
_NAMES_A_METHOD = frozenset({"data-method", "data-turbo-method", "data-ajax-method"})
_WRITING_METHODS = ("post", "put", "patch", "delete")
_ASKS_TO_CONFIRM = re.compile(r"confirm\w{0,64}\s*\(", re.IGNORECASE)
# Such a question is put for every link of a page with a form.
_ABOUT_LEAVING = re.compile(r"unsaved|dirty|leav(e|ing)|external", re.IGNORECASE)
# A whole class only, since `margin-remove` and `tag-delete` say nothing of the kind.
_DESTRUCTIVE_CLASS = re.compile(
    r"""
    ((js|btn|button|link|action|submit|row|item|icon|glyphicon|fa|bi|mdi) [-_]*)?
    (
        (delete|destroy|trash) (?!ed) .*
        | remove ([-_]* (btn|button|link|item|row|icon|from) .*)?
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)


def is_marked_unsafe(link: LexborNode) -> bool:
    """An icon counts only in a link without words."""
    for name, value in link.attributes.items():
        if name != "href" and _is_mark(name, value or ""):
            return True
    first_child = link.first_child
    # This runs for every link, and most hold nothing but their text.
    if first_child is None or (first_child.is_text_node and first_child.next is None) or link.text(strip=True):
        return False
    icons = (node for node in link.traverse() if node.is_element_node)
    return any(_is_mark("class", attribute(icon, "class")) for icon in icons)


@lru_cache(maxsize=4096)
def _is_mark(name: str, value: str) -> bool:
    if name == "class":
        return any(map(_DESTRUCTIVE_CLASS.fullmatch, value.split()))
    if name == "onclick":
        return _ASKS_TO_CONFIRM.search(value) is not None and not _ABOUT_LEAVING.search(value)
    if name in _NAMES_A_METHOD:
        return value.lower() in _WRITING_METHODS
    return name in _MARKS
