"""Which cookies and storage each page gets: those of a visitor who came by its chain of parents.

A supplied sign-in, its renewals and a cookie that a gate demands are shared by all pages. All of it lasts for one run.
"""

import itertools
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from render_crawler._engine.page_chains import PageChains
from render_crawler._engine.state_changes import Area, Change, Changes, ItemKey, changes_between, merged, state_of
from render_crawler._frontier.entry import Entry
from render_crawler._http.cookies import CookieJar
from render_crawler._model.cookie import Cookie
from render_crawler._model.records import Page
from render_crawler._model.settings import Settings, StorageState
from render_crawler._model.visitor_state import VisitorState
from render_crawler._policy.renewals import has_sign_in, renews_sign_in
from render_crawler._policy.secret_values import supplied_names
from render_crawler._urls.parts import origin_of

# Some sites name a cookie anew for each visit to their sign-in. Only so many new names are shared.
_MOST_SHARED_NAMES = 8


class Arrival(NamedTuple):
    """The state with which one attempt at a URL began."""

    entry: Entry
    state: VisitorState
    job_number: int


class VisitorStates:
    def __init__(self, settings: Settings, entries: Mapping[str, Entry], shared_jar: CookieJar) -> None:
        """`shared_jar` serves the requests that are for no page, and is given each cookie that is shared."""
        self._entries = entries
        self._shared_jar = shared_jar
        # A bot has only what was supplied.
        self.keeps_writes = settings.options.bot is None
        self._signed_in = has_sign_in(settings)
        self._shared = _supplied(settings.state)
        self._supplied_names = supplied_names(settings)
        self._most_shared_items = len(self._shared) + _MOST_SHARED_NAMES
        self._chains = PageChains()
        # What a URL's attempts have changed since it was last recorded.
        self._unrecorded: dict[Entry, Changes] = {}
        # What each redirect changed, in case it turns out to be a gate.
        self._of_redirects: dict[Entry, Changes] = {}
        self._job_numbers = itertools.count(1)

    def arrive(self, entry: Entry) -> Arrival:
        """A further attempt also has what the earlier ones changed, as a visitor has who reloads."""
        changes = merged(self._chains.passed_on_by(entry.parent), self._unrecorded.get(entry, {}))
        state = state_of(merged(self._shared, changes), origin_of(entry.url))
        return Arrival(entry, state, next(self._job_numbers))

    def coming_from(self, parent: Entry | None, url: str) -> VisitorState:
        """For a load whose changes are not kept."""
        return state_of(merged(self._shared, self._chains.passed_on_by(parent)), origin_of(url))

    def leave(self, arrival: Arrival, state_after: VisitorState | None) -> None:
        """Takes what the attempt has changed."""
        if state_after is None:
            return
        entry = arrival.entry
        changes = changes_between(arrival.state, state_after, origin_of(entry.url), arrival.job_number)
        if self.keeps_writes:
            self._unrecorded[entry] = merged(self._unrecorded.get(entry, {}), changes)
        if self._signed_in:
            self._share(self._renewals_in(changes))

    def share_cookies_of(self, gates: Iterable[Entry]) -> None:
        for gate in gates:
            changes = merged(self._of_redirects.get(gate, {}), self._unrecorded.get(gate, {}))
            self._share({key: change for key, change in changes.items() if key.area is Area.COOKIES})

    def pass_on(self, entry: Entry, page: Page | None) -> None:
        """For when the URL's result is in the log. `page` is None if it failed."""
        own = self._unrecorded.pop(entry, {})
        children = []
        if own and page:
            targets = (self._entries.get(link.url) for link in page.links)
            children = [target for target in targets if target and target.parent is entry]
            if page.redirect_to:
                self._of_redirects[entry] = own
        self._chains.add(entry, own, children)

    def pass_on_late(self, entry: Entry, before: VisitorState, after: VisitorState) -> None:
        """For a page that --previous reused, and that has now been loaded for what it writes."""
        self._chains.add_late(entry, changes_between(before, after, origin_of(entry.url), next(self._job_numbers)))

    def inherit_late(self, entry: Entry) -> None:
        """For when its parent has passed something on late."""
        self._chains.add_late(entry, {})

    def _renewals_in(self, changes: Changes) -> Changes:
        renewals: dict[ItemKey, Change] = {}
        for key, change in changes.items():
            was_supplied = key.name in self._supplied_names
            has_room = (
                was_supplied or key in self._shared or len(self._shared) + len(renewals) < self._most_shared_items
            )
            # A page that removes the sign-in must not sign all others out.
            if not change.value or not has_room:
                continue
            http_only = isinstance(change.item, Cookie) and change.item.http_only
            if renews_sign_in(key.name, change.value, was_supplied=was_supplied, http_only=http_only):
                renewals[key] = change
        return renewals

    def _share(self, changes: Changes) -> None:
        self._shared = merged(self._shared, changes)
        for key in changes:
            item = self._shared[key].item
            if isinstance(item, Cookie):
                self._shared_jar.put(item)


def _supplied(saved: StorageState) -> Changes:
    nothing = VisitorState()
    changes = changes_between(nothing, VisitorState(saved.cookies), origin="", job_number=0)
    for origin, storage in saved.storage_by_origin.items():
        changes = merged(changes, changes_between(nothing, VisitorState(storage=storage), origin, job_number=0))
    return changes
