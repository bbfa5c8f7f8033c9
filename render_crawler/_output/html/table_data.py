"""What tables.js shows. Rows are encoded as arrays, since field names would be most of a large report.

tables.js reads them by position, so the two files change together.
"""

from collections.abc import Iterator

from msgspec import Struct

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.check_registry import all_checks
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.fact_changes import ComparedFact, changed_facts
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.reach import ReachClass
from render_crawler._model.records import Facts
from render_crawler._output.finding_wording import describe_finding
from render_crawler._output.html.sections import Section
from render_crawler._output.sentences import reach_labels

MOST_PAGES = 50_000
MOST_FINDINGS_OF_A_KIND = 10_000
_MOST_SOURCES = 8
# Stands for a live reading that equals the served one.
_SAME_AS_SERVED = "same"
_REACH_POSITIONS = {reach_class: position for position, reach_class in enumerate(ReachClass)}


class _Reading(Struct, array_like=True, gc=False):
    """A page before or after scripts."""

    title: str | None
    description: str | None
    h1: str | None
    canonical: str | None
    robots: str | None
    words: int
    links: int


class _PageRow(Struct, array_like=True, gc=False):
    url: str
    # A position in the data's "reaches".
    reach: int
    depth: int | None
    # A position in the data's "sections".
    section: int
    parent: str | None
    served: _Reading | None
    live: _Reading | str | None
    changed: tuple[ComparedFact, ...]


class _FindingRow(Struct, array_like=True, gc=False):
    # A position in the data's "kinds".
    kind: int
    url: str
    detail: str
    severity: str


def table_data(analysis: Analysis, sections: list[Section]) -> dict[str, object]:
    index = analysis.index
    section_positions = {node: position for position, section in enumerate(sections) for node in section.nodes}
    checks = [all_checks()[kind] for kind in analysis.findings_by_kind]
    return {
        "origin": index.origin,
        "reaches": [(reach_class, reach_labels(analysis)[reach_class]) for reach_class in ReachClass],
        "kinds": [(check.kind, check.label) for check in checks],
        "sections": [section.name for section in sections],
        "pages": [_page_row(node, section_positions[node], index) for node in _listed_nodes(index)],
        "findings": list(_finding_rows(analysis)),
    }


def notes_on_shortened_pages(index: CrawlIndex) -> Iterator[str]:
    total = len(real_pages(index))
    if total > MOST_PAGES:
        yield (
            f"This table is shortened to {MOST_PAGES:,} of {total:,} pages, the hard-to-reach ones first. "
            "'render-crawl export' lists them all."
        )


def notes_on_shortened_findings(analysis: Analysis) -> Iterator[str]:
    for kind, findings in analysis.findings_by_kind.items():
        if len(findings) > MOST_FINDINGS_OF_A_KIND:
            yield (
                f"This table is shortened to {MOST_FINDINGS_OF_A_KIND:,} of {len(findings):,} findings of the kind "
                f"\"{all_checks()[kind].label}\". 'render-crawl compare --kind {kind}' lists them all."
            )


def _finding_rows(analysis: Analysis) -> Iterator[_FindingRow]:
    index = analysis.index
    for kind_position, findings in enumerate(analysis.findings_by_kind.values()):
        for finding in findings[:MOST_FINDINGS_OF_A_KIND]:
            detail = describe_finding(finding, analysis, _MOST_SOURCES)
            yield _FindingRow(kind_position, index.short_url(finding.url), detail, finding.severity)


def _listed_nodes(index: CrawlIndex) -> list[int]:
    """Nearest to the start first. If there are too many, those that need no scripts are the first to be left out."""
    paths = index.reach.by_any_means
    linked = [node for node in paths.nearest_first if node in real_pages(index)]
    unlinked = [node for node in real_pages(index) if node not in paths]
    nodes = linked + unlinked
    static_last = sorted(nodes, key=lambda node: index.reach.class_of(node) is ReachClass.STATIC)
    kept = set(static_last[:MOST_PAGES])
    return [node for node in nodes if node in kept]


def _page_row(node: int, section: int, index: CrawlIndex) -> _PageRow:
    page = real_pages(index)[node]
    links = index.links[node]
    parent = index.reach.easiest_parent(node)
    served = _reading(page.served, links.served)
    live = _reading(page.live, links.live)
    changed = changed_facts(page.served, page.live, index) if page.served and page.live else []
    return _PageRow(
        url=index.short_url(page.url),
        reach=_REACH_POSITIONS[index.reach.class_of(node)],
        depth=index.reach.by_any_means.depth(node),
        section=section,
        parent=None if parent is None else index.short_url(index.graph.urls[parent]),
        served=served,
        live=_SAME_AS_SERVED if live is not None and live == served else live,
        changed=tuple(changed),
    )


def _reading(facts: Facts | None, link_count: int) -> _Reading | None:
    if facts is None:
        return None
    return _Reading(facts.title, facts.description, facts.h1, facts.canonical, facts.robots, facts.words, link_count)
