"""Finds the checks in `checks/`, and runs them."""

import importlib
import pkgutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache

from msgspec.structs import replace

from render_crawler._analysis import checks
from render_crawler._analysis.check import SEVERITY_ORDER, Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.results import Finding
from render_crawler._model.errors import InputError


@cache
def all_checks() -> Mapping[str, Check]:
    """By kind, in the order of all output: by severity, then by rank."""
    by_kind: dict[str, Check] = {}
    for check in sorted(_discover_checks(), key=_place_in_output):
        if check.kind in by_kind:
            raise ValueError(f"Two checks have the kind {check.kind!r}.")
        by_kind[check.kind] = check
    return by_kind


def checks_to_run(named_kinds: Collection[str] = ()) -> list[Check]:
    """All but the kinds of advice that are not named."""
    return [check for check in all_checks().values() if check.severity != Severity.ADVICE or check.kind in named_kinds]


def run_checks(index: CrawlIndex, wanted: Iterable[Check]) -> list[Finding]:
    """In the order of the checks; within a kind, the URLs nearest to a start URL."""
    # The log's own order depends on which page happened to load first.
    nearest_first = index.reach.by_any_means.nearest_first
    positions = {index.graph.urls[node]: position for position, node in enumerate(nearest_first)}
    position_of_unlinked = len(positions)

    def nearness(finding: Finding) -> tuple[int, str]:
        return positions.get(finding.url, position_of_unlinked), finding.url

    findings: list[Finding] = []
    for check in wanted:
        if check.can_run(index):
            for finding in sorted(check.find(index), key=nearness):
                findings.append(replace(finding, severity=Severity(finding.severity or check.severity).value))
    return findings


def parse_kinds(values: Iterable[str], flag: str) -> list[str]:
    """The kinds that comma-separated option values name, in the order of all output."""
    named: list[str] = []
    for value in values:
        names = [name.strip() for name in value.split(",") if name.strip()]
        # An empty value is refused, or an unset variable would switch a gate off.
        if not names:
            raise _unknown_kind("", flag)
        for name in names:
            if name not in all_checks():
                raise _unknown_kind(name, flag)
        named += names
    return [kind for kind in all_checks() if kind in named]


def _discover_checks() -> Iterator[Check]:
    for module_info in pkgutil.iter_modules(checks.__path__):
        module = importlib.import_module(f"{checks.__name__}.{module_info.name}")
        for value in vars(module).values():
            if isinstance(value, Check):
                yield value


def _place_in_output(check: Check) -> tuple[int, int, str]:
    return SEVERITY_ORDER[check.severity], check.rank, check.kind


def _unknown_kind(name: str, flag: str) -> InputError:
    kinds = list(all_checks())
    close_matches = get_close_matches(name, kinds, n=1)
    suggestion = f" Did you mean {close_matches[0]}?" if close_matches else ""
    return InputError(f"{flag} has no kind {name!r}.{suggestion} The kinds are {', '.join(kinds)}.")
