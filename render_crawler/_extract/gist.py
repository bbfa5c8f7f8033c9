"""Takes a page apart into the things that it shows, so that a crawl can tell whether any of them is new."""

import heapq
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace
from selectolax.lexbor import LexborNode

from render_crawler._extract.codes import codes_in_headings, equations
from render_crawler._extract.content.lines import LINE_END
from render_crawler._extract.content.measures import MAIN
from render_crawler._extract.dom import TextReader, attribute, is_inside
from render_crawler._extract.drawings import drawings
from render_crawler._extract.figure_lines import figure_lines
from render_crawler._extract.figures import rows_of_figures
from render_crawler._extract.hashing import digest
from render_crawler._extract.lasting_words import (
    holds_token,
    lasting_words,
    numbers_in,
    vocabulary_of,
    words_of_address,
)
from render_crawler._extract.main_text import main_lines, main_text
from render_crawler._extract.media import media_addresses
from render_crawler._extract.parsed_page import ParsedPage, once_per_page
from render_crawler._model.gist import Gist
from render_crawler._urls.parts import host_of, origin_of, path_of

# Where a site shows random links, an advertisement or how long the page took. Only whole sentences count there.
# Inside the content, such an element is a note of the page's own. One that holds the content was left unclosed.
_SURROUNDINGS = """
    :is(nav, aside, footer, [role=navigation], [role=complementary], [role=contentinfo], #footer, #sidebar)
"""
_HOLDS_CONTENT = f"{MAIN}, h1"
_FEWEST_WORDS_OF_A_SENTENCE = 8
_FEWEST_WORDS_PER_COMMA = 4
# Headings, breadcrumbs and notices repeat words of the address. In a longer line, that is chance.
_MOST_WORDS_AROUND_AN_ECHO = 24
# With more, they are the page's content, such as a list of commits.
_MOST_TOKEN_LINES = 10
_LONGEST_ADDRESS_READ = 200
_SHORTEST_SAMPLED_TEXT = 2_000
_LINES_IN_A_SAMPLE = 16
# Shorter ones, such as names and labels, are on many pages.
_SHORTEST_SAMPLED_LINE = 30
_DOCUMENT_ENDING = re.compile(
    r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|epub|zip|gz|7z|jpe?g|png|gif|webp|avif|tiff?|mp[34]|ogg|webm)$", re.IGNORECASE
)


def read_gist(page: ParsedPage) -> Gist:
    """What the HTML contributes. The links are added later, since a browser may report more of them."""
    content = _content(page)
    own_words = words_of_address(page.url)
    body_lines = list(_body_lines(page, content))
    lines = {*_head_lines(page), *body_lines}
    sentences_around = set(_sentences_in(_surroundings(page), page))
    parts = {
        *_parts_of_lines(lines, own_words),
        *_parts_of_lines(sentences_around, own_words),
        *drawings(page, content, lines),
        *rows_of_figures(page, content, lines, own_words),
        *codes_in_headings(page),
        *equations(lines),
        *_media(page),
    }
    return Gist(
        parts=_checksums(parts),
        token_lines=_token_lines(lines | sentences_around),
        figure_lines=_checksums(figure_lines(page, body_lines, own_words)),
    )


def sample_of_gist(page: ParsedPage) -> Gist:
    """Only of a long page, whose whole gist costs twice as much as all else that is read from it."""
    lines = {line for line in main_lines(page) if len(line) >= _SHORTEST_SAMPLED_LINE}
    is_long = len(lines) >= _LINES_IN_A_SAMPLE and len(main_text(page)) >= _SHORTEST_SAMPLED_TEXT
    if not is_long:
        return read_gist(page)
    # Picked by checksum, the lines that two pages share are likely to be picked on both.
    sample = [*_head_lines(page), *heapq.nsmallest(_LINES_IN_A_SAMPLE, lines, key=_checksum)]
    parts = _parts_of_lines(sample, words_of_address(page.url))
    return Gist(parts=_checksums(parts), is_sample=True)


def read_words_hash(page: ParsedPage) -> str:
    """Stands for the words and pictures, however the text is divided."""
    if page.long_text_hash:
        return page.long_text_hash
    return digest(" ".join(sorted(vocabulary_of(page.text) | _media(page))))


