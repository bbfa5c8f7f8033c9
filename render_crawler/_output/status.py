"""How many URLs of a log are in each state."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from sys import intern

from render_crawler._log.reader import read_records
from render_crawler._model.records import End, Page, Queued, Skipped, Start

_STATES = {
    "ok": "pages",
    "redirect": "redirects",
    "http_error": "error answers",
    "not_html": "files",
    "failed": "failed",
    "queued": "queued",
    "skipped": "skipped",
}
_ENDINGS = {
    "finished": "The last run finished.",
    "max_pages": "The last run stopped at --max-pages. A higher limit continues it.",
    "max_time": "The last run stopped at --max-time. The same command continues it.",
    "interrupted": "The last run was interrupted. The same command continues it.",
    "error": "The last run ended with an error.",
}
_MOST_CAUSES = 5


@dataclass(frozen=True)
class Status:
    # Distinct URLs by state and cause, such as ("skipped", "robots") or ("http_error", "404").
    tally: Counter[tuple[str, str]]
    start_url: str | None
    end: End | None

    def counts(self) -> dict[str, int]:
        return {state: sum(self._causes(state).values()) for state in _STATES}

    def lines(self) -> list[str]:
        if self.start_url is None:
            return ["The log is empty: nothing has been crawled yet."]
        counts = self.counts()
        width = len(f"{max(counts.values()):,}")
        rows = [f"  {counts[state]:>{width},} {name}{self._breakdown(state)}" for state, name in _STATES.items()]
        return [self.start_url, *rows, self._ending()]

    def _causes(self, state: str) -> Counter[str]:
        return Counter({cause: number for (its_state, cause), number in self.tally.items() if its_state == state})

    def _breakdown(self, state: str) -> str:
        causes = [f"{cause}: {number:,}" for cause, number in self._causes(state).most_common(_MOST_CAUSES) if cause]
        return f" ({', '.join(causes)})" if causes else ""

    def _ending(self) -> str:
        if self.end is None:
            return "The crawl is running, or was killed. If it was, the same command continues it."
        ending = _ENDINGS.get(self.end.reason, f"The last run ended ({self.end.reason}).")
        return f"{ending} {self.end.detail}" if self.end.detail else ending


def read_status(log: Path) -> Status:
    states: dict[str, tuple[str, str]] = {}
    start_url, end = None, None
    for record in read_records(log):
        if isinstance(record, Start):
            start_url, end = start_url or next(iter(record.seeds), None), None
        elif isinstance(record, End):
            end = record
        elif isinstance(record, Queued):
            states[record.url] = "queued", ""
        elif isinstance(record, Skipped):
            states[record.url] = "skipped", intern(record.reason)
        elif isinstance(record, Page):
            cause = str(record.status) if record.outcome == "http_error" else record.error or ""
            states[record.url] = intern(record.outcome), intern(cause)
    return Status(Counter(states.values()), start_url, end)
