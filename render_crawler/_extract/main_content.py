"""Cuts a parsed page down to its main content. This changes the tree, so it is given one of its own."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from render_crawler._extract.dom import SHADOW_ROOT_TAG, attribute, is_inside

_NAMED_AS_CONTENT = "article, #content, #main, #main-content, #doc-content, .main-content, .contents"
_NEVER_CONTENT = (
    # Not text.
    "script, style, template, iframe, svg",
    # Menus and controls.
    "nav, dialog, select",
    "[role=navigation], [role=banner], [role=contentinfo], [role=search], [role=menu], [role=dialog]",
    # Tooltips. Doxygen's have the class `ttc`.
    "[role=tooltip], .ttc",
    # Hidden, except for the panel of a tab, which is one click away.
    "[hidden]:not([role=tabpanel])",
    ":is([style*='display: none'], [style*='display:none']):not([role=tabpanel])",
    # The permalinks of headings, and the buttons and language labels of code blocks.
    "a.headerlink, a.hash-link, a.header-anchor",
    "pre button, [class*=language-] > :is(button, span.lang)",
)
# An article's own header holds its title, and an aside in it is a note. The site's are menus.
_CONTENT_ONLY_IN_AN_ARTICLE = ("header", "footer", "aside")
_CLUTTER = ", ".join([*_NEVER_CONTENT, *_CONTENT_ONLY_IN_AN_ARTICLE])


def main_content(tree: LexborHTMLParser) -> LexborNode | None:
    """The element that holds the main content, cleared of menus and hidden parts. None if there is no body."""
    tree.strip_tags(["noscript"])
    _fill_slots(tree)
    content = _main_element(tree) or _element_named_as_content(tree) or tree.body
    if content is not None:
        _remove_clutter(content)
    return content


def _main_element(tree: LexborHTMLParser) -> LexborNode | None:
    mains = [element for element in tree.css("main, [role=main]") if element.text(strip=True)]
    return max(mains, key=lambda element: len(element.text()), default=None)


def _element_named_as_content(tree: LexborHTMLParser) -> LexborNode | None:
    """A name is weaker evidence, so it counts only for an element that holds most of the text, and the heading."""
    tree.strip_tags(["script", "style"])
    if tree.body is None:
        return None
    half_of_the_text = len(tree.body.text()) / 2
    page_has_heading = tree.css_first("h1") is not None
    for element in tree.css(_NAMED_AS_CONTENT):
        if len(element.text()) > half_of_the_text and (element.css_first("h1") or not page_has_heading):
            return element
    return None


def _remove_clutter(content: LexborNode) -> None:
    # Inner elements go first, so that none is touched after its ancestor has gone.
    for element in reversed(content.css(_CLUTTER)):
        if element.mem_id == content.mem_id:
            continue
        if element.tag in _CONTENT_ONLY_IN_AN_ARTICLE and is_inside(element, "main", "article", "section"):
            continue
        element.decompose()


def _fill_slots(tree: LexborHTMLParser) -> None:
    """Moves each shadow host's children to the slots that show them, so that the text reads in its visible order."""
    for shadow_root in reversed(tree.tags(SHADOW_ROOT_TAG)):
        # Of several slots with one name, the first counts.
        slots = {attribute(slot, "name"): slot for slot in reversed(shadow_root.css("slot"))}
        filled: set[str] = set()
        for child in _other_children_of_host(shadow_root):
            name = attribute(child, "slot") if child.is_element_node else ""
            if name not in slots or child.is_empty_text_node:
                continue
            if name not in filled:
                # What the slot holds is only shown while nothing fills it.
                slots[name].inner_html = ""
                filled.add(name)
            slots[name].insert_child(child, move=True)
        for slot in slots.values():
            slot.unwrap(delete_empty=True)


def _other_children_of_host(shadow_root: LexborNode) -> list[LexborNode]:
    host = shadow_root.parent
    if host is None:
        return []
    return [child for child in host.iter(include_text=True) if child.mem_id != shadow_root.mem_id]
