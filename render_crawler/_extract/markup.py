"""A parsed HTML page, and what its markup says about scripts and refreshing."""

import hashlib
import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from render_crawler._urls.resolving import resolve

_SCRIPT_TYPE = re.compile(r"\s*(|module|(text|application)/(x-)?(java|ecma|j)script[\d.]*)\s*(;.*)?", re.I | re.S)
# Begins with plain letters, which the search can skip to; what must come before them is checked afterwards.
_HANDLER = re.compile(r"""on(?<=[\s"'/]on)[a-z]{3,30}\s*=""")
_REFRESH = re.compile(r"""\s*(\d+|(?=\.))[\d.]*\s*[;,]?\s*(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*))""", re.I | re.S)
_LITERAL = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|\d+""")
_SHADOW_DEPTH = 32
_LINKING = {"a", "area", "iframe", "frame"}
_GATHERED = {
    "base",
    "title",
    "meta",
    "link",
    "h1",
    "img",
    "script",
    "style",
    "template",
    "iframe",
    "noframes",
    "noscript",
}
# Ruling out the commonest elements first spares them a comparison with every name.
_SELECTOR = f":not(span, div, p):is({','.join(sorted(_LINKING | _GATHERED))})"


def digest(text: str) -> str:
    return hashlib.sha1(text.encode(errors="replace"), usedforsecurity=False).hexdigest()[:16]


def squeezed(text: str, length: int) -> str:
    return " ".join(text.split())[:length]


def parse_refresh(content: str) -> tuple[int, str] | None:
    """The seconds and the address (empty for the page itself) of a Refresh header or meta tag."""
    found = _REFRESH.match(content)
    return (int(found[1][:9] or 0), (found[2] or found[3] or found[4] or "").strip()) if found else None


def inside(node: LexborNode, *tags: str) -> bool:
    parent = node.parent
    while parent is not None and parent.tag not in tags:
        parent = parent.parent
    return parent is not None


class Markup:
    """Declarative shadow roots are opened in place, so that selectors and text reach into them."""

    def __init__(self, html: str, url: str, encoding: str = "utf-8") -> None:
        self.html, self.url, self.encoding = html, url, encoding
        self.tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
        self._gather()
        if self.nodes["template"]:
            self._open_shadow_roots()
            self._gather()
        href = next((node.attrs.sget("href", "") for node in self.nodes["base"] if "href" in node.attrs), "")
        self.base = (href and resolve(href, url, encoding)) or url
        self._scripts = [node for node in self.nodes["script"] if _SCRIPT_TYPE.fullmatch(node.attrs.sget("type", ""))]

    def could_run(self) -> bool:
        """False only if a browser would run no script at all. A wrong True merely costs a tab."""
        if self._scripts:
            return True
        html = self.html.lower()
        return "javascript:" in html or "&lt;script" in html or _HANDLER.search(html) is not None

    def fingerprint(self) -> str:
        """The same for pages that load the same code, whatever data their inline scripts carry."""
        sources = {
            resolve(src, self.base) or src if (src := node.attrs.get("src")) else _LITERAL.sub("", node.text())
            for node in self._scripts
        }
        return digest("\n".join(sorted(sources)))

    def refresh(self, *, with_scripts: bool) -> tuple[int, str] | None:
        for meta in self.nodes["meta"]:
            if meta.attrs.sget("http-equiv", "").lower() == "refresh" and not (
                with_scripts and inside(meta, "noscript")
            ):
                return parse_refresh(meta.attrs.sget("content", ""))
        return None

    def ids(self) -> set[str]:
        return {node.id or "" for node in self.tree.css("[id]")}

    def _gather(self) -> None:
        """One walk finds everything: on a large page, each further one would cost a sixth of the parsing."""
        self.linking: list[LexborNode] = []
        self.nodes: dict[str, list[LexborNode]] = {tag: [] for tag in _GATHERED}
        for node in self.tree.css(_SELECTOR):
            tag = node.tag or ""
            if tag in _LINKING:
                self.linking.append(node)
            if tag in self.nodes:
                self.nodes[tag].append(node)

    def _open_shadow_roots(self) -> None:
        for _ in range(_SHADOW_DEPTH):
            templates = self.tree.css("template[shadowrootmode]")
            if not templates:
                return
            for template in templates:
                outer = template.html or ""
                holder = self.tree.create_node("shadow-root")
                template.insert_before(holder, move=True)
                holder.inner_html = re.sub(r'^<template(?:[^>"]|"[^"]*")*>', "", outer).removesuffix("</template>")
                template.decompose()
