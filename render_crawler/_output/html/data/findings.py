"""The rows of the table of findings, each with all of its sources."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.places import Place
from render_crawler._analysis.results import Finding
from render_crawler._output.html.data.numbering import Numbering
from render_crawler._output.html.listed_findings import Change, ListedFindings, urls_to_edit
from render_crawler._output.html.readable_urls import with_readable_urls

MOST_FINDINGS_OF_A_KIND = 100_000
_GONE = (Change.FIXED, Change.NOT_RECHECKED)


class _FindingRow(Struct, array_like=True, gc=False):
    """Each number is a position in the list of that name. Sources are addresses."""

    kind: int
    address: int
    detail: str
    severity: str
    cause: int | None
    change: Change | None
    sources: list[int]
    # One for each source.
    references: list[int]
    # None if they are the sources.
    addresses_to_edit: list[int] | None


class _Reference(Struct, array_like=True, frozen=True, gc=False):
    """How a source names a finding's address."""

    href: str = ""
    text: str = ""
    # The address that is written there, if it only redirects to the finding's.
    redirect: int | None = None


def findings_block(findings: ListedFindings, analysis: Analysis, addresses: Numbering[str]) -> dict[str, object]:
    kept = list(_kept_rows(findings))
    kinds: Numbering[str] = Numbering()
    causes: Numbering[str] = Numbering()
    references: Numbering[_Reference] = Numbering()
    unknown_reference = references[_Reference()]

    # By the position of a finding, and then by source. The links of a finding that has gone are not in this log.
    found: list[dict[str, int]] = [{} for _ in kept]
    with_sources = [position for position, (each, change) in enumerate(kept) if each.sources and change not in _GONE]
    for number, place in analysis.places.source_by_source([kept[position][0] for position in with_sources]):
        found[with_sources[number]][place.source] = references[_reference(place, addresses)]

    rows = []
    for (finding, change), by_source in zip(kept, found, strict=True):
        to_edit = () if change in _GONE else urls_to_edit(finding, analysis.index)
        row = _FindingRow(
            kind=kinds[finding.kind],
            address=addresses[finding.url],
            detail=with_readable_urls(finding.detail),
            severity=finding.severity,
            cause=causes[with_readable_urls(finding.cause)] if finding.cause else None,
            change=change,
            sources=[addresses[source] for source in finding.sources],
            references=[by_source.get(source, unknown_reference) for source in finding.sources],
            addresses_to_edit=None if to_edit == finding.sources else [addresses[url] for url in to_edit],
        )
        rows.append(row)
    checks = [all_checks()[kind] for kind in kinds]
    return {
        "kinds": [(each.kind, each.label, each.why, each.mend, each.source_words) for each in checks],
        "causes": list(causes),
        "references": list(references),
        "rows": rows,
    }


def notes_on_shortened_findings(findings: ListedFindings) -> Iterator[str]:
    for kind, count in Counter(finding.kind for finding, _change in findings.rows()).items():
        if count > MOST_FINDINGS_OF_A_KIND:
            yield (
                f"This table is shortened to {MOST_FINDINGS_OF_A_KIND:,} of {count:,} findings of the kind "
                f'"{all_checks()[kind].label}". Whoever ran the crawl can export them all.'
            )


def _kept_rows(findings: ListedFindings) -> Iterator[tuple[Finding, Change | None]]:
    counts: Counter[str] = Counter()
    for finding, change in findings.rows():
        counts[finding.kind] += 1
        if counts[finding.kind] <= MOST_FINDINGS_OF_A_KIND:
            yield finding, change


def _reference(place: Place, addresses: Numbering[str]) -> _Reference:
    return _Reference(place.href, place.text, addresses[place.redirect] if place.redirect else None)
