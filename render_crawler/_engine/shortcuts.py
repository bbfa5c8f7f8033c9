"""The shortcuts of --mode auto in a run: planning and checking them, and withdrawing pages that took a bad one."""

from collections.abc import Mapping

from render_crawler._engine.extra_loads import ExtraLoads
from render_crawler._engine.recorder import Recorder
from render_crawler._engine.tasks import Tasks
from render_crawler._frontier.entry import Entry
from render_crawler._frontier.shortcut_trust import ShortcutTrust
from render_crawler._model.enums import UrlState
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Shortcut, Snapshot


class Shortcuts:
    def __init__(
        self,
        trust: ShortcutTrust,
        entries: Mapping[str, Entry],
        extra_loads: ExtraLoads,
        recorder: Recorder,
        tasks: Tasks,
        notify: Notify,
    ) -> None:
        self._trust = trust
        self._entries = entries
        self._extra_loads = extra_loads
        self._recorder = recorder
        self._tasks = tasks
        self._notify = notify
        self._checked_at_the_end: set[str] = set()
        # Their shortcut was dropped after their load had been accepted, but before it was recorded.
        self._withdrawn_in_flight: set[str] = set()

    def allowed_for(self, url: str) -> dict[str, Shortcut]:
        return self._trust.plan(url)

    def accept(self, url: str, snapshot: Snapshot) -> bool:
        """Learns from a load. False if it took a shortcut that has been dropped meanwhile."""
        self._withdrawn_in_flight.discard(url)
        self._withdraw(self._trust.learn(url, snapshot))
        return self.is_still_accepted(url)

    def is_still_accepted(self, url: str) -> bool:
        """To be asked again just before the page is recorded, if other visits could run since `accept`."""
        return url not in self._withdrawn_in_flight

    def start_last_checks(self) -> None:
        """For when the queue is empty: the last pages that took each shortcut have had no check after them."""
        for url in self._trust.newest_unverified():
            if url not in self._checked_at_the_end:
                self._checked_at_the_end.add(url)
                self._tasks.spawn(self._check(url))

    async def _check(self, url: str) -> None:
        """Loads the page in full, and records nothing if that agrees with its shortcut."""
        snapshot = await self._extra_loads.load(url, shortcuts=self._trust.plan(url, must_check=True))
        if snapshot is not None:
            self._withdraw(self._trust.learn(url, snapshot))

    def _withdraw(self, urls: list[str]) -> None:
        entries = [self._entries[url] for url in dict.fromkeys(urls)]
        self._withdrawn_in_flight.update(entry.url for entry in entries if entry.in_flight)
        # Loaded again, a page may take the next shortcut, which needs a last check too.
        self._checked_at_the_end.difference_update(urls)
        records = [entry.as_queued() for entry in entries if entry.state is UrlState.OK]
        if records:
            self._notify(f"A shortcut disagreed with a full load; loading {len(records)} pages again.")
            self._recorder.record(records)
