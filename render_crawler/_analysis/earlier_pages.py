"""What is kept of a baseline's good pages, to tell which of them have been lost."""

from typing import NamedTuple


class EarlierPage(NamedTuple):
    url: str
    was_noindex: bool
    needed_scripts: bool
    # The crawl option without which it would not have been found, such as "click".
    needed_option: str | None


# By portable URL.
EarlierPages = dict[str, EarlierPage]
