"""What the crawl keeps in memory about one URL. Its links stay on disk."""

from __future__ import annotations

from dataclasses import dataclass

from render_crawler._frontier.trap_regions import Region
from render_crawler._model.enums import UrlState, Via
from render_crawler._model.records import Queued, Skipped
from render_crawler._model.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Trail:
    """What the pages on the way to a URL had in common."""

    # Redirects in a row.
    redirects: int = 0
    # Pages in a row that showed nothing new, and the region whose budget their links draw on.
    repeats: int = 0
    region: Region | None = None
    # The address that the last page gave itself.
    renamed_to: str | None = None
    # Pages in a row that were at the address which the one before gave itself.
    renamings: int = 0


NO_TRAIL = Trail()


@dataclass(slots=True, eq=False)
class Entry:
    """Only the frontier changes it."""

    url: str
    depth: int = 0
    parent: Entry | None = None
    via: str = Via.ANCHOR
    state: UrlState = UrlState.NEW
    # Each of these two is set only in the state that it belongs to.
    skip_reason: str | None = None
    redirect_to: str | None = None
    status: int | None = None
    # Where its `page` record is in the log.
    offset: int = 0
    # What its links continue.
    trail: Trail = NO_TRAIL
    # True if it is followed even from a page that shows nothing new, as when a new page or a sitemap names it too.
    is_never_a_trap: bool = False
    # True if the words of a link to it say that it signs out, which its address may not.
    labelled_sign_out: bool = False
    # True if the link to it says, by its words or its markup, that it changes something.
    labelled_unsafe: bool = False
    # True if the log says that a sitemap lists it.
    is_listed: bool = False
    # True during an attempt to load it. It stays `queued` until the result is recorded.
    in_flight: bool = False
    # Tells its current place in the queue from places that it has since left. Zero if it has none.
    ticket: int = 0

    @property
    def parent_url(self) -> str | None:
        return self.parent.url if self.parent else None

    @property
    def parent_trail(self) -> Trail:
        return self.parent.trail if self.parent else NO_TRAIL

    @property
    def is_undecided(self) -> bool:
        """True if it waits or was skipped, so that the rules may yet judge it otherwise."""
        return self.state in (UrlState.QUEUED, UrlState.SKIPPED)

    @property
    def may_load_next_time(self) -> bool:
        """True if loading it went wrong in a way that may have passed."""
        if self.state is UrlState.HTTP_ERROR and self.status is not None:
            return self.status == 429 or self.status >= 500
        return self.state is UrlState.FAILED

    def as_queued(self, lastmod: str | None = None) -> Queued:
        """The record that puts it in the queue again."""
        return Queued(url=self.url, depth=self.depth, parent=self.parent_url, via=self.via, lastmod=lastmod)

    def as_skipped(self, refusal: Refusal) -> Skipped:
        """The record that takes it out of the queue."""
        return Skipped(
            url=self.url,
            depth=self.depth,
            parent=self.parent_url,
            via=self.via,
            reason=refusal.reason,
            detail=refusal.detail,
        )
