"""How far a crawl's log can be trusted: what it left unread, and what it read only in part."""

from collections import Counter
from functools import cached_property

from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.answers import answer_at
from render_crawler._analysis.derived.dead_ends import turned_crawler_away
from render_crawler._analysis.derived.search_signals import spelled_as_a_page
from render_crawler._analysis.wording import counted, describe_withheld
from render_crawler._model.enums import LoadedBy, SkipReason, UrlState
from render_crawler._policy.read_only import had_writes_held_back
from render_crawler._urls.parts import is_http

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
        sentences = self.doubts_about_pages()
        if self._index.runs.withheld:
            sentences.append(describe_withheld(self._index.runs.withheld))
        return [*sentences, *filter(None, (self.unverified_addresses, self._unloaded_targets(), self.traps_cut))]

    def doubts_about_pages(self) -> list[str]:
        index = self._index
        unrendered = index.unrendered_count if index.ran_scripts else 0
        routed = sum(1 for page in index.ok_pages.values() if page.loaded == LoadedBy.ROUTE)
        reused = sum(1 for page in index.ok_pages.values() if page.loaded == LoadedBy.PREVIOUS)
        unsettled = sum(1 for page in index.ok_pages.values() if not page.settled)
        turned_away = sum(1 for page in index.pages.values() if turned_crawler_away(page, index))
        held_back = sum(map(had_writes_held_back, index.ok_pages.values()))
        caveats = (
            (unrendered, "page", "took a shortcut and ran no scripts; what scripts do there is not verified."),
            (routed, "page", "took a shortcut by in-app navigation; a full load could differ."),
            (reused, "page", "came from an earlier crawl (--previous); what depends on the date or chance may differ."),
            (unsettled, "page", "had not finished loading, or lacked an answer, so links and text may be missing."),
            (held_back, "page", "sent something that --read-only held back, so links and text may be missing."),
            (turned_away, "URL", "turned the crawler away (401, 403, 407 or 429), which is not counted as broken."),
        )
        return [f"{counted(count, noun)} {predicate}" for count, noun, predicate in caveats if count]

    @cached_property
    def unverified_addresses(self) -> str | None:
        """A sentence on the addresses that --check could neither confirm nor call dead, if there are any."""
        for_check = (url for url, checked in self._index.checked.items() if not checked.no_longer_linked)
        answers = (answer_at(url, self._index) for url in for_check)
        urls = [
            answer.url for answer in answers if answer and not answer.is_known and answer.url in self._index.checked
        ]
        if not urls:
            return None
        example = self._index.checked[urls[0]]
        reason = example.detail or f"status {example.status}"
        return (
            f"--check could not verify {counted(len(urls), 'address', 'addresses')}, such as "
            f"{example.target[:_URL_SHOWN_LENGTH]} ({reason}); that is not counted as broken."
        )

    def _unloaded_targets(self) -> str | None:
        index = self._index
        unloaded = set()
        for page in index.ok_pages.values():
            facts = shown_facts(page)
            for url in filter(None, (facts.canonical, *(url for _, url in facts.hreflang))):
                if url != page.url and is_http(url) and answer_at(spelled_as_a_page(url, index), index) is None:
                    unloaded.add(url)
        if not unloaded or not self.complete or index.unrecorded_facts:
            return None
        remedy = "--check canonicals asks for them"
        if index.has_temporary_urls:
            remedy = "--base-url looks for them in the folder"
        return f"The crawl did not load {counted(len(unloaded), 'canonical or hreflang target')}; {remedy}."


def _describe_gaps(index: CrawlIndex) -> list[str]:
    states = Counter(index.graph.states)
    skip_reasons = Counter(skip.reason for skip in index.skips.values())
    gaps = {
        "still queued": states[UrlState.QUEUED],
        "failed to load": states[UrlState.FAILED],
        "beyond --max-depth": skip_reasons[SkipReason.DEPTH],
        "behind an unreadable robots.txt": skip_reasons[SkipReason.ROBOTS_UNREACHABLE],
    }
    described = [f"{counted(count, 'URL')} {description}" for description, count in gaps.items() if count]
    if not described and index.runs.last_requests_are_due:
        return ["its last checks were cut short"]
    return described
