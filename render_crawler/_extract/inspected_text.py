"""Reads the loads of a page for `inspect`. Each function is one call that a worker process can make."""

from collections.abc import Iterable
from typing import NamedTuple

from render_crawler._extract.link_places import read_link_places
from render_crawler._extract.parsed_page import ParsedPage, Side
from render_crawler._extract.script_changes import Content, added_and_removed, read_content
from render_crawler._extract.text_changes import missing_text
from render_crawler._extract.volatile_text import stable_text
from render_crawler._urls.identity import Identity


class LiveHtml(NamedTuple):
    html: str
    url: str
    unseen_lines: list[str]

    def parsed(self) -> ParsedPage:
        return ParsedPage(self.html, self.url, {}, Side.LIVE, unseen_lines=self.unseen_lines)


class RealLoad(NamedTuple):
    content: Content
    # Lines of main text.
    added: list[str]
    removed: list[str]
    link_places: dict[str, str]


class TextDifference(NamedTuple):
    # By line of the real load's main text: how many of its words a replay lacks.
    lost_lines: dict[str, float]
    # The words of the replay's main text that the real load lacks.
    other_words: int


def read_real_load(live: LiveHtml, served: Content, identity: Identity) -> RealLoad:
    page = live.parsed()
    content = read_content(page)
    added, removed = added_and_removed(served, content)
    return RealLoad(content, list(added.by_line), list(removed.by_line), read_link_places(page, identity))


def compare_replay(replayed: LiveHtml | None, real: Content) -> TextDifference:
    """`replayed` is None if the page left for another."""
    real_main_lines = _stable(real.main_lines)
    if replayed is None:
        return TextDifference(missing_text(real_main_lines, []).by_line, 0)
    content = read_content(replayed.parsed())
    lost = missing_text(real_main_lines, _stable(content.all_lines))
    other = missing_text(_stable(content.main_lines), _stable(real.all_lines))
    return TextDifference(lost.by_line, other.words)


def _stable(lines: Iterable[str]) -> list[str]:
    return list(filter(None, map(stable_text, lines)))
