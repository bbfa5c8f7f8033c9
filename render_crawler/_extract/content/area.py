"""The one definition of a page's content."""

from collections.abc import Sequence
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.beside_the_title import boxes_beside_the_title
from render_crawler._extract.content.consent import consent_banners
from render_crawler._extract.content.hidden import hidden_elements
from render_crawler._extract.content.lines import has_words, seen_lines_of
from render_crawler._extract.content.measures import MAIN
from render_crawler._extract.content.named import named_surroundings
from render_crawler._extract.content.related import boxes_headed_as_related, teasers_after_an_article
from render_crawler._extract.content.surroundings import marked_surroundings
from render_crawler._extract.content.title import is_a_header, title_before
from render_crawler._extract.dom import TextReader, ancestors_of, is_descendant
from render_crawler._extract.parsed_page import ParsedPage, once_per_page

# Controls, formulas, drawings and the source of diagrams. Markdown has a way for each, but they are no running text.
_NOT_PROSE = """
    :not(span, a, p, li, td):is(
        button, select, svg, math, mjx-container,
        [class*=mermaid], [class*=graphviz], [class*=plantuml], [class*=flowchart], [class*=wavedrom]
    )
"""
# A `<main>` with fewer words, beside a text with so many, holds only a heading or belongs to a widget.
_FEWEST_WORDS_OF_A_MAIN = 10
_FEWEST_WORDS_BESIDE_A_MAIN = 100
_NAMED_AS_CONTENT = "#content, #main, #main-content, #maincontent"
_SHARE_OF_NAMED_CONTENT = 0.7


class ContentArea(NamedTuple):
    """The content is what `roots` hold, in their order, without the elements in `left_out`."""

    roots: Sequence[LexborNode]
    left_out: Sequence[LexborNode]
    # Its running text.
    lines: list[str]
    # False if the page does not say where its content is.
    is_marked: bool


@once_per_page
def content_area(page: ParsedPage) -> ContentArea:
    return area_without(list(hidden_elements(page)), page)


@once_per_page
def not_prose(page: ParsedPage) -> Sequence[LexborNode]:
    # A site about diagrams has such names on its wrappers too.
    elements = [element for element in page.select(_NOT_PROSE) if not element.css_first(f"{MAIN}, article, h1")]
    return [*elements, *page.elements("iframe")]


def area_without(hidden: list[LexborNode], page: ParsedPage) -> ContentArea:
    if page.body is None:
        return ContentArea([], [], [], is_marked=False)
    # The parser takes what a frame's element holds for text. Markdown links to the frame instead.
    unread = [*(element for element in page.not_text if element.tag != "iframe"), *hidden]
    if page.selector and (chosen := _outermost(page.select(page.selector))):
        # The user knows better, so names and roles do not count.
        return _area(chosen, [*unread, *page.elements("noscript")], page, is_marked=True)

    left_out = [*unread, *marked_surroundings(page)]
    # A header may hold the title, so what is inside one must still be judged.
    already_left_out = TextReader(element for element in left_out if not is_a_header(element))
    left_out += [*named_surroundings(page, already_left_out), *consent_banners(page), *boxes_headed_as_related(page)]
    reader = TextReader(left_out)
    mains = [main for main in _outermost(page.select(MAIN)) if not reader.leaves_out(main)]
    in_main = _narrowed(mains, left_out, page, is_marked=True)
    if has_words(in_main.lines, _FEWEST_WORDS_OF_A_MAIN):
        return in_main
    in_body = _narrowed([_named_as_content(page.body, reader)], left_out, page, is_marked=False)
    if in_main.lines and not has_words(in_body.lines, _FEWEST_WORDS_BESIDE_A_MAIN):
        return in_main
    return in_body


def _named_as_content(body: LexborNode, reader: TextReader) -> LexborNode:
    """Sites from before `<main>` say it with an id. Others give it to any box, so it must hold most of the text."""
    named = [element for element in body.css(_NAMED_AS_CONTENT) if not reader.leaves_out(element)]
    least = _SHARE_OF_NAMED_CONTENT * len(reader.text_of(body, "")) if named else 0
    return next((element for element in reversed(named) if len(reader.text_of(element, "")) >= least), body)


def _narrowed(roots: list[LexborNode], left_out: list[LexborNode], page: ParsedPage, *, is_marked: bool) -> ContentArea:
    if len(roots) == 1:
        reader = TextReader(left_out)
        boxes = boxes_beside_the_title(roots[0], reader, page, is_marked=is_marked)
        left_out = [*left_out, *boxes, *teasers_after_an_article(roots[0], reader, page)]
    if roots and (title := title_before(roots[0], left_out, page)):
        # The block may be a header, which is otherwise left out.
        left_out = [element for element in left_out if element.mem_id != title.mem_id]
        is_read_in_its_place = is_descendant(title, of=roots[0]) and not TextReader(left_out).leaves_out(title)
        if not is_read_in_its_place:
            roots = [title, *roots]
    return _area(roots, left_out, page, is_marked=is_marked)


def _area(roots: list[LexborNode], left_out: list[LexborNode], page: ParsedPage, *, is_marked: bool) -> ContentArea:
    reader = TextReader([*left_out, *not_prose(page)])
    return ContentArea(roots, left_out, seen_lines_of(roots, reader, page), is_marked)


def _outermost(elements: Sequence[LexborNode]) -> list[LexborNode]:
    by_id = {element.mem_id: element for element in elements}
    return [each for each in by_id.values() if not any(above.mem_id in by_id for above in ancestors_of(each))]
