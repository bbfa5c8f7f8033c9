"""What the runs in a log were asked to do, and so what the log can answer."""

from bisect import bisect
from typing import Any, NamedTuple

from render_crawler._frontier.check_progress import CheckProgress
from render_crawler._model.bots import BOTS, Bot
from render_crawler._model.enums import EndReason
from render_crawler._model.records import FACT_NAMES, End, Facts, Record, Start
from render_crawler._urls.parts import origin_of, path_of


def is_from_first_release(facts: Facts) -> bool:
    """Release 0.1.0 did not count a page's main words, and every later one does."""
    return facts.main_words is None


class Reading(NamedTuple):
    """What decides, apart from the page itself, which content a run found in it."""

    version: str
    facts: tuple[str, ...]
    # The value of --content.
    selector: object

    @property
    def is_of_first_release(self) -> bool:
        return "main_words" not in self.facts

    def is_same_release(self, other: "Reading") -> bool:
        return (self.version, self.facts) == (other.version, other.facts)


class Runs:
    def __init__(self) -> None:
        self.last_options: dict[str, Any] = {}
        self.from_folder = False
        self.folder = ""
        # The fields of `Facts` that every run recorded. An earlier release knew fewer.
        self.recorded_facts = set(FACT_NAMES)
        self.checks = CheckProgress()
        # The URLs, without a query, of the files that our folder server did not serve.
        self.withheld: frozenset[str] = frozenset()
        # Of the last run. None while that is under way, and if it was killed.
        self.end: End | None = None
        # Where in the log each run begins, and how it read pages.
        self._offsets: list[int] = []
        self._readings: list[Reading] = []

    @property
    def bot(self) -> Bot | None:
        """That of --as."""
        return BOTS.get(str(self.last_options.get("as_")))

    @property
    def may_be_signed_in(self) -> bool:
        return bool(self.last_options.get("storage_state") or self.last_options.get("header"))

    @property
    def last_requests_are_due(self) -> bool:
        """True if the last run was stopped before its probes of URL patterns, or before the end of --check."""
        ran_out_of_time = self.end is not None and self.end.reason == EndReason.MAX_TIME
        return ran_out_of_time or bool(self.checks.given and not self.checks.finished)

    def was_withheld(self, url: str) -> bool:
        """True if its 404 is our doing."""
        return bool(self.withheld) and origin_of(url) + path_of(url) in self.withheld

    def reading_at(self, offset: int) -> Reading:
        """That of the run which wrote the record there."""
        return self._readings[bisect(self._offsets, offset) - 1]

    def apply(self, record: Record, offset: int) -> None:
        self.checks.apply(record)
        if isinstance(record, Start):
            self._offsets.append(offset)
            self._readings.append(Reading(record.version, record.facts, record.options.get("content")))
            self.last_options = record.options
            self.from_folder = record.from_folder
            self.folder = record.folder
            self.recorded_facts.intersection_update(record.facts)
            self.end = None
        elif isinstance(record, End):
            self.end = record
            self.withheld = frozenset(record.withheld)
