"""Records a page with all that follows from it, in an order that survives a cut anywhere."""

import logging

from msgspec.structs import replace

from render_crawler._engine.recorder import Recorder
from render_crawler._engine.written_sources import WrittenSources
from render_crawler._frontier.admission import Admission
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.frontier import Frontier
from render_crawler._frontier.link_records import LinkRecords
from render_crawler._frontier.novelty import Novelty
from render_crawler._model.enums import Outcome, SkipReason
from render_crawler._model.gist import Gist
from render_crawler._model.records import Page, Skipped, StartMoved, moved_to

logger = logging.getLogger(__name__)


class PageWriter:
    """The page's own record comes last. Until it is there the URL counts as queued, so a resume loses nothing."""

    def __init__(
        self,
        recorder: Recorder,
        frontier: Frontier,
        admission: Admission,
        links: LinkRecords,
        novelty: Novelty,
    ) -> None:
        self._recorder = recorder
        self._frontier = frontier
        self._admission = admission
        self._links = links
        self._novelty = novelty
        self._written_sources = WrittenSources()

    def write_failure(self, record: Page | Skipped) -> None:
        self._recorder.record([record])

    def write_page(self, entry: Entry, page: Page, gist: Gist | None, reloads: list[Entry]) -> None:
        """`reloads` are loaded URLs that this answer puts into the queue again."""
        if gist and page.outcome == Outcome.OK and not self._is_new(entry, page, gist):
            page = replace(page, nothing_new=True)
        target = moved_to(page)
        if target and self._frontier.scope.would_follow(page.url, target):
            self.move_start(page.url, target)
        self._recorder.record(self._links.of(entry, page))
        self._recorder.record([other.as_queued() for other in self._frontier.traps.released_by(entry, page)])
        for other in reloads:
            logger.debug("%s: queued again, because a cookie may change its redirect", other.url)
        # After the links, which may have brought one of these nearer to the start.
        self._recorder.record([*(other.as_queued() for other in reloads), self._written_sources.shortened(page)])

    def move_start(self, start: str, target: str) -> None:
        """Takes the scope along, and judges again what the old scope refused."""
        entries = self._frontier.entries
        size_before = self._frontier.scope.size
        self._recorder.record([StartMoved(start_url=start, moved_to=target)])

        # A list may have thousands of start URLs that redirect, but few of them widen the scope.
        if self._frontier.scope.size > size_before:
            affected = list(entries.values())
        else:
            affected = [entries[target]] if target in entries else []
        refused = [entry for entry in affected if entry.skip_reason in (SkipReason.SCOPE, SkipReason.EXCLUDED)]
        self._recorder.record(list(self._admission.changed_verdicts(refused)))

    def _is_new(self, entry: Entry, page: Page, gist: Gist) -> bool:
        """A page that is loaded again is no repetition of itself."""
        was_new = entry in self._frontier.reloads and not entry.trail.repeats
        return self._novelty.learn(page, gist) or was_new
