"""Advice on indexable pages whose main text is nearly that of another."""

from collections import defaultdict
from collections.abc import Iterator

from render_crawler._analysis.check import Check, Severity
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.copies import original_first
from render_crawler._analysis.derived.indexability import pages_meant_for_search
from render_crawler._analysis.derived.refused_requests import may_lack_its_text
from render_crawler._analysis.requirements import audit_recorded
from render_crawler._analysis.results import Finding
from render_crawler._extract.text_sketch import BINS, bins_of, likeness
from render_crawler._model.records import Page

_LEAST_LIKENESS = 0.8
# A sketch is too coarse to tell more.
_HIGHEST_PERCENTAGE = 90
# Only pages whose sketches agree in a whole band of bins are compared. At the least likeness, 998 pairs in 1,000 do.
_BAND_WIDTH = 4
# Pages from one template can all agree in a band, and comparing each with each would be quadratic.
_MOST_COMPARED_IN_A_BAND = 10


def find(index: CrawlIndex) -> Iterator[Finding]:
    nearest_first = sorted(pages_meant_for_search(index), key=original_first)
    # Pages with the very same text are duplicates, and the first stands for them all.
    distinct: dict[str, Page] = {}
    for page in nearest_first:
        if not may_lack_its_text(page, index):
            distinct.setdefault(shown_facts(page).text_hash, page)
    sketches = [(page.url, bins) for page in distinct.values() if (bins := bins_of(page.audit.text_sketch))]

    found: set[str] = set()
    for start in range(0, BINS, _BAND_WIDTH):
        earlier_by_band: dict[bytes, list[tuple[str, bytes]]] = defaultdict(list)
        for url, bins in sketches:
            earlier = earlier_by_band[bins[start : start + _BAND_WIDTH]]
            if url not in found and (finding := _first_alike(url, bins, earlier, index)):
                found.add(url)
                yield finding
            if len(earlier) < _MOST_COMPARED_IN_A_BAND:
                earlier.append((url, bins))


def _first_alike(url: str, bins: bytes, earlier: list[tuple[str, bytes]], index: CrawlIndex) -> Finding | None:
    for other_url, other_bins in earlier:
        share = likeness(bins, other_bins)
        if share >= _LEAST_LIKENESS:
            original = index.short_url(other_url)
            percentage = min(round(100 * share, -1), _HIGHEST_PERCENTAGE)
            detail = f"about {percentage:.0f}% or more of its main text is that of {original}"
            return Finding(CHECK.kind, url, detail, cause=f"nearly the same text as {original}")
    return None


CHECK = Check(
    kind="near_duplicate",
    severity=Severity.ADVICE,
    rank=600,
    label="Nearly duplicate pages",
    why="Search engines may take them for copies, and show only one.",
    mend="Join the pages, make them differ, or give one a canonical link to the other.",
    find=find,
    needs=[audit_recorded],
)
