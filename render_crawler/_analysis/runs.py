"""What the runs in a log were asked to do, and so what the log can answer."""

from typing import Any

from render_crawler._model.enums import CheckKind, Outcome
from render_crawler._model.options import check_kinds_in
from render_crawler._model.records import FACT_NAMES, End, Page, Record, Start


class Runs:
    def __init__(self) -> None:
        self.last_options: dict[str, Any] = {}
        self.from_folder = False
        # The fields of `Facts` that every run recorded. An earlier release knew fewer.
        self.recorded_facts = set(FACT_NAMES)
        # The kinds of --check that every good page was read for, and those whose addresses the last run asked for.
        self.pages_read_for = set(CheckKind)
        self.addresses_asked_for: tuple[str, ...] = ()
        self._has_found_pages = False

    @property
    def check_kinds(self) -> tuple[CheckKind, ...]:
        """Of the last run."""
        return check_kinds_in(self.last_options.get("check") or ())

    def apply(self, record: Record) -> None:
        if isinstance(record, Start):
            self.last_options = record.options
            self.from_folder = record.from_folder
            self.recorded_facts.intersection_update(record.facts)
            self.addresses_asked_for = ()
            self._has_found_pages = False
        elif isinstance(record, End):
            self.addresses_asked_for = record.checked
        elif isinstance(record, Page) and record.outcome == Outcome.OK and not self._has_found_pages:
            self._has_found_pages = True
            self.pages_read_for.intersection_update(self.check_kinds)
