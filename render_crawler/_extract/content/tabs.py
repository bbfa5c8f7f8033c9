"""Pairs the panels of tabs with their labels. Only one panel shows at a time, but all are content."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.marks import Mark, marks_of
from render_crawler._extract.dom import attribute, child_elements, next_element
from render_crawler._extract.parsed_page import ParsedPage, once_per_page

_LABELS = "[role=tab], [data-toggle=tab], [data-bs-toggle=tab], [data-toggle=pill], [data-bs-toggle=pill]"
# Tabs without roles: radio buttons and a style sheet, or a row of buttons and a script.
_SECOND_LABEL_OF_A_ROW = "label[for] ~ label[for], button + button"
# By these a control names the panel or the section that it shows.
TARGET_ATTRIBUTES = ("aria-controls", "data-bs-target", "data-target", "href")
_CLOSED_TAB = "[role=tab]:not([aria-selected=true]):is(:not([href]), [href^='#'])"
_MOST_WRAPPERS = 3


@once_per_page
def labels_by_panel(page: ParsedPage) -> dict[int, LexborNode]:
    """By the panel's `mem_id`."""
    labels = page.select(_LABELS)
    by_panel = dict(_paired_by_id(labels, page)) if labels else {}
    paired = {label.mem_id for label in by_panel.values()}
    unpaired = [label for label in labels if label.mem_id not in paired]
    rows = {row.mem_id: row for label in [*unpaired, *page.select(_SECOND_LABEL_OF_A_ROW)] if (row := label.parent)}
    for row in rows.values():
        for panel_id, label in _paired_by_order(row):
            by_panel.setdefault(panel_id, label)
    return by_panel


def tabs_without_a_panel(root: LexborNode, page: ParsedPage) -> list[LexborNode]:
    """Many apps build a panel only when its tab is chosen. A tab that is a link leads to a page instead."""
    tabs = [
        tab for tab in root.css(_CLOSED_TAB) if tab.text(strip=True) and not tab.css_first("a[href]:not([role=tab])")
    ]
    if not tabs:
        return []
    labels = labels_by_panel(page)
    panels = [element for element in page.select("*") if element.mem_id in labels]
    filled = {labels[panel.mem_id].mem_id for panel in panels if panel.text(strip=True) or panel.css_first("img")}
    return [tab for tab in tabs if tab.mem_id not in filled]


def _paired_by_id(labels: list[LexborNode], page: ParsedPage) -> Iterator[tuple[int, LexborNode]]:
    by_id = {attribute(element, "id"): element for element in page.select("[id]:not([id=''])")}
    for label in labels:
        ids = (attribute(label, name).removeprefix("#") for name in TARGET_ATTRIBUTES)
        if panel := next(filter(None, map(by_id.get, ids)), None):
            yield panel.mem_id, label
    for panel in page.select("[role=tabpanel][aria-labelledby]"):
        if label_of_panel := by_id.get(attribute(panel, "aria-labelledby")):
            yield panel.mem_id, label_of_panel


def _paired_by_order(row: LexborNode) -> Iterator[tuple[int, LexborNode]]:
    """The panels follow the row of labels, or a wrapper of it, either side by side or in one element."""
    labels = [child for child in child_elements(row) if child.tag != "input" and child.text(strip=True)]
    before: LexborNode | None = row
    for _ in range(_MOST_WRAPPERS):
        if before is None:
            return
        following = _elements_after(before, len(labels))
        for panels in (child_elements(following[0]) if following else [], following):
            if _are_panels(panels, len(labels)):
                yield from zip((panel.mem_id for panel in panels), labels, strict=True)
                return
        before = before.parent


def _elements_after(element: LexborNode, count: int) -> list[LexborNode]:
    following: list[LexborNode] = []
    sibling = next_element(element)
    while sibling is not None and len(following) < count:
        following.append(sibling)
        sibling = next_element(sibling)
    return following


def _are_panels(elements: list[LexborNode], count: int) -> bool:
    if len(elements) != count or count < 2 or len({element.tag for element in elements}) > 1:
        return False
    if all(attribute(element, "role") == "tabpanel" or "tab" in attribute(element, "class") for element in elements):
        return elements[0].tag not in ("table", "tr", "td")
    return elements[0].tag not in ("p", "span") and sum(map(_is_hidden, elements)) == count - 1


def _is_hidden(element: LexborNode) -> bool:
    has_hiding_style = "display:none" in attribute(element, "style").replace(" ", "")
    return has_hiding_style or "hidden" in element.attrs or Mark.HIDDEN in marks_of(element)
