"""A log as tests look at it. URLs on the test's own site are shown as paths."""

import time

from render_crawler import read_log
from render_crawler._output.bots.report import BotsReport


class Result:
    def __init__(self, log, origin):
        self.log, self._origin = log, origin
        self.records = list(read_log(log)) if log.exists() else []
        self.order = [self.short(record.url) for record in self.of("page")]
        self.pages = {self.short(record.url): record for record in self.of("page")}
        last = {self.short(r.url): r for r in self.records if r.type in ("queued", "skipped", "page")}
        self.ok = {path for path, record in last.items() if record.type == "page" and record.outcome == "ok"}
        self.queued = {path for path, record in last.items() if record.type == "queued"}
        self.skipped = {path: record.reason for path, record in last.items() if record.type == "skipped"}

    def of(self, kind):
        return [record for record in self.records if record.type == kind]

    def short(self, url):
        return url.removeprefix(self._origin) if url.startswith(f"{self._origin}/") else url

    def links(self, path="/"):
        return {self.short(link.url): link for link in self.pages[path].links}

    @property
    def reason(self):
        return self.of("end")[-1].reason


def verdicts_by_bot(log, origin):
    """By bot and path: "readable", "unknown" or the reason."""
    table = {}
    for name, row in BotsReport.of_log(log).as_data()["bots"].items():
        verdicts = dict.fromkeys(row["readable"], "readable") | row["missed"] | dict.fromkeys(row["unknown"], "unknown")
        assert len(verdicts) == len(row["readable"]) + len(row["missed"]) + len(row["unknown"])
        table[name] = {url.removeprefix(origin): str(verdict) for url, verdict in verdicts.items()}
    return table


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
