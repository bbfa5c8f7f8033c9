"""Cuts a page's record down to what is worth keeping in memory for every page of a large site."""

from msgspec.structs import replace

from render_crawler._model.records import Facts, Page


class PageSlimmer:
    """What it drops can be read again with `CrawlIndex.whole_record`."""

    def __init__(self) -> None:
        # The versions of a page in each language have the same set, and share one copy of it.
        self._hreflang_sets: dict[tuple[tuple[str, str], ...], tuple[tuple[str, str], ...]] = {}

    def slim(self, page: Page) -> Page:
        """Without its links, its sources, its content and data, its JSON-LD, and what it holds for --check."""
        served = self._slim_facts(page.served)
        live = served if page.live == page.served else self._slim_facts(page.live)
        audit = page.audit
        if audit.assets or audit.anchors or audit.anchor_links:
            audit = replace(audit, assets=(), anchors=(), anchor_links=())
        return replace(
            page,
            served=served,
            live=live,
            audit=audit,
            links=[],
            sources=None,
            content={},
            data={},
            responses=[],
            archive_gaps={},
        )

    def _slim_facts(self, facts: Facts | None) -> Facts | None:
        if facts is None or not (facts.structured_data or facts.hreflang):
            return facts
        hreflang = self._hreflang_sets.setdefault(facts.hreflang, facts.hreflang)
        return replace(facts, structured_data=[], hreflang=hreflang)
