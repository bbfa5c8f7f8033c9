"""What the closing summary needs to know about a log, gathered in one pass."""

from collections import deque
from collections.abc import Iterable, Iterator

from render_crawler._model.limits import REDIRECT_HOPS
from render_crawler._model.records import End, Page, Record, Skipped
from render_crawler._policy.sign_in import is_sign_in_page

_RECENT_PAGES = 20
_FEW_LINKS, _MANY_CLICKABLES = 5, 5


class Tally:
    def __init__(self) -> None:
        self.reason = ""
        self.first_page: Page | None = None
        # By rule: the first URL that it stopped.
        self.traps: dict[str, str] = {}
        self.unsettled: set[str] = set()
        self.routed: set[str] = set()
        self.unrendered: set[str] = set()
        self.not_found = 0
        self._redirects: dict[str, str] = {}
        self._recently_sent_to_sign_in: deque[bool] = deque(maxlen=_RECENT_PAGES)
        self._pages = self._clickable_pages = 0

    def through(self, records: Iterable[Record]) -> Iterator[Record]:
        """Passes the records on, so that another reader can share the pass."""
        for record in records:
            self.see(record)
            yield record

    def see(self, record: Record) -> None:
        if isinstance(record, Page):
            self._see_page(record)
        elif isinstance(record, Skipped) and record.reason == "trap":
            self.traps.setdefault(record.detail, record.url)
        elif isinstance(record, End):
            self.reason = record.reason

    @property
    def mostly_clickable(self) -> bool:
        return self._clickable_pages * 2 >= self._pages > 0

    @property
    def mostly_sent_to_sign_in(self) -> bool:
        return sum(self._recently_sent_to_sign_in) * 2 >= len(self._recently_sent_to_sign_in) > 0

    def redirect_loops(self) -> list[str]:
        return [url for url in self._redirects if self._comes_back(url)]

    def _comes_back(self, url: str) -> bool:
        hop = url
        for _ in range(REDIRECT_HOPS):
            if (hop := self._redirects.get(hop, "")) in (url, ""):
                break
        return hop == url

    def _see_page(self, page: Page) -> None:
        ok = page.outcome == "ok"
        for urls, belongs in (
            (self.unsettled, not page.settled),
            (self.routed, page.loaded == "route"),
            (self.unrendered, page.live is None),
        ):
            (urls.add if ok and belongs else urls.discard)(page.url)
        self._redirects.pop(page.url, None)
        if page.redirect_to:
            self._redirects[page.url] = page.redirect_to
        self.not_found += page.status == 404 and not ok
        # The sign-in pages themselves, one per address to return to, would water the share down.
        if not is_sign_in_page(page.url):
            self._recently_sent_to_sign_in.append(is_sign_in_page(page.redirect_to or page.final_url or ""))
        if ok:
            self.first_page = self.first_page or page
            self._pages += 1
            self._clickable_pages += len(page.links) < _FEW_LINKS and page.clickables >= _MANY_CLICKABLES
