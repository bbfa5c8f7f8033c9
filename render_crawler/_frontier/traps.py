"""Ends the parts of a site that would never end. docs/limits.md gives the rule in words.

A link from a page that shows something new is always followed. A link from one that shows nothing new draws on the
budget of its region, and any new page that it leads to restores that budget.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping

from render_crawler._frontier.entry import NO_TRAIL, Entry, Trail
from render_crawler._frontier.form_chains import endless_forms
from render_crawler._frontier.session_ids import SessionIds
from render_crawler._frontier.trap_regions import Region, Regions
from render_crawler._frontier.url_shapes import is_numbered_item, kind_of, name_in_folder, repeats_itself
from render_crawler._model.enums import Outcome, SkipReason, UrlState
from render_crawler._model.records import Page
from render_crawler._model.refusal import Refusal
from render_crawler._urls.parts import origin_of

# A site may have a page once more for each of its versions and languages. Those are real pages, and cost nothing.
_COPIES_OF_A_PAGE = 30
# A single "next" link is followed this far past a new page, even if a trap beside it has used up the budget.
_FREE_STEPS = 10
# The items of a catalogue may differ in nothing but numbers. Unlike a trap, a catalogue is wide and not deep.
_COST_OF_AN_ITEM = 1 / 25
_DEPTH_OF_A_CATALOGUE = 12

_OUT_OF_BUDGET = Refusal(SkipReason.TRAP, "page after page showed nothing new")
_GROWING_PATH = Refusal(SkipReason.TRAP, "growing path: a part of the address keeps repeating")
_CHANGING_ADDRESS = Refusal(SkipReason.TRAP, "a page that gives itself a new address each time")
_SESSION_DETAIL = "loaded under another session id or timestamp (see --drop-param)"


class Traps:
    """Learns from each record of a crawl, and judges queued URLs by that."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self._entries = entries
        self._regions_by_origin: dict[str, Regions] = defaultdict(Regions)
        self._session_ids = SessionIds()
        # By the hash of `name_in_folder`: how many more copies of new pages are free.
        self._free_copies: Counter[int] = Counter()

    def refusal(self, entry: Entry) -> Refusal | None:
        """For a queued URL, just before it is requested."""
        trail = entry.parent_trail
        if trail.renamings > 0 and entry.url == trail.renamed_to:
            return _CHANGING_ADDRESS
        if self._session_ids.is_loaded_already(entry.url):
            return Refusal(SkipReason.TRAP if trail.repeats else SkipReason.DUPLICATE, _SESSION_DETAIL)
        if not trail.repeats or entry.is_never_a_trap:
            return None
        if repeats_itself(entry.url):
            return _GROWING_PATH
        if detail := endless_forms(entry):
            return Refusal(SkipReason.TRAP, detail)
        if trail.region is None or trail.region.allows(kind_of(entry.url)) or self._may_be_a_copy(entry.url):
            return None
        return _OUT_OF_BUDGET

    def released_by(self, entry: Entry, page: Page) -> list[Entry]:
        """The skipped URLs that get another chance once this page is recorded."""
        region = entry.parent_trail.region
        if region is None or not shows_something_new(page):
            return []
        refused = (self._entries[url] for url in dict.fromkeys(region.last_refused))
        return [other for other in refused if other.skip_reason == SkipReason.TRAP]

    def note_refusal(self, entry: Entry, detail: str) -> None:
        region = entry.parent_trail.region
        if region is not None and detail == _OUT_OF_BUDGET.detail:
            region.refused.append(entry.url)

    def note_page(self, entry: Entry, page: Page) -> Trail:
        """Returns the trail that the page's links continue. Their own records have been applied."""
        if page.gist_hash is not None and page.outcome == Outcome.OK:
            self._session_ids.note_page(page.url, page.gist_hash, nothing_new=page.nothing_new)
        if shows_something_new(page):
            return self._note_new_page(entry, page)
        if page.nothing_new:
            return self._note_repeating_page(entry, page)

        before = entry.parent_trail
        found = self._found_by(entry, page)
        if before.region and not found:
            before.region.spend(kind_of(page.url), _cost(entry, found))
        if page.outcome != Outcome.REDIRECT:
            return NO_TRAIL
        # A redirect that leads on is part of the link to it, and the page at its end pays for both.
        if entry.is_never_a_trap or not before.repeats:
            self._spare_links_of(page)
        return Trail(redirects=before.redirects + 1, repeats=before.repeats, region=before.region)

    def _note_new_page(self, entry: Entry, page: Page) -> Trail:
        if region := entry.parent_trail.region:
            for url in region.last_refused:
                self._entries[url].is_never_a_trap = True
            region.restore()
        self._free_copies[hash(name_in_folder(page.url))] += _COPIES_OF_A_PAGE
        self._spare_links_of(page)
        return _trail_after(page, entry.parent_trail, repeats=0, region=None)

    def _note_repeating_page(self, entry: Entry, page: Page) -> Trail:
        before = entry.parent_trail
        region = before.region
        found = self._found_by(entry, page)
        if region and self._may_be_a_copy(page.url):
            self._free_copies[hash(name_in_folder(page.url))] -= 1
        elif region:
            region.spend(kind_of(page.url), _cost(entry, found))

        repeats = before.repeats + 1
        if found:
            region = self._regions_by_origin[origin_of(page.url)].of(page, region)
            _spare_samples(found, region)
            if repeats <= _FREE_STEPS and _continues_a_series(entry):
                _spare_next_link(found, page.url)
        return _trail_after(page, before, repeats, region)

    def _spare_links_of(self, page: Page) -> None:
        """A page that shows nothing new may have found some of them first. Most crawls meet no such page."""
        if not self._regions_by_origin:
            return
        for link in page.links:
            if target := self._entries.get(link.url):
                target.is_never_a_trap = True

    def _may_be_a_copy(self, url: str) -> bool:
        return self._free_copies[hash(name_in_folder(url))] > 0

    def _found_by(self, entry: Entry, page: Page) -> list[Entry]:
        """The queued URLs whose parent the page is."""
        targets = (self._entries.get(link.url) for link in page.links)
        return [target for target in targets if target and target.parent is entry and target.state is UrlState.QUEUED]


