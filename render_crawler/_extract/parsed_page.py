"""A parsed page, as extractors see it."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from functools import wraps
from typing import TypeVar, cast

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.marks import MARKS
from render_crawler._extract.content.measures import MAIN
from render_crawler._extract.dom import TextReader, base_url, open_shadow_roots, parse_html
from render_crawler._extract.hashing import digest

_LINK_TAGS = frozenset({"a", "area", "iframe", "frame", "embed", "object"})
_NOT_TEXT_TAGS = ("script", "style", "template", "iframe", "noframes")
# One walk finds all of these. On a large page, a further walk for each would cost more than the parsing.
# The list is only about speed: `ParsedPage.elements` finds any other tag too.
_INDEXED_TAGS = frozenset(
    {"base", "title", "meta", "link", "h1", "img", "noscript", "button", *_NOT_TEXT_TAGS, *_LINK_TAGS}
)
# Ruling out the commonest elements first spares them a comparison with every name.
_INDEX_SELECTOR = f":not(span, div, p):is({','.join(sorted(_INDEXED_TAGS))})"
_MENU_TAGS = ("nav", "aside", "footer")
_LONG_TEXT_LENGTH = 12_000

_Result = TypeVar("_Result")


class Side(Enum):
    """Which HTML of a page is read."""

    # As the server sent it, which is what a client without JavaScript sees.
    SERVED = auto()
    # The DOM after scripts have run. What is inside `<noscript>` is no part of it.
    LIVE = auto()


class ParsedPage:
    """A page's elements, text and response headers.

    Extractors share one of these and may run in any order, so none may change it or its elements.
    """

    def __init__(
        self,
        html: str,
        url: str,
        headers: Mapping[str, str],
        side: Side,
        codec: str = "utf-8",
        unseen_lines: Sequence[str] = (),
        selector: str | None = None,
    ) -> None:
        """`headers` has lower-case names, and a line for each value.

        `codec` is the page's encoding, which the queries of its links follow. `unseen_lines` is the text that the
        browser found in hidden parts and overlays, even those that scripts have since removed. `selector` is the value
        of --content.
        """
        self.html = html
        self.url = url
        self.side = side
        self.codec = codec
        self.unseen_lines = unseen_lines
        self.selector = selector
        self._headers = headers
        # The results of the functions that are marked `once_per_page`.
        self.derived: dict[object, object] = {}

        self._tree = parse_html(html, scripting=side is Side.LIVE)
        self._build_index()
        if self._index["template"]:
            open_shadow_roots(self._tree)
            self._build_index()
        self.base_url = base_url(self._index["base"], url, codec)

        # The elements whose content is no part of the text.
        self.not_text = [element for tag in _NOT_TEXT_TAGS for element in self._index[tag]]
        if side is Side.LIVE:
            self.not_text += self._index["noscript"]
        self._text_reader = TextReader(left_out=self.not_text)
        self.body = self._tree.body
        # True for the HTML that a tab writes for Markdown. See `content/marks.py`.
        self.has_marks = self._tree.root is not None and MARKS in self._tree.root.attrs
        # The text of the body, with its whitespace collapsed.
        self.text = self._text_reader.text_of(self.body, separator=" ") if self.body else ""
        # A long text is no error page, and looking for its volatile parts would only cost time. So this one hash
        # stands for each hash of the whole text.
        self.long_text_hash = digest(self.text) if len(self.text) >= _LONG_TEXT_LENGTH else None

    def header(self, name: str) -> str:
        """All values of a response header, joined with commas. Empty if there is none."""
        return ", ".join(self.header_lines(name))

    def header_lines(self, name: str) -> list[str]:
        return self._headers.get(name.lower(), "").split("\n")

    def elements(self, tag: str) -> Sequence[LexborNode]:
        """The elements with any one tag, in document order."""
        return self._index[tag] if tag in _INDEXED_TAGS else self._tree.tags(tag)

    def select(self, selector: str) -> list[LexborNode]:
        """The elements that match a CSS selector. Each call walks the whole tree, so prefer `elements`."""
        return self._tree.css(selector)

    def link_elements(self) -> Sequence[LexborNode]:
        """Anchors, image map areas and frames, in document order."""
        return self._link_elements

    def text_of(self, element: LexborNode) -> str:
        """What a reader sees of an element. For the source of a script, use the element's own `text()`."""
        return self._text_reader.text_of(element, separator="")

    def text_without_menus(self) -> str:
        """The text of the main element, or else of the body, without menus."""
        menus = [element for tag in _MENU_TAGS for element in self.elements(tag)]
        reader = TextReader(left_out=[*self.not_text, *menus])
        for main in self._tree.css(MAIN):
            if not reader.leaves_out(main):
                return reader.text_of(main, separator=" ")
        return reader.text_of(self.body, separator=" ") if self.body else ""

    def without_noscript(self) -> "ParsedPage":
        """The same HTML as a browser with scripts reads it. This parses it again."""
        return ParsedPage(self.html, self.url, self._headers, Side.LIVE, self.codec, selector=self.selector)

    def _build_index(self) -> None:
        self._index: dict[str, list[LexborNode]] = {tag: [] for tag in _INDEXED_TAGS}
        self._link_elements: list[LexborNode] = []
        for element in self._tree.css(_INDEX_SELECTOR):
            tag = element.tag or ""
            if tag in _LINK_TAGS:
                self._link_elements.append(element)
            if tag in self._index:
                self._index[tag].append(element)


def once_per_page(derive: Callable[[ParsedPage], _Result]) -> Callable[[ParsedPage], _Result]:
    """Caches a function's result on the page, for extractors that share work. None may change the result."""

    @wraps(derive)
    def cached(page: ParsedPage) -> _Result:
        if derive not in page.derived:
            page.derived[derive] = derive(page)
        return cast(_Result, page.derived[derive])

    return cached
