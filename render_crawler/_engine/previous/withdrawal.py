"""Queues the reused pages of one kind again, once a page of that kind has disagreed with its old record."""

from collections.abc import Mapping

from render_crawler._analysis.wording import counted
from render_crawler._engine.recorder import Recorder
from render_crawler._frontier.entry import Entry
from render_crawler._model.enums import LoadedBy, UrlState
from render_crawler._model.listener import Notify
from render_crawler._urls.patterns import PageKind, url_pattern

_MOST_NOTICES = 3


class Withdrawal:
    def __init__(self, entries: Mapping[str, Entry], recorder: Recorder, notify: Notify) -> None:
        self._entries = entries
        self._recorder = recorder
        self._notify = notify
        self._count = 0

    @property
    def has_happened(self) -> bool:
        return self._count > 0

    def withdraw(self, kind: PageKind, sample_url: str) -> None:
        """Goes by the log, so it includes the pages of earlier runs."""
        records = [entry.as_queued() for entry in self._entries.values() if self._was_reused(entry, kind)]
        self._recorder.record(records)
        self._count += 1
        if self._count <= _MOST_NOTICES:
            again = f", {counted(len(records), 'page')} of them again" if records else ""
            self._notify(
                f"{sample_url} differs from its old record though nothing that it loads has changed, as if it "
                f"depends on the date or on chance. Pages like it are loaded in full{again}."
            )

    def _was_reused(self, entry: Entry, kind: PageKind) -> bool:
        if entry.state is not UrlState.OK or url_pattern(entry.url) != kind.url_pattern:
            return False
        page = self._recorder.recorded_page(entry)
        return page.loaded == LoadedBy.PREVIOUS and page.sources is not None and page.sources.scripts == kind.scripts
