"""Goes through the content, and says for each element what to write in its place."""

import re
from collections.abc import Callable, Iterable
from html import escape
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.area import ContentArea
from render_crawler._extract.content.marks import FRAME_CONTENT_TAG, Mark, marks_of
from render_crawler._extract.content.measures import HEADING_TAGS, HEADINGS
from render_crawler._extract.content.tabs import labels_by_panel
from render_crawler._extract.content.title import title_without_h1
from render_crawler._extract.dom import attribute, collapse_whitespace, is_inside, next_element
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._extract.running_text import BLOCK_TAGS, running_text
from render_crawler._extract.simplify import addresses, code, controls, numbering, tables
from render_crawler._extract.simplify.drawings import words_of_drawing
from render_crawler._extract.simplify.escaping import GAP, as_code, as_kept_tag, as_text, with_safe_edges
from render_crawler._extract.simplify.formulas import formulas_of
from render_crawler._extract.simplify.spacing import BREAK, with_tidy_spacing
from render_crawler._extract.simplify.visible import Visible
from render_crawler._urls.resolving import resolve

_KEPT_BLOCKS = ("p", "ul", "li", "blockquote", *HEADING_TAGS)
_EMPHASES = {"b": "strong", "strong": "strong", "i": "em", "em": "em", "s": "del", "del": "del", "strike": "del"}
# Markdown has no form for these, so they would look like any other paragraph.
_LABELS = ("dt", "summary", "legend")
_INLINE_CODE = ("code", "kbd", "samp", "tt")
_NO_TEXT = ("canvas", "video", "audio", "datalist", "rp", "title", "map", "object", "embed", "noembed")
_RAISED = re.compile(r"vertical-align: ?super")
_HOLDS_BLOCKS = f"p, div, ul, ol, table, pre, {HEADINGS}"
# The converter stops at some depth. Past this one, tags are left out and text is kept.
_DEEPEST = 100


class _Place(NamedTuple):
    """What an element's ancestors mean for it."""

    depth: int = 0
    # The inline tags that are open, which must not be opened again.
    open_tags: frozenset[str] = frozenset()
    keeps_lines: bool = False

    def within(self, tag: str) -> "_Place":
        return self._replace(depth=self.depth + 1, open_tags=self.open_tags | {tag})


# HTML to write, or a node that is yet to be gone through.
_Step = str | tuple[LexborNode, _Place]


