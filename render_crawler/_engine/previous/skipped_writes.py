"""Makes up for what reused pages would have written to cookies and storage, once a page below them must be loaded."""

import asyncio
from typing import NamedTuple

from render_crawler._engine.jobs import Jobs
from render_crawler._engine.tasks import Tasks
from render_crawler._engine.visitor_states import VisitorStates
from render_crawler._frontier.entry import Entry
from render_crawler._model.loading import Job, Loader
from render_crawler._policy.state_digests import digest_of_state

# Of a long chain of "next" links, only the first and the last pages that write are loaded.
_WRITERS_AT_EACH_END = 3


class _Skipped(NamedTuple):
    # False if it only passes on what was skipped further up.
    writes: bool
    # Of the state that it would have passed on.
    state_digest: str


class SkippedWrites:
    def __init__(self, states: VisitorStates, jobs: Jobs, loader: Loader, tasks: Tasks) -> None:
        self._states = states
        self._jobs = jobs
        self._loader = loader
        self._tasks = tasks
        # The pages that pass on less than they would have if all had been loaded.
        self._skipped: dict[Entry, _Skipped] = {}
        self._loads: dict[Entry, asyncio.Future[None]] = {}

    def lacks_state(self, entry: Entry) -> bool:
        """True if a reused page above it would have written something."""
        return entry.parent in self._skipped

    def digest_on_arrival(self, entry: Entry, job: Job) -> str:
        """Of the state that the page would have if nothing had been skipped."""
        above = self._skipped.get(entry.parent) if entry.parent else None
        return above.state_digest if above else digest_of_state(job.state)

    def note_page(self, entry: Entry, job: Job, skipped_digest: str | None = None) -> None:
        """`skipped_digest` is that of the state after the page's scripts, if they write and were not run."""
        if skipped_digest is not None:
            self._skipped[entry] = _Skipped(writes=True, state_digest=skipped_digest)
        elif self.lacks_state(entry):
            self._skipped[entry] = _Skipped(writes=False, state_digest=self.digest_on_arrival(entry, job))
        else:
            self._skipped.pop(entry, None)

    async def load_writers_above(self, entry: Entry) -> None:
        """Loads the reused pages above it that write. Their records stay as they are."""
        chain: dict[Entry, _Skipped] = {}
        page = entry.parent
        while page in self._skipped and page not in chain:
            chain[page] = self._skipped[page]
            page = page.parent
        writers = [page for page, skipped in chain.items() if skipped.writes]
        worth_loading = {*writers[:_WRITERS_AT_EACH_END], *writers[-_WRITERS_AT_EACH_END:]}
        for page in reversed(chain):
            if page in worth_loading and page not in self._loads:
                self._loads[page] = self._tasks.spawn(self._load(page))
            if page in self._loads:
                # Other pages may wait for the same load.
                await asyncio.shield(self._loads[page])
            if self._skipped.pop(page, None):
                self._states.inherit_late(page)

    async def _load(self, page: Entry) -> None:
        job = self._jobs.for_comparing(page.url, {}, is_probe=False)
        result = await self._loader.load(job)
        if result.state_after is not None:
            self._states.pass_on_late(page, job.state, result.state_after)
