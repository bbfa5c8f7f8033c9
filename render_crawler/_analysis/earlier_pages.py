"""What is kept of a baseline's good pages, to tell which of them have been lost."""

from enum import Flag, auto
from typing import NamedTuple


class ScriptTrouble(Flag):
    ERROR = auto()
    FAILED_REQUEST = auto()
    NO_TEXT = auto()


class EarlierPage(NamedTuple):
    url: str
    # The portable URL of the good page before it on its chain of links.
    parent: str | None
    was_noindex: bool
    # False also if the log lacks its robots.txt.
    was_open_to_google: bool
    # False if its scripts were not run.
    was_rendered: bool
    script_troubles: ScriptTrouble
    # The `lasting_part` of each of its script errors.
    errors: tuple[str, ...]
    # That release saw neither meta tags for one agent nor soft 404s under a route.
    was_read_by_first_release: bool
    text_hash: str
    # After scripts. None if they were not run to their end, or if release 0.1.0 read the page.
    main_words: int | None
    # The crawl's values of the options that can keep text from a page.
    text_options: tuple[object, ...]
    needed_scripts: bool
    # The crawl option without which it would not have been found, such as "click".
    needed_option: str | None
    # The crawl's `sitemap_troubles`.
    sitemap_troubles: frozenset[str]


# By portable URL.
EarlierPages = dict[str, EarlierPage]
