"""What each page passes on to the pages that it links to: its own changes, and those of its chain of parents."""

from collections.abc import Collection

from render_crawler._engine.state_changes import Area, Changes, merged, size_of
from render_crawler._frontier.entry import Entry

# Servers commonly refuse a Cookie header of over 8 KB. This leaves room for what the next page adds.
COOKIE_BYTES = 5000
# Chromium keeps this many for a domain.
_MOST_COOKIES = 180
# Larger changes are forgotten once the pages that need them are loaded.
_LARGE_CHANGES = 16_000


class PageChains:
    def __init__(self) -> None:
        # Most pages change nothing, and share their parent's mapping.
        self._passed_on: dict[Entry, Changes] = {}
        # For each page with large changes: its children that have yet to be loaded.
        self._waiting_children: dict[Entry, set[Entry]] = {}

    def passed_on_by(self, page: Entry | None) -> Changes:
        return self._passed_on.get(page, {}) if page else {}

    def add(self, page: Entry, own: Changes, children: Collection[Entry]) -> None:
        """`children` are the URLs whose parent the page is. Without any, its own changes are of no further use."""
        changes = self.passed_on_by(page.parent)
        if own and children:
            changes = _without_piled_up_cookies(merged(changes, own), own)
            if size_of(own.items()) > _LARGE_CHANGES:
                self._waiting_children[page] = {child for child in children if child.is_undecided}
        if changes:
            self._passed_on[page] = changes
        else:
            self._passed_on.pop(page, None)
        if page.parent in self._waiting_children:
            self._note_loaded(page.parent, page)

    def add_late(self, page: Entry, own: Changes) -> None:
        """For a page that has been added already. It also takes what its parent has gained since."""
        changes = merged(merged(self.passed_on_by(page.parent), self.passed_on_by(page)), own)
        if changes:
            self._passed_on[page] = _without_piled_up_cookies(changes, own)

    def _note_loaded(self, parent: Entry, child: Entry) -> None:
        waiting = self._waiting_children[parent]
        waiting.discard(child)
        if not waiting:
            del self._waiting_children[parent]
            changes = self.passed_on_by(parent).items()
            self._passed_on[parent] = {
                key: change for key, change in changes if size_of([(key, change)]) < COOKIE_BYTES
            }


def _without_piled_up_cookies(changes: Changes, newest: Changes) -> Changes:
    """A site that sets a cookie for each page seen would turn away the far end of a long chain of "next" links.

    So the oldest cookies are dropped, except for those that the chain began with, such as its session.
    """
    cookies = {key: change for key, change in changes.items() if key.area is Area.COOKIES}
    excess_bytes = size_of(cookies.items()) - COOKIE_BYTES
    excess_count = len(cookies) - _MOST_COOKIES
    if excess_bytes <= 0 and excess_count <= 0:
        return changes
    first_job_number = next(iter(cookies.values())).job_number
    kept = dict(changes)
    for key, change in sorted(cookies.items(), key=lambda pair: pair[1].job_number):
        if excess_bytes <= 0 and excess_count <= 0:
            break
        if key not in newest and change.job_number != first_job_number:
            del kept[key]
            excess_bytes -= size_of([(key, change)])
            excess_count -= 1
    return kept
