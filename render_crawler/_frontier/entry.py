"""What the crawl keeps in memory about one URL. Its links stay on disk."""

from __future__ import annotations

from dataclasses import dataclass

from render_crawler._frontier.traps import Trail
from render_crawler._model.records import Queued

NO_TRAIL = Trail()
SIGN_OUT = "a sign-out link, which would end the session"


@dataclass(slots=True, eq=False)
class Entry:
    url: str
    depth: int = 0
    parent: Entry | None = None
    via: str = "anchor"
    # `new`, `queued`, `skipped`, or the outcome of its page.
    state: str = "new"
    # The skip reason, or the redirect's target.
    note: str | None = None
    status: int | None = None
    # Where its page record is in the log.
    offset: int = 0
    trail: Trail = NO_TRAIL
    # Tells its current place in the queue from places that it has since left.
    ticket: int = 0
    in_flight: bool = False
    # True if a link's words showed that it signs out, which its address may not.
    signs_out: bool = False

    @property
    def parent_url(self) -> str | None:
        return self.parent.url if self.parent else None

    def queued(self, lastmod: str | None = None) -> Queued:
        """The record that puts it in the queue again."""
        return Queued(url=self.url, depth=self.depth, parent=self.parent_url, via=self.via, lastmod=lastmod)

    @property
    def failed(self) -> bool:
        """True if loading it again might go better."""
        status = self.status or 0
        return self.state == "failed" or (self.state == "http_error" and (status == 429 or status >= 500))
