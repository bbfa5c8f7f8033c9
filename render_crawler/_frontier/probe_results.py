"""Which made-up addresses the crawl should ask for, and what those that it did ask for showed."""

import re

from render_crawler._frontier.probe_candidates import Candidate, ProbeCandidates
from render_crawler._model.enums import Mode, Outcome
from render_crawler._model.limits import PATTERN_PROBES
from render_crawler._model.records import Facts, Page, Probe, Record
from render_crawler._policy.not_found import probe_key
from render_crawler._urls.parts import origin_of
from render_crawler._urls.scope import Scope

# A hash route's address up to where the route's own path begins, such as `https://a.test/app#!/`.
_UP_TO_THE_ROUTE = re.compile(r"[^#]*#!?/?")


class ProbeResults:
    """A probe asks for a made-up address, which is a *prefix* followed by a random name."""

    def __init__(self, mode: Mode, scope: Scope) -> None:
        self._enabled = mode is not Mode.STATIC
        self._scope = scope
        # Both by `probe_key`.
        self._probes: dict[str, Probe] = {}
        self._prefixes: dict[str, str] = {}
        # By origin: its first good page, after scripts.
        self._homes: dict[str, Facts | None] = {}
        self._candidates = ProbeCandidates()
        self._probed_patterns: set[str] = set()

    def apply(self, record: Record) -> None:
        if isinstance(record, Probe) and record.pattern:
            self._probed_patterns.add(record.pattern)
        elif isinstance(record, Probe):
            self._probes[probe_key(record.url)] = record
        elif isinstance(record, Page) and (prefixes := self.prefixes_for(record)):
            self._candidates.note(record)
            for prefix in prefixes:
                self._prefixes.setdefault(probe_key(prefix), prefix)
                self._homes.setdefault(origin_of(record.url), record.live)

    def prefixes_for(self, page: Page) -> list[str]:
        """The probes that a page calls for."""
        if not self._enabled or page.outcome != Outcome.OK or not self._scope.is_start_origin(page.url):
            return []
        prefixes = [self.path_prefix(page.url)]
        if route := _UP_TO_THE_ROUTE.match(page.url):
            # The server sees only the document, which every one of its routes requests anyway.
            prefixes.append(route[0])
        return prefixes

    def all_prefixes(self) -> list[str]:
        """The probes that the recorded pages call for, answered or not."""
        return list(self._prefixes.values())

    def patterns_to_probe(self) -> list[Candidate]:
        """Those that are left under the limit for a whole log."""
        waiting = [
            candidate
            for candidate in self._candidates.likeliest_first()
            # An origin that left its own probe unanswered would keep each of these waiting too.
            if candidate.pattern not in self._probed_patterns and origin_of(candidate.pattern) in self._probes
        ]
        return waiting[: max(PATTERN_PROBES - len(self._probed_patterns), 0)]

    def path_prefix(self, url: str) -> str:
        """For the probe of the URL's origin. It lies in the folder of the start URL, where the site's app is."""
        origin = origin_of(url)
        return self._scope.start_folders.get(origin, f"{origin}/")

    def result(self, prefix: str) -> Probe | None:
        return self._probes.get(probe_key(prefix))

    def home(self, url: str) -> Facts | None:
        return self._homes.get(origin_of(url))
