"""How far a crawl's log can be trusted: what it left unread, and what it read only in part."""

from collections import Counter
from functools import cached_property

from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.dead_ends import turned_crawler_away
from render_crawler._analysis.wording import counted
from render_crawler._model.enums import LoadedBy, SkipReason, UrlState
from render_crawler._policy.read_only import had_writes_held_back

_URL_SHOWN_LENGTH = 100


class Coverage:
    def __init__(self, index: CrawlIndex) -> None:
        self._index = index
        self._gaps = _describe_gaps(index)

    @property
    def complete(self) -> bool:
        return not self._gaps

    @property
    def shortfall(self) -> str:
        """What keeps the crawl from being complete, as part of a sentence."""
        return "; ".join(self._gaps)

    @cached_property
    def traps_cut(self) -> str | None:
        """A sentence on the URLs that were skipped as traps, if any were. A crawl counts as complete without them."""
        urls = [skip.url for skip in self._index.skips.values() if skip.reason == SkipReason.TRAP]
        if not urls:
            return None
        example = self._index.short_url(urls[0])[:_URL_SHOWN_LENGTH]
        return (
            f"The crawl left out {counted(len(urls), 'URL')} as part of a trap, such as {example}; "
            "what lies there is not checked."
        )

    def caveats(self) -> list[str]:
        """What a reader should know before trusting the result, completeness aside."""
        index = self._index
        unrendered = index.unrendered_count if index.ran_scripts else 0
        routed = sum(1 for page in index.ok_pages.values() if page.loaded == LoadedBy.ROUTE)
        unsettled = sum(1 for page in index.ok_pages.values() if not page.settled)
        turned_away = sum(1 for page in index.pages.values() if turned_crawler_away(page, index))
        held_back = sum(map(had_writes_held_back, index.ok_pages.values()))
        caveats = (
            (unrendered, "page", "took a shortcut and ran no scripts; what scripts do there is not verified."),
            (routed, "page", "took a shortcut by in-app navigation; a full load could differ."),
            (unsettled, "page", "had not finished loading when read, so late links and text may be missing."),
            (held_back, "page", "sent something that --read-only held back, so links and text may be missing."),
            (turned_away, "URL", "turned the crawler away (401, 403, 407 or 429), which is not counted as broken."),
        )
        sentences = [f"{counted(count, noun)} {predicate}" for count, noun, predicate in caveats if count]
        return [*sentences, self.traps_cut] if self.traps_cut else sentences


def _describe_gaps(index: CrawlIndex) -> list[str]:
    states = Counter(index.graph.states)
    skip_reasons = Counter(skip.reason for skip in index.skips.values())
    gaps = {
        "still queued": states[UrlState.QUEUED],
        "failed to load": states[UrlState.FAILED],
        "beyond --max-depth": skip_reasons[SkipReason.DEPTH],
        "behind an unreadable robots.txt": skip_reasons[SkipReason.ROBOTS_UNREACHABLE],
    }
    return [f"{counted(count, 'URL')} {description}" for description, count in gaps.items() if count]
