"""Formulas, which pages hold two or three times over: as TeX, as MathML and as something to look at."""

from itertools import islice

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.marks import TEX_SOURCE
from render_crawler._extract.dom import attribute, child_elements, collapse_whitespace, previous_element
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._extract.simplify.escaping import as_formula

_MOST_WRAPPERS = 4
_MOST_NODES_IN_A_WRAPPER = 20
# The TeX for each MathML element that arranges its children.
_LAYOUTS = {
    "msup": "{0}^{{{1}}}",
    "msub": "{0}_{{{1}}}",
    "msubsup": "{0}_{{{1}}}^{{{2}}}",
    "mover": "\\overset{{{1}}}{{{0}}}",
    "munder": "\\underset{{{1}}}{{{0}}}",
    "munderover": "{0}_{{{1}}}^{{{2}}}",
    "mfrac": "\\frac{{{0}}}{{{1}}}",
    "mroot": "\\sqrt[{1}]{{{0}}}",
}
_DEEPEST_MATHML = 100


def formulas_of(page: ParsedPage) -> dict[int, str]:
    """HTML to write in place of elements, by their `mem_id`. It is empty for the further copies of a formula."""
    formulas: dict[int, str] = {}
    for math in page.elements("math"):
        is_block = attribute(math, "display") == "block"
        formulas[_wrapper_of(math).mem_id] = _delimited(_tex_of(math), is_block=is_block)
    for typeset in page.select(f"[{TEX_SOURCE}]"):
        is_block = attribute(typeset, "display") == "true"
        formulas[typeset.mem_id] = _delimited(attribute(typeset, TEX_SOURCE), is_block=is_block)
    for script in page.select("script[type^='math/tex']"):
        formulas[script.mem_id] = _delimited(script.text(), is_block="display" in attribute(script, "type"))
        # MathJax 2 puts a preview and the result before the source.
        drawn = previous_element(script)
        while drawn is not None and attribute(drawn, "class").startswith(("MathJax", "mjx", "MJX")):
            formulas[drawn.mem_id] = ""
            drawn = previous_element(drawn)
    return formulas


def _delimited(tex: str, *, is_block: bool) -> str:
    if not tex.strip():
        return ""
    return f"<p>$${as_formula(tex)}$$</p>" if is_block else f"${as_formula(tex)}$"


def _wrapper_of(math: LexborNode) -> LexborNode:
    """The outermost element that holds nothing else but the copy to look at, which screen readers are to skip."""
    inner = math
    for _ in range(_MOST_WRAPPERS):
        outer = inner.parent
        if outer is None or outer.tag in ("p", "li", "td", "body"):
            break
        nodes = islice(outer.iter(include_text=True), _MOST_NODES_IN_A_WRAPPER)
        others = [node for node in nodes if node.mem_id != inner.mem_id]
        others = [node for node in others if not node.is_empty_text_node and not node.is_comment_node]
        if not all(node.is_element_node and attribute(node, "aria-hidden") == "true" for node in others):
            break
        if others:
            return outer
        inner = outer
    return math


def _tex_of(math: LexborNode) -> str:
    source = math.css_first("annotation[encoding*=tex i]")
    return source.text() if source else attribute(math, "alttext") or _as_tex(math, _DEEPEST_MATHML)


def _as_tex(element: LexborNode, levels_left: int) -> str:
    children = [child for child in child_elements(element) if not (child.tag or "").startswith("annotation")]
    if not children or not levels_left:
        return collapse_whitespace(element.text())
    parts = [_as_tex(child, levels_left - 1) for child in children]
    if layout := _LAYOUTS.get(element.tag or ""):
        return layout.format(*parts, "", "")
    if element.tag == "msqrt":
        return f"\\sqrt{{{' '.join(parts)}}}"
    if element.tag == "mtable":
        return "\\begin{matrix} " + " \\\\ ".join(parts) + " \\end{matrix}"
    return (" & " if element.tag == "mtr" else " ").join(parts)
