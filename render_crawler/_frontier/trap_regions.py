"""The budget for following links from pages that show nothing new."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from render_crawler._frontier.url_shapes import adds_a_name, path_pattern, shape_of
from render_crawler._model.records import Page

# How many pages in a row may bring nothing new: of one kind, and of all kinds together.
PAGES_OF_A_KIND = 200
PAGES_IN_ALL = 400
# A kind of URL that has hardly been tried may lead out of the region, and gets a quarter more.
_FEW_TRIES = 3
_ROOM_FOR_UNTRIED_KINDS = 1.25
# A site may have the same trap beside each of a thousand pages. Beyond this many, regions share their budgets.
_REGIONS_WITH_FULL_BUDGET = 6
# Every region gets this many pages, and begins to count among those that share when it has used them.
_SMALLEST_BUDGET = 10
# Beyond the budget, the gap between two sampled links is this share of the links before them.
_SAMPLE_GAP = 0.1
# A new page brings back so many of the URLs that were skipped last. They are the likeliest to be its like.
_BROUGHT_BACK = 100


@dataclass(eq=False)
class Region:
    """A part of a site whose pages show nothing new. It counts what was spent since it last led to a new page."""

    # Those regions of its origin that have used the smallest budget. They all hold the same set.
    _costly_regions: set[Region]
    _spent_by_kind: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    _spent: float = 0
    _links: int = 0
    _next_sample: int = PAGES_OF_A_KIND
    # The regions that it has led into. Its loads count against those too, so that one trap has one budget.
    neighbours: set[Region] = field(default_factory=set)
    # The URLs that were skipped for lack of budget, in that order.
    refused: list[str] = field(default_factory=list)

    @property
    def last_refused(self) -> list[str]:
        return self.refused[-_BROUGHT_BACK:]

    def allows(self, kind: str) -> bool:
        tries = self._spent_by_kind.get(kind, 0)
        share = min(1, _REGIONS_WITH_FULL_BUDGET / max(1, len(self._costly_regions)))
        budget = max(_SMALLEST_BUDGET, share * PAGES_IN_ALL)
        if tries < _FEW_TRIES:
            budget *= _ROOM_FOR_UNTRIED_KINDS
        return tries < PAGES_OF_A_KIND and self._spent < budget

    def spend(self, kind: str, cost: float) -> None:
        """An ordinary load costs 1."""
        self._spent_by_kind[kind] += cost
        for region in self.neighbours | {self}:
            region._spent += cost
            if region._spent >= _SMALLEST_BUDGET:
                self._costly_regions.add(region)

    def restore(self) -> None:
        self._spent_by_kind.clear()
        self._spent = 0
        self._links = 0
        self._next_sample = PAGES_OF_A_KIND
        del self.refused[-_BROUGHT_BACK:]
        self._costly_regions.discard(self)

    def takes_as_sample(self) -> bool:
        """Counts one more link. The gaps grow faster than samples can add links, so sampling ends too."""
        self._links += 1
        if self._links < self._next_sample or len(self._costly_regions) > _REGIONS_WITH_FULL_BUDGET:
            return False
        self._next_sample = self._links + int(self._links * _SAMPLE_GAP)
        return True


class Regions:
    """Those of one origin."""

    def __init__(self) -> None:
        self._by_key: dict[str, Region] = {}
        self._costly_regions: set[Region] = set()

    def of(self, page: Page, inherited: Region | None) -> Region:
        """For a page that shows nothing new, and has found links. `inherited` is its parent's, unless that was new."""
        keys = _keys_of(page)
        known = next((self._by_key[key] for key in keys if key in self._by_key), None)
        if inherited is None:
            region = known or Region(self._costly_regions)
            for key in keys:
                self._by_key.setdefault(key, region)
            return region
        if known is not None:
            inherited.neighbours.add(known)
        return inherited


def _keys_of(page: Page) -> list[str]:
    """A trap has many entrances, which share one of these."""
    # The same content, as "No results" under each tag; the same path, as the filters of a shop.
    keys = [f"content {page.gist_hash}", f"path {path_pattern(page.url)}"]
    if page.parent and adds_a_name(page.url, page.parent):
        keys.append(f"growing {shape_of(page.url).segments[0]}")
    return keys
