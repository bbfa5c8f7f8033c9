"""Trust in the shortcuts of --mode auto. Each run earns it anew, for each kind of page.

A kind of page is a URL pattern together with the fingerprint of the page's scripts.
"""

import itertools
from dataclasses import dataclass, field
from typing import NamedTuple

from render_crawler._frontier.shortcut_history import LONGEST_CHECK_INTERVAL, ShortcutHistory
from render_crawler._model.enums import LoadedBy, Mode
from render_crawler._model.loading import ANY_OTHER_FINGERPRINT, Shortcut, Snapshot
from render_crawler._model.options import Options
from render_crawler._urls.patterns import url_pattern

# Agreeing samples that earn trust. A page's need for a tab shows in every full load, so those samples are free.
SAMPLES_NEEDED = {Shortcut.HTTP: 5, Shortcut.ROUTE: 3}
FIRST_CHECK_INTERVAL = 8
# Where every page has scripts of its own, nothing can be learned, and remembering them all would only cost memory.
FINGERPRINTS_PER_PATTERN = 8
_SHORTCUT_OF = {LoadedBy.HTTP: Shortcut.HTTP, LoadedBy.ROUTE: Shortcut.ROUTE}


class _Load(NamedTuple):
    # Loads are numbered as they begin.
    number: int
    url: str


@dataclass
class _Trust:
    # The shortcuts that have not yet disagreed with a full load, best first.
    candidates: list[Shortcut]
    agreeing_samples: int = 0
    check_interval: int = FIRST_CHECK_INTERVAL
    pages_since_check: int = 0
    # The pages that took the shortcut since the last good check.
    unverified: list[_Load] = field(default_factory=list)

    @property
    def candidate(self) -> Shortcut | None:
        return self.candidates[0] if self.candidates else None

    @property
    def trusted(self) -> Shortcut | None:
        if self.candidate and self.agreeing_samples >= SAMPLES_NEEDED[self.candidate]:
            return self.candidate
        return None

    def plan_next_page(self, *, must_check: bool) -> Shortcut | None:
        """None is a full load, which checks the `http` shortcut at no extra cost."""
        self.pages_since_check += 1
        if self.trusted and not must_check and self.pages_since_check <= self.check_interval:
            return self.trusted
        self.pages_since_check = 0
        return Shortcut.CHECK if self.candidate is Shortcut.ROUTE else None

    def note_agreement(self, check: _Load) -> None:
        if self.trusted:
            self.check_interval = min(2 * self.check_interval, LONGEST_CHECK_INTERVAL[self.trusted])
        self.agreeing_samples += 1
        self.unverified = [load for load in self.unverified if load.number > check.number]

    def drop_candidate(self) -> list[str]:
        """Returns the pages that took it since the last good check."""
        doubtful = [load.url for load in self.unverified]
        del self.candidates[0]
        self.agreeing_samples = 0
        self.check_interval = FIRST_CHECK_INTERVAL
        self.unverified = []
        return doubtful


class ShortcutTrust:
    def __init__(self, options: Options, history: ShortcutHistory) -> None:
        self._allowed = allowed_shortcuts(options)
        self._history = history
        # By URL pattern, then by fingerprint.
        self._kinds: dict[str, dict[str, _Trust]] = {}
        self._load_numbers = itertools.count(1)
        self._loads_under_way: dict[str, int] = {}

    def plan(self, url: str, *, must_check: bool = False) -> dict[str, Shortcut]:
        """How the loader should load the URL, by the fingerprint that it turns out to have."""
        if not self._allowed:
            return {}
        self._loads_under_way[url] = next(self._load_numbers)
        kinds = self._kinds.get(url_pattern(url), {})
        if not kinds and Shortcut.ROUTE in self._allowed:
            # A kind that is new may already run in some tab, as another route of the same app.
            return {ANY_OTHER_FINGERPRINT: Shortcut.CHECK}
        plan = {}
        for fingerprint, kind in kinds.items():
            if shortcut := kind.plan_next_page(must_check=must_check):
                plan[fingerprint] = shortcut
        return plan

    def learn(self, url: str, snapshot: Snapshot) -> list[str]:
        """The URLs to load again in full. `url` is among them if its own shortcut has been dropped meanwhile."""
        load = _Load(self._loads_under_way.pop(url, 0), url)
        kind = self._kind_of(url, snapshot.fingerprint)
        if kind is None:
            return []
        if snapshot.loaded is LoadedBy.BROWSER:
            return self._learn_from_full_load(kind, load, snapshot.agreed)
        if _SHORTCUT_OF[snapshot.loaded] is not kind.trusted:
            return [url]
        kind.unverified.append(load)
        return []

    def newest_unverified(self) -> list[str]:
        """For the end of a crawl: of each kind, the newest page that no check has vouched for."""
        newest = []
        for kinds in self._kinds.values():
            for kind in kinds.values():
                if kind.unverified:
                    newest.append(max(kind.unverified).url)
        return newest

    def _kind_of(self, url: str, fingerprint: str) -> _Trust | None:
        if not self._allowed or not fingerprint:
            return None
        kinds = self._kinds.setdefault(url_pattern(url), {})
        if fingerprint not in kinds and len(kinds) < FINGERPRINTS_PER_PATTERN:
            kinds[fingerprint] = _Trust(list(self._allowed))
        return kinds.get(fingerprint)

    def _learn_from_full_load(self, kind: _Trust, load: _Load, agreed: dict[Shortcut, bool]) -> list[str]:
        doubtful: list[str] = []
        # One load may have tried several shortcuts.
        while kind.candidate and agreed.get(kind.candidate) is False:
            doubtful += self._history.unverified_from_earlier_runs(url_pattern(load.url), kind.candidate)
            doubtful += kind.drop_candidate()
        if kind.candidate in agreed:
            kind.note_agreement(load)
        else:
            # No tab with the app running was at hand, so the next page is checked instead.
            kind.pages_since_check = kind.check_interval
        return doubtful


def allowed_shortcuts(options: Options) -> list[Shortcut]:
    if options.mode is not Mode.AUTO or options.takes_pictures:
        return []
    if options.extract or options.eval or options.exchanges_kept_by:
        # Samples cannot vouch for each page's own values.
        return []
    if options.click or options.bot:
        # Clicking leaves an app in no state to go on from, and a bot takes nothing from one page to the next.
        return [Shortcut.HTTP]
    return [Shortcut.HTTP, Shortcut.ROUTE]
