"""Finds the boxes of related pages that no class names, by their headings and by what they hold."""

import re
from collections import defaultdict
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from render_crawler._extract.content.measures import MAIN, has_links_as_titles, share_of_links, shows_a_price, words_in
from render_crawler._extract.dom import TextReader, ancestors_of, attribute, collapse_whitespace, nearest_ancestor
from render_crawler._extract.parsed_page import ParsedPage, once_per_page

_HEADING_OF_A_RELATED_BOX = re.compile(
    r"""
      (related|similar|recommended|popular|trending|recent|latest|more|other) \s (\w+\s)?
        (posts|articles|stories|products|items|reads|news|blogs|content|threads|discussions|recipes|insights)
    | you \s (may|might) \s (also\s)? (like|enjoy|be\s interested) | customers \s also | recently \s viewed
    | read \s (this\s)? next | keep \s reading | continue \s reading | more \s from | from \s (our|the) \s blog
    | ähnliche \s (beiträge|artikel|produkte) | das \s könnte \s (sie|dich) \s auch
    | (articles|produits) \s (similaires|liés|connexes) | (à\s)? lire \s aussi | vous \s aimerez
    | (artículos|productos|entradas) \s relacionad | también \s te \s puede | articoli \s correlati | 関連記事
    """,
    re.VERBOSE,
)
_MOST_RELATED_BOXES = 20
_MOST_WRAPPERS = 5
_FEWEST_LINKS_OF_A_BOX = 0.3
# With fewer, a card is that of a person or a thing.
_FEWEST_WORDS_OF_A_TEASER = 10
_MOST_WORDS_OF_A_TEASER = 70
_FEWEST_TEASERS = 3
# In characters of paragraphs.
_SHORTEST_ARTICLE = 2_000
_SHARE_OF_AN_ARTICLE_BEFORE_ITS_TEASERS = 0.75


def boxes_headed_as_related(page: ParsedPage) -> Iterator[LexborNode]:
    """Those that begin with a heading such as "Related posts", and lead to other pages."""
    headings = [heading for heading in _subheadings(page) if _heads_a_related_box(heading)]
    for heading in headings[:_MOST_RELATED_BOXES]:
        yield from _box_headed_by(heading, page)


def _heads_a_related_box(heading: LexborNode) -> bool:
    return _HEADING_OF_A_RELATED_BOX.match(collapse_whitespace(heading.text()).lower()) is not None


def _box_headed_by(heading: LexborNode, page: ParsedPage) -> Iterator[LexborNode]:
    title = heading.text(strip=True)
    for box in ancestors_of(heading)[:_MOST_WRAPPERS]:
        if not box.text(strip=True).startswith(title) or box.css_first(f"{MAIN}, h1"):
            return
        if len(box.css("a[href]")) > 1:
            leads_elsewhere = has_links_as_titles(box) or share_of_links(box) > _FEWEST_LINKS_OF_A_BOX
            # On a home page, the latest posts may be all that there is.
            if leads_elsewhere and 2 * len(page.text_of(box)) < len(page.text):
                yield box
            return


def teasers_after_an_article(root: LexborNode, reader: TextReader, page: ParsedPage) -> list[LexborNode]:
    """Cards with a picture and a linked title. Before a long text, or with prices, they are what a page lists."""
    titles = [title for title in _subheadings(page) if _leads_to_another_page(title)]
    if len(titles) < _FEWEST_TEASERS:
        return []
    rows = _rows_of_teasers([title for title in titles if not reader.leaves_out(title)])
    teasers = [teaser for row in rows if len(row) >= _FEWEST_TEASERS for teaser in row]
    return _after_the_article(teasers, root, reader) if teasers else []


@once_per_page
def _subheadings(page: ParsedPage) -> list[LexborNode]:
    return page.select(":not(span, a, p, li, td, div, code):is(h2, h3, h4, h5)")


def _leads_to_another_page(title: LexborNode) -> bool:
    link = title.css_first("a[href]") or nearest_ancestor(title, "a")
    return link is not None and "#" not in attribute(link, "href")


def _rows_of_teasers(titles: list[LexborNode]) -> list[list[LexborNode]]:
    """A teaser is the largest element around one title alone."""
    titles_inside: dict[int, int] = defaultdict(int)
    for title in titles:
        for ancestor in ancestors_of(title):
            titles_inside[ancestor.mem_id] += 1
    rows: dict[int, list[LexborNode]] = defaultdict(list)
    for title in titles:
        teaser = title
        while teaser.parent is not None and titles_inside[teaser.parent.mem_id] == 1:
            teaser = teaser.parent
        has_a_lead = _FEWEST_WORDS_OF_A_TEASER <= words_in(teaser) <= _MOST_WORDS_OF_A_TEASER
        if teaser.parent is not None and has_a_lead and teaser.css_first("img") and not shows_a_price(teaser):
            rows[teaser.parent.mem_id].append(teaser)
    return list(rows.values())


def _after_the_article(teasers: list[LexborNode], root: LexborNode, reader: TextReader) -> list[LexborNode]:
    by_id = {teaser.mem_id: teaser for teaser in teasers}
    in_teasers = TextReader(teasers)
    prose_before: dict[int, int] = {}
    prose = 0
    for element in root.traverse():
        if element.mem_id in by_id:
            prose_before[element.mem_id] = prose
        elif element.tag == "p" and not reader.leaves_out(element) and not in_teasers.leaves_out(element):
            prose += len(element.text(strip=True))
    in_all_teasers = sum(len(reader.text_of(teaser, "")) for teaser in teasers)
    if 2 * in_all_teasers > prose:
        return []
    least = max(_SHORTEST_ARTICLE, _SHARE_OF_AN_ARTICLE_BEFORE_ITS_TEASERS * prose)
    return [by_id[teaser_id] for teaser_id, before in prose_before.items() if before >= least]