def shows_something_new(page: Page) -> bool:
    """Release 0.1.0 did not record `nothing_new`, so each of its pages does."""
    return page.outcome == Outcome.OK and not page.nothing_new


def _cost(entry: Entry, found: list[Entry]) -> float:
    """What a load that brought nothing new takes from the budget."""
    if entry.is_never_a_trap:
        return 0
    keeps_going = bool(found) and entry.parent_trail.repeats > _DEPTH_OF_A_CATALOGUE
    if not keeps_going and is_numbered_item(entry.url, entry.parent_url or ""):
        return _COST_OF_AN_ITEM
    return 1


def _spare_samples(found: list[Entry], region: Region) -> None:
    for target in found:
        if region.takes_as_sample():
            target.is_never_a_trap = True


def _continues_a_series(entry: Entry) -> bool:
    """True if each step since the last new page was to a URL of that page's kind, and was spared."""
    is_free = entry.is_never_a_trap or not entry.parent_trail.repeats
    return is_free and kind_of(entry.url) == kind_of(entry.parent_url or entry.url)


def _spare_next_link(found: list[Entry], url: str) -> None:
    own_kind = kind_of(url)
    of_own_kind = [target for target in found if kind_of(target.url) == own_kind]
    if len(of_own_kind) == 1:
        of_own_kind[0].is_never_a_trap = True


def _trail_after(page: Page, before: Trail, repeats: int, region: Region | None) -> Trail:
    trail = Trail(
        repeats=repeats,
        region=region,
        renamed_to=page.final_url,
        renamings=before.renamings + 1 if page.url == before.renamed_to else 0,
    )
    # Most pages share this one object.
    return NO_TRAIL if trail == NO_TRAIL else trail
