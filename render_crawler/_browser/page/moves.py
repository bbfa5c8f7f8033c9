"""Chooses how --mode auto takes a tab from one page to the next without a navigation."""

from collections import Counter
from enum import Enum

from render_crawler._browser.page.rendered import Rendered
from render_crawler._browser.page.rewriting import window_settings
from render_crawler._browser.page.tab import AppId, RunningApp, Tab
from render_crawler._browser.state.routine_writes import RoutineWrites
from render_crawler._http.document import Document
from render_crawler._model.loading import Job
from render_crawler._urls.parts import origin_of
from render_crawler._urls.patterns import PageKind, url_pattern

# A kind with fewer pages would not earn back its first samples of rewriting, each of which is read twice.
_FULL_LOADS_BEFORE_REWRITING = 20
_KINDS_COUNTED = 10_000


class Move(Enum):
    """The values are for the log."""

    ROUTER = "in-app navigation"
    REWRITE = "rewrite of the document"


def app_id_of(job: Job, document: Document) -> AppId:
    return AppId(origin_of(job.url), document.snapshot.fingerprint)


class Moves:
    def __init__(self) -> None:
        self._routine_writes = RoutineWrites()
        self._full_loads: Counter[PageKind] = Counter()
        self._apps_without_router: set[AppId] = set()

    async def choose(self, tab: Tab, app: RunningApp, job: Job, document: Document) -> Move | None:
        """None if the page needs a full load. `app` runs in the tab."""
        if app.id != app_id_of(job, document):
            return None
        if app.url == job.url:
            return Move.ROUTER
        if not self._routine_writes.explain(tab.state.current, job.state):
            return None
        if app.id not in self._apps_without_router:
            return Move.ROUTER
        if not self.may_rewrite(job, document) or window_settings(document) != app.window_settings:
            return None
        return None if await tab.has_lexical_globals() else Move.REWRITE

    def may_rewrite(self, job: Job, document: Document) -> bool:
        if app_id_of(job, document) not in self._apps_without_router or job.state.storage.databases:
            return False
        is_common_kind = self._full_loads[_kind_of(job, document)] >= _FULL_LOADS_BEFORE_REWRITING
        return is_common_kind and window_settings(document) is not None

    def note_missing_router(self, app: RunningApp) -> None:
        self._apps_without_router.add(app.id)

    def note_moved_page(self, job: Job, rendered: Rendered) -> None:
        self._routine_writes.note(job.state, rendered.state)

    def note_full_load(self, job: Job, document: Document, rendered: Rendered) -> None:
        self._routine_writes.note(job.state, rendered.state)
        kind = _kind_of(job, document)
        if kind in self._full_loads or len(self._full_loads) < _KINDS_COUNTED:
            self._full_loads[kind] += 1


def _kind_of(job: Job, document: Document) -> PageKind:
    return PageKind(url_pattern(job.url), document.snapshot.fingerprint)
