"""The labels of a numbered list that does not simply count up, for which Markdown has no form."""

from string import ascii_lowercase

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute, child_elements

_ROMAN_TENS = ("", "x", "xx", "xxx")
_ROMAN_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def number_in(element: LexborNode, name: str) -> int | None:
    written = attribute(element, name).strip()
    return int(written) if written.isdecimal() and len(written) < 10 else None


def labels_of_items(numbered_list: LexborNode) -> dict[int, str]:
    """By the item's `mem_id`. Empty for an ordinary list."""
    items = [child for child in child_elements(numbered_list) if child.tag == "li"]
    step = -1 if "reversed" in numbered_list.attrs else 1
    first = number_in(numbered_list, "start")
    if first is None:
        first = len(items) if step < 0 else 1
    labels = {}
    number = first
    for item in items:
        value = number_in(item, "value")
        number = number if value is None else value
        labels[item.mem_id] = _written_as(number, attribute(numbered_list, "type"))
        number += step
    counts_up = list(labels.values()) == [str(each) for each in range(first, first + len(items))]
    return {} if counts_up else labels


def _written_as(number: int, kind: str) -> str:
    label = str(number)
    if kind in ("a", "A") and 0 < number <= len(ascii_lowercase):
        label = ascii_lowercase[number - 1]
    elif kind in ("i", "I") and 0 < number < 10 * len(_ROMAN_TENS):
        label = _ROMAN_TENS[number // 10] + _ROMAN_ONES[number % 10]
    return label.upper() if kind.isupper() else label
