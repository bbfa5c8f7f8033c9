"""What the runs in a log were asked to do, and how the last one ended."""

from typing import Any

from render_crawler._model.enums import CONCLUDED, EndReason, Outcome
from render_crawler._model.records import End, Page, Record, Start
from render_crawler._urls.parts import origin_of


class EarlierRuns:
    def __init__(self) -> None:
        # Of every run's start URLs, and of where those redirected.
        self.origins: set[str] = set()
        # When the first of them began.
        self.first_time = ""
        self.last_options: dict[str, Any] = {}
        self.last_concluded = False
        self.last_failed = False
        self.last_found_pages = False
        # True if any of them ended at --max-time.
        self.ran_out_of_time = False

    def apply(self, record: Record) -> None:
        if isinstance(record, Start):
            self.origins.update(origin_of(seed) for seed in record.seeds)
            self.first_time = self.first_time or record.time
            self.last_options = record.options
            self.last_concluded = False
            self.last_failed = False
            self.last_found_pages = False
        elif isinstance(record, End):
            self.last_concluded = record.reason in CONCLUDED
            self.last_failed = record.reason == EndReason.ERROR
            self.ran_out_of_time |= record.reason == EndReason.MAX_TIME
        elif isinstance(record, Page) and record.outcome == Outcome.OK:
            self.last_found_pages = True
            if record.depth == 0:
                self.origins.add(origin_of(record.url))
