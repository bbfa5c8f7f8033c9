"""An element's text as it reads: words run on across inline tags, and end where a block does."""

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import collapse_whitespace

# These two are the same in js/dom/running-text.js.
BLOCK_TAGS = frozenset(
    """
    address article aside blockquote body br caption center dd details dialog div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol option p pre section summary table
    tbody td tfoot th thead tr ul
    """.split()
)
_NOT_TEXT_TAGS = frozenset({"script", "style", "template", "iframe", "noscript"})


def running_text(element: LexborNode) -> str:
    """On one line."""
    # Most links hold nothing but text, and a page may have thousands.
    only_child = element.child
    if only_child is not None and only_child.is_text_node and only_child.next is None:
        return collapse_whitespace(only_child.text_content or "")
    pieces = []
    pending: list[LexborNode | str] = [element]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif node.is_text_node:
            pieces.append(node.text_content or "")
        elif node is element or node.tag not in _NOT_TEXT_TAGS:
            gap = " " if node.tag in BLOCK_TAGS else ""
            children = list(node.iter(include_text=True))
            pending += [gap, *reversed(children), gap]
    return collapse_whitespace("".join(pieces))
