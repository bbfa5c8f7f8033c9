"""A page as the Markdown that --save keeps."""

import re
from html import escape

from selectolax.lexbor import LexborNode

from render_crawler._extract.dom import attribute, base_url, is_inside, open_shadow_roots, parse_html
from render_crawler._extract.main_content import main_content
from render_crawler._extract.parsed_page import Side
from render_crawler._urls.resolving import resolve

_LANGUAGE_CLASS = re.compile(r"(?:language|highlight)-(?!default|none)(?P<language>[\w+#-]+)")
# A "<" that Markdown would take for the start of a tag, as in the placeholder <path>.
_TAG_START = re.compile(r"<(?=[A-Za-z/!?]|$)")
# Stands in for such a "<" while the converter runs. It is a Unicode noncharacter, so no text has it.
_TAG_START_STAND_IN = "\ufdd0"


def as_markdown(html: str, url: str, side: Side = Side.LIVE, selector: str | None = None) -> str:
    """The main content, with absolute links and without menus."""
    # It is an optional dependency.
    from html_to_markdown import ConversionOptions, convert

    tree = parse_html(html, scripting=True)
    open_shadow_roots(tree)
    base = base_url(tree.tags("base"), url)
    content = (tree.css_first(selector) if selector else None) or main_content(tree)
    if content is None:
        return ""
    _make_addresses_absolute(content, base)
    _join_doxygen_code_lines(content)
    _name_code_languages(content)
    _embolden_defined_terms(content)
    _replace_tag_starts(content)

    options = ConversionOptions(heading_style="atx", code_block_style="backticks", extract_metadata=False)
    markdown = convert(content.inner_html or "", options).content or ""
    return markdown.strip().replace(_TAG_START_STAND_IN, "\\<") + "\n"


def _make_addresses_absolute(content: LexborNode, base: str) -> None:
    for tag, name in (("a", "href"), ("img", "src")):
        for element in content.css(f"{tag}[{name}]"):
            address = attribute(element, name)
            if absolute := resolve(address, base):
                element.attrs[name] = absolute
            elif not address.lower().startswith(("mailto:", "tel:")):
                del element.attrs[name]


def _join_doxygen_code_lines(content: LexborNode) -> None:
    """Doxygen writes each line of a code block as a `div`."""
    for block in content.css("div.fragment"):
        lines = [line.text().strip("\n") for line in block.css("div.line")]
        if lines:
            code = escape("\n".join(lines))
            block.inner_html = f"<pre><code>{code}</code></pre>"


def _name_code_languages(content: LexborNode) -> None:
    """Many generators name the language on a wrapper, but the converter looks for it on the `pre`."""
    for wrapper in content.css("div[class*=language-], div[class*=highlight-]"):
        if named := _LANGUAGE_CLASS.search(attribute(wrapper, "class")):
            for block in wrapper.css("pre"):
                block.attrs["class"] = f"language-{named['language']}"


def _embolden_defined_terms(content: LexborNode) -> None:
    """Markdown has no definition lists, so a term would look like any other paragraph."""
    for term in content.css("dt"):
        if not term.css_first("strong, b, code, pre, p, div"):
            term.inner_html = f"<strong>{term.inner_html}</strong>"


def _replace_tag_starts(content: LexborNode) -> None:
    text_nodes = [node for node in content.traverse(include_text=True) if "<" in (node.text_content or "")]
    for node in text_nodes:
        if not is_inside(node, "pre", "code", "kbd", "samp"):
            node.replace_with(_TAG_START.sub(_TAG_START_STAND_IN, node.text_content or ""))
