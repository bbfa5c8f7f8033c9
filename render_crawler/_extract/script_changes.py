"""Compares what a page says before and after its scripts."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from render_crawler._extract.content.lines import all_lines
from render_crawler._extract.dom import attribute, collapse_whitespace
from render_crawler._extract.links import link_text
from render_crawler._extract.main_text import main_lines
from render_crawler._extract.parsed_page import ParsedPage
from render_crawler._extract.previews import preview_changes, read_preview
from render_crawler._extract.text_changes import MissingText, missing_text
from render_crawler._extract.words import word_count
from render_crawler._model.audit import Audit, Reference

_CONTACT_SCHEMES = ("mailto:", "tel:")
# Fewer, on a page that has more to say, are a date or a counter and worth no room in the log.
_FEWEST_WORDS_FOR_SAMPLES = 10


class Content(Struct, frozen=True, kw_only=True):
    """What is kept of one side of a page until it has been compared with the other. It does not go into the log."""

    all_lines: list[str]
    main_lines: list[str]
    # As in `ParsedPage`.
    unseen_lines: list[str]
    preview: dict[str, str]
    # The words of its links to mail addresses and phone numbers.
    contact_labels: frozenset[str]


def read_content(page: ParsedPage) -> Content:
    contacts = [link for link in page.elements("a") if attribute(link, "href").startswith(_CONTACT_SCHEMES)]
    return Content(
        all_lines=all_lines(page),
        main_lines=main_lines(page),
        unseen_lines=list(map(collapse_whitespace, page.unseen_lines)),
        preview=read_preview(page),
        contact_labels=frozenset(map(link_text, contacts)),
    )


def added_and_removed(served: Content, live: Content) -> tuple[MissingText, MissingText]:
    """Text that is anywhere on the other side, even in a menu or hidden, has only been moved."""
    added = missing_text(live.main_lines, served.all_lines)
    removed = missing_text(served.main_lines, [*live.all_lines, *live.unseen_lines])
    return added, removed


def with_changes(audit: Audit, served: Content, live: Content) -> Audit:
    added, removed = added_and_removed(served, live)
    changed_words = added.words + removed.words
    is_slight = changed_words < _FEWEST_WORDS_FOR_SAMPLES and 2 * added.words < word_count(" ".join(live.main_lines))
    return replace(
        audit,
        words_added=added.words,
        words_removed=removed.words,
        text_added=() if is_slight else added.samples,
        text_removed=() if is_slight else removed.samples,
        preview_changes=preview_changes(served.preview, live.preview),
    )


def with_served_side(live: Audit, served: Audit) -> Audit:
    """Adds what only the served page has: assets, anchors and links to anchors."""
    # A link with the same words and another address is the same link, which a script has pointed elsewhere.
    served_urls = {link.url for link in served.anchor_links}
    repointed = {link.text for link in live.anchor_links if link.text and link.url not in served_urls}
    served_links = [link for link in served.anchor_links if link.text not in repointed]
    return replace(
        live,
        structured_data_left_out=live.structured_data_left_out or served.structured_data_left_out,
        assets=distinct_references([*served.assets, *live.assets]),
        anchors=tuple(dict.fromkeys([*served.anchors, *live.anchors])),
        anchor_links=distinct_references([*served_links, *live.anchor_links]),
    )


def distinct_references(references: Iterable[Reference]) -> tuple[Reference, ...]:
    """The first for each URL."""
    by_url: dict[str, Reference] = {}
    for reference in references:
        by_url.setdefault(reference.url, reference)
    return tuple(by_url.values())