class Simplifier:
    def __init__(self, page: ParsedPage, area: ContentArea) -> None:
        self._page = page
        self._roots = area.roots
        self._plain_title_id = title.mem_id if (title := title_without_h1(page)) else None
        self._formulas = formulas_of(page)
        self._labels = labels_by_panel(page)
        # A label is written before its panel.
        self._moved_labels = {label.mem_id for label in self._labels.values()}
        self._visible = Visible(area, also_shown=self._formulas.keys())
        # By an element in a link that holds blocks: that link's target.
        self._links_to_open: dict[int, str] = {}
        self._labels_of_items: dict[int, str] = {}
        self._writers: dict[str, Callable[[LexborNode, _Place], list[_Step]]] = {
            "a": self._link,
            "img": self._image,
            "svg": lambda drawing, _place: [GAP, as_text(words_of_drawing(drawing)), GAP],
            "iframe": self._frame,
            "table": self._table,
            "ol": self._numbered_list,
            "button": self._button,
            **dict.fromkeys(("input", "select", "textarea"), self._field),
            **dict.fromkeys(_INLINE_CODE, self._inline_code),
            **dict.fromkeys(_LABELS, self._label),
        }

    def html(self) -> str:
        written: list[str] = []
        pending: list[_Step] = []
        for root in reversed(self._roots):
            pending += [BREAK, (root, _Place())]
        while pending:
            step = pending.pop()
            if isinstance(step, str):
                written.append(step)
            else:
                pending += reversed(self._steps_for(*step))
        return with_safe_edges(with_tidy_spacing("".join(written)))

    def _steps_for(self, node: LexborNode, place: _Place) -> list[_Step]:
        if target := self._links_to_open.pop(node.mem_id, None):
            return [f'<a href="{escape(target)}">', *self._steps_for(node, place.within("a")), "</a>"]
        if node.is_text_node:
            text = as_text(node.text_content or "")
            return [text.replace("\n", "<br>") if place.keeps_lines else text]
        if node.mem_id in self._formulas:
            return [self._formulas[node.mem_id]]
        if node.tag in _NO_TEXT or node.mem_id in self._moved_labels or code.only_serves_a_block(node):
            return []
        steps = self._element(node, place)
        if label := self._labels.get(node.mem_id):
            return [f"<p><strong>{as_text(running_text(label))}</strong></p>", *steps]
        return steps

    def _element(self, element: LexborNode, place: _Place) -> list[_Step]:
        if element.tag == "pre" and place.open_tags.intersection(HEADING_TAGS):
            return [GAP, *self._inline_code(element, place)]
        if code.is_code_block(element, self._visible):
            notes = [f"<p>{as_text(note)}</p>" for note in code.notes_in(element)]
            return [code.code_block(element, self._visible), *notes]
        marks = marks_of(element)
        place = place._replace(keeps_lines=Mark.KEEPS_LINES in marks)
        tag = "table" if attribute(element, "role") in tables.TABLE_ROLES else element.tag or ""
        if element.mem_id == self._plain_title_id:
            return self._plain_title(element, place)
        if tag in ("br", "hr"):
            return [f"<{tag}>"]
        if tag in self._writers:
            steps = self._writers[tag](element, place)
        elif tag in _KEPT_BLOCKS and Mark.INLINE not in marks:
            return self._inside(tag, element, place)
        else:
            steps = self._styled(element, marks, place)
        is_block = (tag in BLOCK_TAGS or tag == FRAME_CONTENT_TAG or Mark.BLOCK in marks) and Mark.INLINE not in marks
        if is_block and not place.open_tags & {"a", *HEADING_TAGS}:
            return [BREAK, *steps, BREAK]
        # An animation may give each letter a box.
        is_a_letter = Mark.INLINE in marks and len(element.text()) == 1
        if is_block or (tag in BLOCK_TAGS and not is_a_letter) or Mark.SPACED in marks or tag == "label":
            return [GAP, *steps, GAP]
        return steps

    def _styled(self, element: LexborNode, marks: list[str], place: _Place) -> list[_Step]:
        if element.tag == "sup" or Mark.RAISED in marks or _RAISED.search(attribute(element, "style")):
            return self._raised_or_lowered("sup", element, place)
        if element.tag == "sub" or Mark.LOWERED in marks:
            return self._raised_or_lowered("sub", element, place)
        if element.tag == "rt":
            return ["(", *self._children(element, place), ")"]
        if element.tag == "q":
            return ['"', *self._children(element, place), '"']
        emphasis = "del" if Mark.STRUCK in marks else _EMPHASES.get(element.tag or "")
        if emphasis and emphasis not in place.open_tags and not element.css_first(_HOLDS_BLOCKS):
            return self._inside(emphasis, element, place)
        return self._children(element, place)

    def _raised_or_lowered(self, tag: str, element: LexborNode, place: _Place) -> list[_Step]:
        children = self._children(element, place)
        text = self._visible.text(element).strip()
        # A footnote in brackets and a sign such as ® stand apart by themselves.
        if text.startswith("[") or not any(map(str.isalnum, text)) or element.css_first(_HOLDS_BLOCKS):
            return children
        return [as_kept_tag(tag), *children, as_kept_tag(f"/{tag}")]

    def _children(self, element: LexborNode, place: _Place) -> list[_Step]:
        return _steps(self._visible.children(element), place)

    def _inside(self, tag: str, element: LexborNode, place: _Place, attributes: str = "") -> list[_Step]:
        if place.depth >= _DEEPEST:
            return [" ", *self._children(element, place), " "]
        label = f"({self._labels_of_items[element.mem_id]}) " if element.mem_id in self._labels_of_items else ""
        return [f"<{tag}{attributes}>{label}", *self._children(element, place.within(tag)), f"</{tag}>"]

    def _plain_title(self, element: LexborNode, place: _Place) -> list[_Step]:
        children = self._visible.children(element)
        end = next((number for number, child in enumerate(children) if child.tag in BLOCK_TAGS), len(children))
        return ["<h1>", *_steps(children[:end], place.within("h1")), "</h1>", *_steps(children[end:], place), BREAK]

    def _numbered_list(self, element: LexborNode, place: _Place) -> list[_Step]:
        if labels := numbering.labels_of_items(element):
            self._labels_of_items.update(labels)
            return self._inside("ul", element, place)
        start = numbering.number_in(element, "start")
        return self._inside("ol", element, place, "" if start is None else f" start={start}")

    def _label(self, element: LexborNode, place: _Place) -> list[_Step]:
        if code.is_signature(element):
            signs = [link for link in element.css("a[href^='#']") if addresses.is_permalink(link, link.text())]
            return [f"<code>{as_code(self._visible.text(element, without=signs))}</code>"]
        if element.css_first(f"b, strong, code, em, {_HOLDS_BLOCKS}"):
            return self._children(element, place)
        return self._inside("strong", element, place)

    def _inline_code(self, element: LexborNode, place: _Place) -> list[_Step]:
        text = self._visible.text(element)
        if not text.strip():
            return [text]
        inline = f"<code>{as_code(text)}</code>"
        links = element.css("a[href]")
        target = addresses.target_of_link(links[0], self._page) if len(links) == 1 else None
        return [f'<a href="{escape(target)}">{inline}</a>' if target and "a" not in place.open_tags else inline]

    def _link(self, link: LexborNode, place: _Place) -> list[_Step]:
        target = addresses.target_of_link(link, self._page)
        if target is None or "a" in place.open_tags:
            return self._children(link, place)
        text = self._visible.text(link)
        if addresses.leads_within_the_page(target, self._page):
            if addresses.is_permalink(link, text) and not link.css_first("img[alt]:not([alt=''])"):
                return []
            if place.open_tags.intersection(HEADING_TAGS) or link.css_first(HEADINGS):
                return self._children(link, place)
        if text.strip() and link.css_first(_HOLDS_BLOCKS):
            # A Markdown link holds one line. So a card's title gets the link.
            self._links_to_open[self._title_text_of(link).mem_id] = target
            return self._children(link, place)
        if not text.strip() and not link.css_first("img"):
            return []
        return self._inside("a", link, place, f' href="{escape(target)}"')

    def _title_text_of(self, link: LexborNode) -> LexborNode:
        texts = [node for node in self._visible.descendants(link) if (node.text_content or "").strip()]
        return next((text for text in texts if is_inside(text, *HEADING_TAGS)), texts[0])

    def _image(self, image: LexborNode, _place: _Place) -> list[_Step]:
        if addresses.is_tiny(image):
            return []
        description = collapse_whitespace(attribute(image, "alt"))
        source = addresses.source_of_image(image, self._page)
        if source is None:
            return [GAP, as_text(description), GAP]
        alt = as_text(description).replace('"', "&quot;")
        return [f'<img src="{escape(source)}" alt="{alt}">']

    def _frame(self, frame: LexborNode, _place: _Place) -> list[_Step]:
        """One that could not be read becomes a link, so that it is not lost in silence."""
        following = next_element(frame)
        source = attribute(frame, "src") and resolve(attribute(frame, "src"), self._page.base_url)
        if not source or addresses.is_tiny(frame) or (following is not None and following.tag == FRAME_CONTENT_TAG):
            return []
        return [f'<p><a href="{escape(source)}">{as_text(attribute(frame, "title") or "Frame")}</a></p>']

    def _button(self, button: LexborNode, place: _Place) -> list[_Step]:
        return [GAP, *self._children(button, place), GAP] if controls.says_something(button) else []

    def _field(self, field: LexborNode, _place: _Place) -> list[_Step]:
        value = controls.value_of(field)
        return [" ", as_text(value).replace("\n", "<br>"), " "] if value else []

    def _table(self, element: LexborNode, place: _Place) -> list[_Step]:
        table = tables.read_table(element, self._visible)
        steps = _steps(table.other_nodes, place)
        if table.is_grid and place.depth < _DEEPEST and "td" not in place.open_tags:
            # In a list, only the wrapper gets it a blank line.
            return [*steps, "<div><table>", *self._grid(table, place.within("td")), "</table></div>"]
        for row in table.rows:
            labels = table.column_labels + [""] * len(row)
            steps.append(BREAK)
            for cell, label in zip(row, labels, strict=False):
                steps.append(f"{BREAK}<strong>{as_text(label)}</strong>: " if label else " ")
                steps += self._cell(cell, place)
        return steps

    def _grid(self, table: tables.Table, place: _Place) -> list[_Step]:
        # A Markdown table must have a header, and the first row of data is not one.
        steps: list[_Step] = [] if table.has_header else ["<tr>", "<th></th>" * len(table.rows[0]), "</tr>"]
        for number, row in enumerate(table.rows):
            tag = "th" if table.has_header and number == 0 else "td"
            steps.append("<tr>")
            for cell in row:
                steps += [f"<{tag}{tables.spans_of(cell)}>", *self._cell(cell, place), f"</{tag}>"]
            steps.append("</tr>")
        return steps

    def _cell(self, cell: LexborNode, place: _Place) -> list[_Step]:
        if not cell.is_element_node:
            return [(cell, place)]
        return self._children(cell, place._replace(keeps_lines=Mark.KEEPS_LINES in marks_of(cell)))


def _steps(nodes: Iterable[LexborNode], place: _Place) -> list[_Step]:
    return [(node, place) for node in nodes]
