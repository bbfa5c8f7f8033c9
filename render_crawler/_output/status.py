"""How many URLs of a log are in each state."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from sys import intern

from render_crawler._analysis.wording import describe_unread_sitemaps
from render_crawler._log.reader import read_records
from render_crawler._model.enums import EndReason, Outcome, UrlState
from render_crawler._model.records import End, Page, Queued, Skipped, Start
from render_crawler._output.continuing import Command

_STATE_LABELS = {
    UrlState.OK: "pages",
    UrlState.REDIRECT: "redirects",
    UrlState.HTTP_ERROR: "error answers",
    UrlState.NOT_HTML: "files",
    UrlState.FAILED: "failed",
    UrlState.QUEUED: "queued",
    UrlState.SKIPPED: "skipped",
}
_ENDINGS: dict[str, str] = {
    EndReason.FINISHED: "The last run finished.",
    EndReason.MAX_PAGES: "The last run stopped at --max-pages.",
    EndReason.MAX_TIME: "The last run stopped at --max-time.",
    EndReason.INTERRUPTED: "The last run was interrupted.",
    EndReason.ERROR: "The last run ended with an error.",
}
_MOST_CAUSES = 5
_NO_CAUSE = ""


@dataclass(frozen=True)
class Status:
    # For each state, the number of distinct URLs by cause, such as "robots" for a skip or "404" for an error answer.
    causes: defaultdict[UrlState, Counter[str]]
    start_url: str | None
    # None while a run is under way, and after one that was killed.
    end: End | None
    # Of the last run.
    command: Command

    def counts(self) -> dict[UrlState, int]:
        return {state: self.causes[state].total() for state in _STATE_LABELS}

    def lines(self) -> list[str]:
        if self.start_url is None:
            return ["The log is empty: nothing has been crawled yet."]
        return [self.start_url, *self.count_lines(), self._ending()]

    def count_lines(self) -> list[str]:
        counts = self.counts()
        width = len(f"{max(counts.values()):,}")
        return [
            f"  {counts[state]:>{width},} {label}{self._breakdown(state)}" for state, label in _STATE_LABELS.items()
        ]

    def _breakdown(self, state: UrlState) -> str:
        commonest = self.causes[state].most_common(_MOST_CAUSES)
        causes = [f"{cause}: {count:,}" for cause, count in commonest if cause != _NO_CAUSE]
        return f" ({', '.join(causes)})" if causes else ""

    def _ending(self) -> str:
        if self.end is None:
            return f"The crawl is running, or was killed. {self.command.how_to_continue(None)}"
        reason = self.end.reason
        sentences = [_ENDINGS.get(reason, f"The last run ended ({reason})."), self.end.detail]
        if self.end.unread_sitemaps:
            sentences.append(describe_unread_sitemaps(self.end.unread_sitemaps))
        if self.counts()[UrlState.QUEUED] or reason in (EndReason.MAX_TIME, EndReason.INTERRUPTED):
            sentences.append(self.command.how_to_continue(reason))
        return " ".join(filter(None, sentences))


def read_status(log: Path) -> Status:
    # Causes are interned, so that a large log keeps one copy of each.
    state_and_cause: dict[str, tuple[UrlState, str]] = {}
    start_url = None
    end = None
    command = Command(has_fresh=False, can_continue=True)
    for record in read_records(log):
        if isinstance(record, Start):
            start_url = start_url or next(iter(record.seeds), None)
            end = None
            command = Command.from_log(record.options, record.from_folder)
        elif isinstance(record, End):
            end = record
        elif isinstance(record, Queued):
            state_and_cause[record.url] = (UrlState.QUEUED, _NO_CAUSE)
        elif isinstance(record, Skipped):
            state_and_cause[record.url] = (UrlState.SKIPPED, intern(record.reason))
        elif isinstance(record, Page):
            state_and_cause[record.url] = (UrlState.of_outcome(record.outcome), intern(_cause_of(record)))
    causes: defaultdict[UrlState, Counter[str]] = defaultdict(Counter)
    for state, cause in state_and_cause.values():
        causes[state][cause] += 1
    return Status(causes, start_url, end, command)


def _cause_of(page: Page) -> str:
    if page.outcome == Outcome.HTTP_ERROR:
        return str(page.status)
    return page.error or _NO_CAUSE
