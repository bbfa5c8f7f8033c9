"""Groups findings for people: one item for each cause, under the heading of its worst finding."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from render_crawler._analysis.check import SEVERITY_ORDER
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.results import Finding


class Item(NamedTuple):
    """The findings that share a cause, or one that has none. The worst comes first."""

    findings: list[Finding]

    @property
    def lead(self) -> Finding:
        return self.findings[0]

    @property
    def urls(self) -> list[str]:
        return list(dict.fromkeys(finding.url for finding in self.findings))

    @property
    def kind_counts(self) -> Counter[str]:
        return Counter(finding.kind for finding in self.findings)


class Heading(NamedTuple):
    severity: str
    kind: str
    # The largest first.
    items: list[Item]

    @property
    def finding_count(self) -> int:
        """Of its own kind."""
        return sum(item.kind_counts[self.kind] for item in self.items)

    @property
    def other_count(self) -> int:
        """The findings of other kinds that its items hold."""
        return sum(len(item.findings) for item in self.items) - self.finding_count


def group_findings(findings: Iterable[Finding]) -> list[Heading]:
    """The worst first. Among equals, the order of `findings` is kept."""
    by_cause: dict[object, list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: SEVERITY_ORDER[finding.severity]):
        by_cause[finding.cause or (finding.kind, finding.url)].append(finding)

    by_heading: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for item in map(Item, by_cause.values()):
        by_heading[item.lead.severity, item.lead.kind].append(item)
    kinds = list(all_checks())
    headings = [Heading(*key, sorted(items, key=_largest_first)) for key, items in by_heading.items()]
    return sorted(headings, key=lambda heading: (SEVERITY_ORDER[heading.severity], kinds.index(heading.kind)))


def by_kind(findings: list[Finding]) -> dict[str, list[Finding]]:
    """In the order of all output."""
    groups: dict[str, list[Finding]] = {kind: [] for kind in all_checks()}
    for finding in findings:
        groups[finding.kind].append(finding)
    return {kind: group for kind, group in groups.items() if group}


def worst_severity(findings: Iterable[Finding]) -> str:
    return min((finding.severity for finding in findings), key=SEVERITY_ORDER.__getitem__)


def _largest_first(item: Item) -> tuple[int, int]:
    return -len(item.findings), -len(item.lead.sources)
