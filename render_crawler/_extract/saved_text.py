"""A page as the HTML and Markdown that --save keeps."""

import codecs
import re
from html import escape

from selectolax.lexbor import LexborNode

from render_crawler._extract.markup import Markup, inside
from render_crawler._urls.resolving import resolve

_NEVER_CONTENT = (
    "script, style, template, noscript, iframe, svg, nav, dialog, select, [hidden]:not([role=tabpanel]), "
    "[role=navigation], [role=banner], [role=contentinfo], [role=search], [role=menu], [role=dialog], "
    "[role=tooltip], .ttc, :is([style*='display: none'], [style*='display:none']):not([role=tabpanel]), "
    "a.headerlink, a.hash-link, a.header-anchor, pre button, [class*=language-] > :is(button, span.lang)"
)
_NAMED_AS_CONTENT = "article, #content, #main, #main-content, #doc-content, .main-content, .contents"
# Stands in for an escaped "<" while the converter runs. It is a noncharacter, so no text has it.
_LESS_THAN = "\ufdd0"
_DECLARES_OTHER = re.compile(r"""<meta\s[^>]*charset\s*=\s*["']?\s*(?!utf-?8)\w""", re.I)


def as_utf8_html(html: str) -> bytes:
    """A byte order mark outranks a page's own declaration of another encoding, or its lack of one."""
    declared = re.search(r"<meta\s[^>]*charset", html, re.I) and not _DECLARES_OTHER.search(html)
    return (b"" if declared or html.isascii() else codecs.BOM_UTF8) + html.encode(errors="replace")


def as_markdown(html: str, url: str) -> str:
    """The main content, with absolute links and without menus."""
    from html_to_markdown import ConversionOptions, convert

    markup = Markup(html, url)
    _fill_slots(markup)
    content = _main_content(markup)
    if content is None:
        return ""
    # Inner ones first, so that none is touched after its ancestor has gone.
    for node in reversed(content.css(f"{_NEVER_CONTENT}, header, footer, aside")):
        if node.mem_id != content.mem_id and not _is_part_of_the_text(node):
            node.decompose()
    for tag, attribute in (("a", "href"), ("img", "src")):
        for node in content.css(f"{tag}[{attribute}]"):
            address = node.attrs.sget(attribute, "")
            if absolute := resolve(address, markup.base):
                node.attrs[attribute] = absolute
            elif not address.lower().startswith(("mailto:", "tel:")):
                del node.attrs[attribute]
    _mark_up_code_and_terms(content)
    options = ConversionOptions(heading_style="atx", code_block_style="backticks", extract_metadata=False)
    return (convert(content.inner_html or "", options).content or "").strip().replace(_LESS_THAN, "\\<") + "\n"


def _main_content(markup: Markup) -> LexborNode | None:
    body = markup.tree.body
    if mains := [node for node in markup.tree.css("main, [role=main]") if node.text(strip=True)]:
        return max(mains, key=lambda node: len(node.text()))
    # A name is weaker evidence, so it counts only for an element that holds most of the text.
    markup.tree.strip_tags(["script", "style"])
    named = (node for node in markup.tree.css(_NAMED_AS_CONTENT) if body and 2 * len(node.text()) > len(body.text()))
    return next((node for node in named if node.css_first("h1") or not markup.tree.css_first("h1")), body)


def _mark_up_code_and_terms(content: LexborNode) -> None:
    # Doxygen writes code as a stack of lines.
    for block in content.css("div.fragment"):
        if lines := block.css("div.line"):
            block.inner_html = (
                f"<pre><code>{escape(chr(10).join(line.text().strip(chr(10)) for line in lines))}</code></pre>"
            )
    for wrapper in content.css("div[class*=language-], div[class*=highlight-]"):
        language = re.search(r"(?:language|highlight)-(?!default|none)([\w+#-]+)", wrapper.attrs.sget("class", ""))
        for block in wrapper.css("pre") if language else ():
            block.attrs["class"] = f"language-{language and language[1]}"
    for term in content.css("dt"):
        if not term.css_first("strong, b, code, pre, p, div"):
            term.inner_html = f"<strong>{term.inner_html}</strong>"
    # Markdown would take a placeholder such as <path> for a tag.
    for node in [node for node in content.traverse(include_text=True) if "<" in (node.text_content or "")]:
        if not inside(node, "pre", "code", "kbd", "samp"):
            node.replace_with(re.sub(r"<(?=[A-Za-z/!?]|$)", _LESS_THAN, node.text_content or ""))


def _is_part_of_the_text(node: LexborNode) -> bool:
    """An article's own header holds its title, and an aside in it is a note; the site's are menus."""
    return node.tag in ("header", "footer", "aside") and inside(node, "main", "article", "section")


def _fill_slots(markup: Markup) -> None:
    """Move each shadow host's children to the slots that show them, so that the text reads in its visible order."""
    for root in reversed(markup.tree.tags("shadow-root")):
        slots = {slot.attrs.sget("name", ""): slot for slot in reversed(root.css("slot"))}
        children = [child for child in root.parent.iter(include_text=True) if child != root] if root.parent else []
        filled: set[str] = set()
        for child in children:
            name = child.attrs.sget("slot", "") if child.is_element_node else ""
            if name in slots and not child.is_empty_text_node:
                if name not in filled:
                    filled.add(name)
                    slots[name].inner_html = ""
                slots[name].insert_child(child, move=True)
        for slot in slots.values():
            slot.unwrap(delete_empty=True)
