"""Where a finding's address is written: the page, the `href` as it stands there, and the link's text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.link_wording import href_of
from render_crawler._analysis.results import Finding
from render_crawler._model.audit import Reference
from render_crawler._model.enums import REDIRECT_VIAS
from render_crawler._model.records import Link

_CACHED_SOURCES = 64


class Place(NamedTuple):
    source: str
    # Either is empty if it is not known.
    href: str = ""
    text: str = ""
    # The address that is written there, if it only redirects to the finding's.
    redirect: str | None = None
    source_is_a_redirect: bool = False


class Places:
    """The index keeps no link's text, so this reads the records of the sources again."""

    def __init__(self, index: CrawlIndex) -> None:
        self._index = index
        self._references_in = lru_cache(maxsize=_CACHED_SOURCES)(self._read_references)

    def of(self, finding: Finding) -> Iterator[Place]:
        """One for each source."""
        redirects = self.redirects_among(finding)
        return (self._place(source, finding.url, redirects) for source in finding.sources)

    def of_all(self, findings: Sequence[Finding]) -> list[dict[str, Place]]:
        """For each finding, by source."""
        places: list[dict[str, Place]] = [{} for _ in findings]
        for position, place in self.source_by_source(findings):
            places[position][place.source] = place
        return places

    def source_by_source(self, findings: Sequence[Finding]) -> Iterator[tuple[int, Place]]:
        """Each place, after the position of its finding. It reads each source once, however many findings name it."""
        redirects = [self.redirects_among(finding) for finding in findings]
        positions_by_source: dict[str, list[int]] = defaultdict(list)
        for position, finding in enumerate(findings):
            for source in finding.sources:
                positions_by_source[source].append(position)
        for source, positions in positions_by_source.items():
            for position in positions:
                yield position, self._place(source, findings[position].url, redirects[position])

    def _place(self, source: str, url: str, redirects: dict[str, None]) -> Place:
        if source in redirects:
            return Place(source, source_is_a_redirect=True)
        references = self._references_in(source)
        redirect = None if url in references else min(references.keys() & redirects.keys(), default=None)
        reference = references.get(redirect or url)
        if reference is None:
            return Place(source)
        if isinstance(reference, Link):
            page = self._index.pages[self._index.graph.nodes[source]]
            return Place(source, href_of(reference, page), reference.text, redirect)
        return Place(source, reference.href, reference.text, redirect)

    def redirects_among(self, finding: Finding) -> dict[str, None]:
        """They come last among the sources. As an ordered set."""
        redirects: dict[str, None] = {}
        for source in reversed(finding.sources):
            page = self._index.page_at(source)
            if page is None or not page.redirect_to:
                break
            redirects[source] = None
        return redirects

    def _read_references(self, source: str) -> Mapping[str, Reference | Link]:
        """By URL. Links stay as they are, since few of them are asked for and working out an `href` takes time."""
        node = self._index.graph.nodes.get(source)
        checked = self._index.checked.get(source)
        if checked and checked.assets:
            return {asset.url: asset for asset in checked.assets}
        if node not in self._index.pages:
            return {}
        page = self._index.whole_record(node)
        links = [link for link in page.links if link.via not in REDIRECT_VIAS]
        references: list[Reference | Link] = [*page.audit.assets, *page.audit.anchor_links, *links]
        return {reference.url: reference for reference in references}
