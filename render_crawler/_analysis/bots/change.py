"""A change to a site, whose effect on a bot can be worked out without another crawl."""

from typing import NamedTuple

from render_crawler._analysis.bots.verdicts import Rule


class Change(NamedTuple):
    dropped_rule: Rule | None = None
    # The nodes whose served HTML has what their scripts make of it.
    prerendered: frozenset[int] = frozenset()
    # A node whose links are all plain, served ones.
    page_with_plain_links: int | None = None
    uses_paths_for_routes: bool = False
    drops_noindex: bool = False
    answers_with_200: bool = False


NO_CHANGE = Change()
