"""Trust in the shortcuts of --mode auto, earned and kept for each kind of page.

A kind is a URL pattern together with the fingerprint of the page's scripts.
"""

from collections import deque
from dataclasses import dataclass, field

from render_crawler._model.loading import ANY_OTHER_FINGERPRINT, Shortcut, Snapshot
from render_crawler._model.options import Options
from render_crawler._model.records import End, Page, Record
from render_crawler._urls.parts import origin_of
from render_crawler._urls.patterns import route_pattern

# Agreeing samples that earn trust. A page's need for a tab shows in every full load, so those samples are free.
SAMPLES = {"http": 5, "route": 3}
FIRST_INTERVAL = 8
LONGEST_INTERVAL = {"http": 12, "route": 32}
# Where every page has scripts of its own, nothing can be learned, and remembering them all would only cost memory.
FINGERPRINTS_PER_PATTERN = 8


@dataclass
class _Trust:
    # The shortcuts that have not yet disagreed, best first.
    ways: list[Shortcut]
    agreed: int = 0
    interval: int = FIRST_INTERVAL
    since_check: int = 0
    # The pages that took the shortcut since the last good check, with their turn.
    unchecked: list[tuple[int, str]] = field(default_factory=list)

    @property
    def way(self) -> Shortcut | None:
        return self.ways[0] if self.ways and self.agreed >= SAMPLES[self.ways[0]] else None


class Shortcuts:
    def __init__(self, options: Options) -> None:
        self._ways: list[Shortcut] = []
        if options.mode == "auto" and not options.takes_pictures:
            # Clicking leaves an app in no state to go on from.
            self._ways = [Shortcut.HTTP] if options.click else [Shortcut.HTTP, Shortcut.ROUTE]
        self._kinds: dict[str, dict[str, _Trust]] = {}
        self._turns: dict[str, int] = {}
        self._turn = 0
        self._inherited: dict[tuple[str, str], deque[str]] = {}

    def remember(self, record: Record) -> None:
        """Note what an earlier run left unchecked when it was cut short."""
        if isinstance(record, End) and record.reason in ("finished", "max_pages"):
            self._inherited.clear()
        elif self._ways and isinstance(record, Page) and _took_a_shortcut(record):
            key = _pattern(record.url), record.loaded
            self._inherited.setdefault(key, deque(maxlen=2 * LONGEST_INTERVAL[record.loaded])).append(record.url)

    def plan(self, url: str, *, check: bool = False) -> dict[str, Shortcut]:
        """By fingerprint, how the loader should load the URL."""
        if not self._ways:
            return {}
        self._turn += 1
        self._turns[url] = self._turn
        kinds = self._kinds.get(_pattern(url), {})
        # A kind that is new may already run in some tab, as another route of the same app.
        plan = {ANY_OTHER_FINGERPRINT: Shortcut.CHECK} if "route" in self._ways and not kinds else {}
        for fingerprint, trust in kinds.items():
            trust.since_check += 1
            if trust.way and not check and trust.since_check <= trust.interval:
                plan[fingerprint] = trust.way
            else:
                trust.since_check = 0
                if trust.ways[:1] == ["route"]:
                    plan[fingerprint] = Shortcut.CHECK
        return plan

    def learn(self, url: str, snapshot: Snapshot) -> list[str]:
        """The URLs to load again in full. `url` is among them if its own shortcut has been dropped meanwhile."""
        turn = self._turns.pop(url, 0)
        if not self._ways or not snapshot.fingerprint:
            return []
        kinds = self._kinds.setdefault(_pattern(url), {})
        if snapshot.fingerprint not in kinds and len(kinds) >= FINGERPRINTS_PER_PATTERN:
            return []
        trust = kinds.setdefault(snapshot.fingerprint, _Trust(list(self._ways)))
        if snapshot.loaded != "browser":
            if str(snapshot.loaded) != trust.way:
                return [url]
            trust.unchecked.append((turn, url))
            return []
        return self._weigh(trust, url, turn, snapshot.agreed)

    def last_unchecked(self) -> list[str]:
        """For the end of a crawl: of each kind, the newest page that no check has vouched for."""
        return [
            max(trust.unchecked)[1] for kinds in self._kinds.values() for trust in kinds.values() if trust.unchecked
        ]

    def _weigh(self, trust: _Trust, url: str, turn: int, agreed: dict[Shortcut, bool]) -> list[str]:
        verdict = agreed.get(trust.ways[0]) if trust.ways else None
        if verdict is None:
            # No warm tab was at hand, so the next page is checked instead.
            trust.since_check = trust.interval
            return []
        if verdict:
            if trust.way:
                trust.interval = min(2 * trust.interval, LONGEST_INTERVAL[trust.way])
            trust.agreed += 1
            trust.unchecked = [taken for taken in trust.unchecked if taken[0] > turn]
            return []
        doubtful = [*self._inherited.pop((_pattern(url), trust.ways.pop(0)), ()), *(u for _, u in trust.unchecked)]
        trust.agreed, trust.interval, trust.unchecked = 0, FIRST_INTERVAL, []
        # The same load may have tried the next way too.
        return doubtful + self._weigh(trust, url, turn, agreed)


def _pattern(url: str) -> str:
    return origin_of(url) + route_pattern(url)


def _took_a_shortcut(page: Page) -> bool:
    return page.outcome == "ok" and (page.loaded == "route" or (page.loaded == "http" and page.live is None))
