"""The pages that took a shortcut of --mode auto just before a run was cut short, and so were never verified."""

from render_crawler._model.enums import CONCLUDED, LoadedBy, Mode, Outcome
from render_crawler._model.loading import Shortcut
from render_crawler._model.records import End, Page, Record, Start
from render_crawler._urls.patterns import url_pattern

# How many pages of one kind may take a shortcut between two checks.
LONGEST_CHECK_INTERVAL = {Shortcut.HTTP: 12, Shortcut.ROUTE: 32}

# By URL pattern and shortcut: the newest pages that took it, oldest first.
_Recent = dict[tuple[str, Shortcut], list[str]]


class ShortcutHistory:
    def __init__(self, mode: Mode) -> None:
        self._enabled = mode is Mode.AUTO
        self._this_run: _Recent = {}
        self._earlier_runs: _Recent = {}

    def apply(self, record: Record) -> None:
        if not self._enabled:
            return
        if isinstance(record, Page):
            self._apply_page(record)
        elif isinstance(record, Start):
            for key, urls in self._this_run.items():
                _add_newest(self._earlier_runs, key, urls)
            self._this_run.clear()
        elif isinstance(record, End) and record.reason in CONCLUDED:
            # A run concludes only after a last check of each kind of page.
            self._this_run.clear()
            self._earlier_runs.clear()

    def unverified_from_earlier_runs(self, pattern: str, shortcut: Shortcut) -> list[str]:
        return list(self._earlier_runs.get((pattern, shortcut), ()))

    def _apply_page(self, page: Page) -> None:
        pattern = url_pattern(page.url)
        for shortcut in LONGEST_CHECK_INTERVAL:
            for recent in (self._this_run, self._earlier_runs):
                urls = recent.get((pattern, shortcut), [])
                if page.url in urls:
                    urls.remove(page.url)
        if taken := _shortcut_taken(page):
            _add_newest(self._this_run, (pattern, taken), [page.url])


def _add_newest(recent: _Recent, key: tuple[str, Shortcut], urls: list[str]) -> None:
    _, shortcut = key
    # Twice the interval, since a check may itself have been under way.
    kept = 2 * LONGEST_CHECK_INTERVAL[shortcut]
    recent[key] = [*recent.get(key, ()), *urls][-kept:]


def _shortcut_taken(page: Page) -> Shortcut | None:
    if page.outcome != Outcome.OK:
        return None
    if page.loaded == LoadedBy.ROUTE:
        return Shortcut.ROUTE
    # A page without scripts needs no tab either, but then its live side is known.
    if page.loaded == LoadedBy.HTTP and page.live is None:
        return Shortcut.HTTP
    return None
