"""Collapses whitespace as a browser does. The converter would keep all of it, and make blank lines of empty blocks."""

import re

from render_crawler._extract.simplify.escaping import GAP

# Ends a paragraph. Wrapping the paragraph instead would add to the depth.
BREAK = "<div></div>"

# The page's text is escaped, so every tag is one of ours.
_CODE_BLOCK = re.compile(r"(<pre>.*?</pre>)", re.DOTALL)
_TOKEN = re.compile(rf"{BREAK}|<[^>]*>|[ \t\r\n\f]+|{GAP}|[^<\x20\t\r\n\f{GAP}]+(?: [^<\x20\t\r\n\f{GAP}]+)*")
_TAG_NAME = re.compile(r"</?(\w+)")
_INLINE_TAGS = ("a", "strong", "em", "del", "code")
# A table needs its empty cells.
_KEPT_WHEN_EMPTY = ("td", "th", "tr")
# From the weakest. Of those that meet, only the strongest is written.
_SEPARATORS = ("", GAP, " ", "<br>", BREAK)


def with_tidy_spacing(html: str) -> str:
    writer = _Writer()
    for number, part in enumerate(_CODE_BLOCK.split(html)):
        if number % 2:
            writer.write_block_content(part)
        else:
            for token in _TOKEN.findall(part):
                writer.take(token)
    return "".join(writer.written)


class _Writer:
    """Holds back separators and start tags until some content follows them."""

    def __init__(self) -> None:
        self.written: list[str] = []
        self._start_tags: list[str] = []
        self._separator = ""
        self._is_at_a_block_edge = True

    def take(self, token: str) -> None:
        if token in _SEPARATORS or token.isspace():
            self._separate(token if token in _SEPARATORS else " ")
        elif not token.startswith("<") or token.startswith("<img"):
            self._write_content(token)
        elif token == "<hr>":
            self.write_block_content(token)
        elif token.startswith("</"):
            self._end(token)
        elif _name_of(token) in _KEPT_WHEN_EMPTY:
            self.write_block_content(token)
        else:
            self._start_tags.append(token)

    def write_block_content(self, html: str) -> None:
        self._is_at_a_block_edge = True
        self._write_content(html)
        self._is_at_a_block_edge = True

    def _separate(self, separator: str) -> None:
        # Two line breaks are how some pages end a paragraph.
        is_a_blank_line = separator == self._separator == "<br>"
        self._separator = BREAK if is_a_blank_line else max(self._separator, separator, key=_SEPARATORS.index)

    def _write_content(self, html: str) -> None:
        starts_a_block = any(_name_of(tag) not in _INLINE_TAGS for tag in self._start_tags)
        if not self._is_at_a_block_edge and not starts_a_block:
            self.written.append(self._separator)
        self.written += [*self._start_tags, html]
        self._start_tags = []
        self._separator = ""
        self._is_at_a_block_edge = False

    def _end(self, end_tag: str) -> None:
        is_inline = _name_of(end_tag) in _INLINE_TAGS
        if self._start_tags:
            # The element is empty.
            self._start_tags.pop()
            self._separate("" if is_inline else BREAK)
        else:
            self.written.append(end_tag)
            self._is_at_a_block_edge = self._is_at_a_block_edge or not is_inline


def _name_of(tag: str) -> str:
    name = _TAG_NAME.match(tag)
    return name[1] if name else ""
