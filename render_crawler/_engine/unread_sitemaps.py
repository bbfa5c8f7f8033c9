"""Keeps a crawl from ending as if all were well when a sitemap could not be read for trouble that may pass."""

from render_crawler._engine.page_records import failure_record
from render_crawler._engine.recorder import Recorder
from render_crawler._frontier.admission import Admission
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.frontier import Frontier
from render_crawler._http.sitemap_reader import SitemapReader, Unread
from render_crawler._model.enums import LoadError, UrlState, Via
from render_crawler._model.loading import Failure, Fault
from render_crawler._model.records import Skipped
from render_crawler._urls.identity import Identity


class UnreadSitemaps:
    def __init__(
        self, identity: Identity, reader: SitemapReader, frontier: Frontier, admission: Admission, recorder: Recorder
    ) -> None:
        self._identity = identity
        self._reader = reader
        self._frontier = frontier
        self._admission = admission
        self._recorder = recorder
        self._tried_as_pages: set[str] = set()
        # The first on a start site that this run has given up. While there is one, the crawl is not finished.
        self.left_for_next_run: Unread | None = None

    def troubles_by_url(self) -> dict[str, str]:
        return dict(sorted(self._reader.troubles.items()))

    def report(self, unread: Unread) -> None:
        """For one that --sitemaps has found."""
        self._reader.tell_of_trouble(unread)
        if unread.host_is_given_up and self._frontier.scope.is_start_origin(unread.url):
            self.left_for_next_run = self.left_for_next_run or unread

    def try_as_page(self, unread: Unread) -> None:
        """For a start URL or a part of one. A page is tried through an outage, and the log shows if it never came.

        Once it answers, it is seen to be a sitemap and is read again.
        """
        url = self._identity.of(unread.url)
        entry = self._frontier.entries.get(url) or Entry(url, via=Via.SITEMAP)
        if entry.state is UrlState.QUEUED:
            return
        if url not in self._tried_as_pages:
            self._tried_as_pages.add(url)
            verdict = self._admission.verdict(entry)
            self._recorder.record([verdict])
            if not isinstance(verdict, Skipped):
                return
        elif entry.state is UrlState.NOT_HTML:
            # Its first bytes came, and the rest did not.
            failure = Failure(LoadError.CONNECTION, f"the sitemap cannot be read: {unread.trouble}", Fault.SERVER)
            self._recorder.record([failure_record(entry, failure, seconds=0)])
        self._reader.tell_of_trouble(unread)
