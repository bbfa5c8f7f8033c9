"""How far the runs in a log have come with --check."""

from render_crawler._model.enums import CheckKind, Outcome
from render_crawler._model.options import check_kinds_in
from render_crawler._model.records import End, Page, Record, Start


class CheckProgress:
    def __init__(self) -> None:
        # The kinds that the last run was given, and those for which it asked every address.
        self.given: tuple[CheckKind, ...] = ()
        self.finished: tuple[str, ...] = ()
        # The kinds that every good page was read for.
        self.pages_read_for = set(CheckKind)

    def apply(self, record: Record) -> None:
        if isinstance(record, Start):
            self.given = check_kinds_in(record.options.get("check") or ())
            self.finished = ()
        elif isinstance(record, End):
            self.finished = record.checked
        elif isinstance(record, Page) and record.outcome == Outcome.OK:
            self.pages_read_for.intersection_update(self.given)
