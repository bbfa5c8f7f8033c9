"""How many pages link to each page, and how much weight those links carry (PageRank)."""

import math
from array import array
from collections.abc import Iterator
from typing import NamedTuple

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.answers import last_answer
from render_crawler._analysis.derived.search_signals import has_rule
from render_crawler._analysis.edges import NO_CLICK, NOFOLLOW, TARGET_SHIFT, is_form

_DAMPING = 0.85
_MOST_ROUNDS = 60
# Of the ranks' sum, which is 1.
_SETTLED_CHANGE = 1e-5
_TOP_SCORE = 100


class LinkFigures(NamedTuple):
    inlinks: int
    link_score: int


def link_figures(index: CrawlIndex) -> dict[int, LinkFigures]:
    """For each `ok` page. A link to a redirect counts for the page that it ends at."""
    if not index.ok_pages:
        return {}
    positions = {node: position for position, node in enumerate(index.ok_pages)}
    destinations = positions | dict(_redirect_destinations(positions, index))
    inlinks = [0] * len(positions)
    followed_from = [array("I") for _ in positions]
    followed_counts = []
    for node, position in positions.items():
        linked, followed = _targets_of(node, destinations, index)
        followed.discard(position)
        for target in linked - {position}:
            inlinks[target] += 1
        for target in followed:
            followed_from[target].append(position)
        followed_counts.append(len(followed))
    scores = _as_scores(_page_ranks(followed_from, followed_counts))
    return {node: LinkFigures(inlinks[position], scores[position]) for node, position in positions.items()}


def _redirect_destinations(positions: dict[int, int], index: CrawlIndex) -> Iterator[tuple[int, int]]:
    for node, page in index.pages.items():
        if page.redirect_to and (answer := last_answer(page.url, index)):
            destination = index.graph.nodes.get(answer.url)
            if destination in positions:
                yield node, positions[destination]


def _targets_of(node: int, destinations: dict[int, int], index: CrawlIndex) -> tuple[set[int], set[int]]:
    """The positions of the pages that a page links to, and of those among them that Google would follow."""
    linked = set()
    followed = set()
    for edge in index.graph.edges(node):
        target = destinations.get(edge >> TARGET_SHIFT)
        if target is not None and not edge & NO_CLICK and not is_form(edge):
            linked.add(target)
            if not edge & NOFOLLOW:
                followed.add(target)
    return linked, set() if has_rule(index.pages[node], "nofollow") else followed


def _page_ranks(followed_from: "list[array[int]]", followed_counts: list[int]) -> list[float]:
    page_count = len(followed_from)
    ranks = [1 / page_count] * page_count
    for _ in range(_MOST_ROUNDS):
        shares = [rank / count if count else 0.0 for rank, count in zip(ranks, followed_counts, strict=True)]
        passed_on = [_DAMPING * sum(map(shares.__getitem__, sources)) for sources in followed_from]
        # What is damped, or reaches a page without links, goes to all pages alike.
        for_each = (1 - sum(passed_on)) / page_count
        earlier, ranks = ranks, [for_each + rank for rank in passed_on]
        if sum(abs(old - new) for old, new in zip(earlier, ranks, strict=True)) < _SETTLED_CHANGE:
            break
    return ranks


def _as_scores(ranks: list[float]) -> list[int]:
    """On a logarithmic scale, from the rank of a page that nothing links to up to the highest."""
    floor = (1 - _DAMPING) / len(ranks)
    span = math.log(max(ranks) / floor)
    return [max(0, round(_TOP_SCORE * math.log(rank / floor) / span)) for rank in ranks]
