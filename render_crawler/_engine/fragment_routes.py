"""Has a page try the fragments with which others link to it, and queues those that are routes."""

from collections import defaultdict
from collections.abc import Mapping

from msgspec.structs import replace

from render_crawler._engine.recorder import Recorder
from render_crawler._frontier.admission import Admission
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.fragment_links import FragmentLinks
from render_crawler._model.enums import UrlState
from render_crawler._model.loading import Job, Snapshot
from render_crawler._model.records import Page


class FragmentRoutes:
    def __init__(
        self, links: FragmentLinks, entries: Mapping[str, Entry], admission: Admission, recorder: Recorder
    ) -> None:
        self._links = links
        self._entries = entries
        self._admission = admission
        self._recorder = recorder
        # By document, for this run: the fragments that it has been given to try.
        self._given: dict[str, set[str]] = defaultdict(set)

    def with_fragments(self, job: Job) -> Job:
        fragments = self._not_yet_routes(job.url)
        if not fragments:
            return job
        self._given[job.url].update(fragments)
        return replace(job, fragments=fragments)

    def queue_routes(self, url: str, snapshot: Snapshot) -> None:
        """Each is found by the page that named it, and not by its own document."""
        mentions = self._links.mentions(url)
        for fragment in snapshot.routes:
            route = f"{url}#{fragment}"
            if fragment in mentions and route not in self._entries:
                source, via = mentions[fragment]
                depth = source.depth + 1 if source else 0
                self._recorder.record([self._admission.verdict(Entry(route, depth, source, via))])

    def queue_documents_again(self, page: Page) -> None:
        """Those with routes that have been loaded, but are linked with fragments that they have not tried."""
        if not self._links.has_routes(page.url):
            self._given.pop(page.url, None)
        for url in (page.url, *(link.url for link in page.links if link.fragments)):
            if not self._links.has_routes(url) or url not in self._entries:
                continue
            entry = self._entries[url]
            if entry.state is UrlState.OK and not self._given[url].issuperset(self._not_yet_routes(url)):
                self._recorder.record([entry.as_queued()])

    def _not_yet_routes(self, url: str) -> tuple[str, ...]:
        return tuple(fragment for fragment in self._links.mentions(url) if f"{url}#{fragment}" not in self._entries)
