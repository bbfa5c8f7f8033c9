"""A page as the Markdown that --save keeps."""

from collections.abc import Iterator
from typing import NamedTuple

from render_crawler._extract.content.area import ContentArea, area_without, content_area
from render_crawler._extract.content.hidden import hidden_elements
from render_crawler._extract.content.lines import has_words
from render_crawler._extract.content.measures import MAIN
from render_crawler._extract.content.tabs import tabs_without_a_panel
from render_crawler._extract.dom import TextReader, collapse_whitespace
from render_crawler._extract.parsed_page import ParsedPage, Side
from render_crawler._extract.simplify.escaping import without_stand_ins
from render_crawler._extract.simplify.repeats import further_copies, hints_for_screen_readers
from render_crawler._extract.simplify.walk import Simplifier

# With fewer words, a page may be waiting for a script to show the rest.
_FEWEST_WORDS = {Side.SERVED: 30, Side.LIVE: 1}
_LONGEST_LABEL = 40


class PageMarkdown(NamedTuple):
    text: str
    # In words: how it may differ from what the user asked for.
    gaps: list[str]


def read_markdown(html: str, url: str, side: Side = Side.LIVE, selector: str | None = None) -> PageMarkdown:
    """The page's content, with absolute links. `selector` is the value of --content."""
    # It is an optional dependency.
    from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

    page = ParsedPage(html, url, {}, side, selector=selector)
    options = ConversionOptions(
        heading_style="atx",
        code_block_style="backticks",
        bullets="-",
        autolinks=False,
        compact_tables=True,
        br_in_tables=True,
        extract_metadata=False,
        # It would drop forms, and whatever else it takes for clutter.
        preprocessing=PreprocessingOptions(enabled=False),
    )
    area = _area_to_save(page)
    area = area._replace(left_out=[*area.left_out, *hints_for_screen_readers(page), *further_copies(area)])
    converted = convert(Simplifier(page, area).html(), options).content or ""
    return PageMarkdown(without_stand_ins(converted).strip() + "\n", list(_gaps(area, page)))


def _gaps(area: ContentArea, page: ParsedPage) -> Iterator[str]:
    if page.selector and not page.select(page.selector):
        yield "--content matched nothing, so the content was chosen automatically"
    reader = TextReader(area.left_out)
    tabs = [tab for root in area.roots for tab in tabs_without_a_panel(root, page) if not reader.leaves_out(tab)]
    if tabs:
        label = collapse_whitespace(tabs[0].text())[:_LONGEST_LABEL]
        yield f'the page holds no text for a tab such as "{label}" until it is clicked'


def _area_to_save(page: ParsedPage) -> ContentArea:
    """A page that hides all that it has, as one does that a server streams, is better saved than left empty."""
    area = content_area(page)
    if has_words(area.lines, _FEWEST_WORDS[page.side]):
        return area
    hidden = [element for element in hidden_elements(page) if not element.css_first(f"{MAIN}, article, h1")]
    return area_without(hidden, page)
