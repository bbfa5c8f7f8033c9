"""Sums up, for the closing summary, what the archive and the captured responses lack."""

from collections.abc import Iterator

from render_crawler._analysis.wording import counted
from render_crawler._model.enums import Outcome, SaveKind
from render_crawler._model.options import Options
from render_crawler._model.records import Page

_SHOWN_LENGTH = 150


class ExchangeTotals:
    def __init__(self) -> None:
        self._archive_files: set[str] = set()
        self._unarchived_urls: set[str] = set()
        self._has_responses = False
        # Both by the page's URL: its first request with a gap or a `detail`, in words.
        self._archive_gaps: dict[str, str] = {}
        self._odd_responses: dict[str, str] = {}

    def count(self, page: Page) -> None:
        """A URL's last record stands."""
        self._archive_gaps.pop(page.url, None)
        self._odd_responses.pop(page.url, None)
        self._unarchived_urls.discard(page.url)
        if path := page.files.get(SaveKind.WARC):
            self._archive_files.add(path)
        elif page.outcome == Outcome.OK and self._archive_files:
            # The crawl itself tells of such pages from before the archive began.
            self._unarchived_urls.add(page.url)
        if page.archive_gaps:
            self._archive_gaps[page.url] = _in_words(*min(page.archive_gaps.items()))
        for response in page.responses:
            self._has_responses = True
            if response.detail:
                self._odd_responses.setdefault(page.url, _in_words(response.url, response.detail))

    def lines(self, options: Options) -> Iterator[str]:
        if files := sorted(self._archive_files):
            more = f" and {counted(len(files) - 1, 'more file')}" if files[1:] else ""
            yield f"Archive: {files[0]}{more}."
        if urls := self._unarchived_urls:
            yield f"  It lacks {counted(len(urls), 'page')} crawled without --save warc, such as {min(urls)}"
        if gaps := self._archive_gaps:
            yield f"  It has gaps for {counted(len(gaps), 'page')} (see archive_gaps), such as {gaps[min(gaps)]}"
        if options.capture and not self._has_responses:
            yield "--capture matched no data request on any page."
        if odd := self._odd_responses:
            pages = counted(len(odd), "page")
            yield f"--capture has a missing or changed body on {pages} (see its detail), such as {odd[min(odd)]}"


def _in_words(url: str, reason: str) -> str:
    return f"{url[:_SHOWN_LENGTH]} ({reason[:_SHOWN_LENGTH]})"