def with_links(gist: Gist, url: str, targets: Iterable[str]) -> Gist:
    """Adds the links whose targets the crawl never sees as pages: to documents, and to other sites.

    A link to a page of the site is no part. Whether it led to anything new shows when that page is loaded.
    """
    own_origin = origin_of(url) + "/"
    own_numbers = numbers_in(path_of(url)) | numbers_in(url.partition("?")[2])
    own_words = words_of_address(url)
    parts: set[str] = set()
    for target in targets:
        path = path_of(target)
        if not target.startswith(own_origin):
            # Without the query, where a link for sharing has the page's own address.
            parts.update(_parts_of_lines([_as_line(host_of(target) + path)], own_words))
        if _is_other_document(path, own_numbers):
            parts.add(path)
    return replace(gist, parts=gist.parts | _checksums(parts)) if parts else gist


def _as_line(address: str) -> str:
    return address[:_LONGEST_ADDRESS_READ].replace("/", " ")


def _is_other_document(path: str, own_numbers: set[int]) -> bool:
    """A document with the page's own numbers may be just that page, for printing."""
    if not _DOCUMENT_ENDING.search(path):
        return False
    numbers = numbers_in(path)
    return not numbers or not numbers <= own_numbers


@once_per_page
def _surroundings(page: ParsedPage) -> list[LexborNode]:
    return [
        element
        for element in page.select(_SURROUNDINGS)
        if not is_inside(element, "main", "article") and not element.css_first(_HOLDS_CONTENT)
    ]


@once_per_page
def _content(page: ParsedPage) -> TextReader:
    return TextReader(left_out=[*page.not_text, *_surroundings(page)])


@once_per_page
def _media(page: ParsedPage) -> set[str]:
    return media_addresses(page, _content(page))


def _sentences_in(elements: Iterable[LexborNode], page: ParsedPage) -> Iterator[str]:
    reader = TextReader(left_out=page.not_text)
    for element in elements:
        for line in reader.text_of(element, separator=LINE_END).split(LINE_END):
            if _is_sentence(line):
                yield line


def _is_sentence(line: str) -> bool:
    """A list, as of the users who are online, has a comma every few words."""
    word_count = len(lasting_words(line))
    return word_count >= _FEWEST_WORDS_OF_A_SENTENCE and word_count >= _FEWEST_WORDS_PER_COMMA * line.count(",")


def _head_lines(page: ParsedPage) -> Iterator[str]:
    for title in page.elements("title"):
        yield title.text()
    for meta in page.elements("meta"):
        if attribute(meta, "name").lower() == "description":
            yield attribute(meta, "content")


def _body_lines(page: ParsedPage, content: TextReader) -> Iterator[str]:
    """A line is the text between two tags, a picture's description, or the value of a field that only shows it."""
    if page.body:
        yield from content.text_of(page.body, separator=LINE_END).split(LINE_END)
    for image in page.elements("img"):
        if (description := attribute(image, "alt")) and not content.leaves_out(image):
            yield description
    for field in page.elements("input"):
        if _only_shows_its_value(field) and not content.leaves_out(field):
            yield attribute(field, "value")


def _only_shows_its_value(field: LexborNode) -> bool:
    is_locked = "readonly" in field.attributes or "disabled" in field.attributes
    return is_locked and attribute(field, "type").lower() != "hidden"


def _parts_of_lines(lines: Iterable[str], own_words: frozenset[str]) -> Iterator[str]:
    for line in lines:
        words = lasting_words(line)
        if own_words.isdisjoint(words):
            yield " ".join(words)
        else:
            yield from _parts_around_own_words(words, own_words)


def _parts_around_own_words(words: tuple[str, ...], own_words: frozenset[str]) -> list[str]:
    """Words from the page's own address count one by one, or each new mix of filters would make a new heading."""
    other_words = [word for word in words if word not in own_words]
    if len(other_words) > _MOST_WORDS_AROUND_AN_ECHO:
        return [" ".join(words)]
    return [" ".join(other_words), *filter(str.isalpha, own_words.intersection(words))]


def _token_lines(lines: Iterable[str]) -> frozenset[int]:
    """Lines that are the same apart from their tokens are numbered, so that it shows when one is missing."""
    counts = Counter(lasting_words(line) for line in lines if holds_token(line))
    if counts.total() > _MOST_TOKEN_LINES:
        return frozenset()
    return _checksums(f"{words} {number}" for words, count in counts.items() for number in range(count))


def _checksums(parts: Iterable[str]) -> frozenset[int]:
    return frozenset(_checksum(part) for part in parts if part)


def _checksum(text: str) -> int:
    """Unlike `hash`, the same in every process."""
    return zlib.crc32(text.encode(errors="replace"))
