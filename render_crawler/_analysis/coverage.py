"""How far a crawl's log can be trusted: what it left unread, and what it read only in part."""

from collections.abc import Callable
from functools import cached_property

from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.derived.answers import answer_at
from render_crawler._analysis.derived.dead_ends import turned_crawler_away
from render_crawler._analysis.derived.search_signals import spelled_as_a_page
from render_crawler._analysis.notice import Notice
from render_crawler._analysis.wording import counted, describe_unread_sitemaps, withheld_notice
from render_crawler._model.enums import LoadedBy, SkipReason, UrlState
from render_crawler._model.records import Page
from render_crawler._policy.read_only import had_writes_held_back
from render_crawler._urls.parts import is_http

_URL_SHOWN_LENGTH = 100


class Coverage:
    def __init__(self, index: CrawlIndex) -> None:
        self._index = index
        # What keeps the crawl from being complete, each with the nodes that it counts.
        self.gaps = _describe_gaps(index)

    @property
    def complete(self) -> bool:
        return not self.gaps

    @property
    def shortfall(self) -> str:
        """What keeps the crawl from being complete, as part of a sentence."""
        return "; ".join(self.gaps)

    @property
    def provisional_notice(self) -> str:
        """For an incomplete crawl."""
        return f"Provisional: the crawl is incomplete ({self.shortfall}). An unread page may hold a missing link."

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

    def notices(self) -> list[Notice]:
        """What a reader should know before trusting the result, completeness aside."""
        withheld = self._index.runs.withheld
        end = self._index.runs.end
        others = (
            Notice(describe_unread_sitemaps(end.unread_sitemaps)) if end and end.unread_sitemaps else None,
            withheld_notice(withheld) if withheld else None,
            self._unverified_addresses(),
            self._unloaded_targets(),
            Notice(self.traps_cut) if self.traps_cut else None,
        )
        return [*self.doubts_about_pages(), *filter(None, others)]

    def doubts_about_pages(self) -> dict[Notice, list[int]]:
        """Each with the nodes that it counts."""
        index = self._index
        unrendered = self._ok_nodes(lambda page: page.live is None) if index.ran_scripts else []
        routed = self._ok_nodes(lambda page: page.loaded == LoadedBy.ROUTE)
        reused = self._ok_nodes(lambda page: page.loaded == LoadedBy.PREVIOUS)
        unsettled = self._ok_nodes(lambda page: not page.settled)
        turned_away = [node for node, page in index.pages.items() if turned_crawler_away(page, index)]
        held_back = self._ok_nodes(had_writes_held_back)
        doubts = {}

        def add(nodes: list[int], predicate: str, option: str = "", noun: str = "page") -> None:
            if nodes:
                hint = f"That is due to {option}." if option else ""
                doubts[Notice(f"{counted(len(nodes), noun)} {predicate}", hint)] = nodes

        add(unrendered, "loaded without JavaScript; what JavaScript does there is not verified.", "--mode auto")
        add(routed, "loaded by in-app navigation; a full load could differ.", "--mode auto")
        add(reused, "came from an earlier crawl; what depends on the date or chance may differ.", "--previous")
        add(unsettled, "had not finished loading, or lacked an answer, so links and text may be missing.")
        add(held_back, "sent something that the crawl held back, so links and text may be missing.", "--read-only")
        add(turned_away, "refused the crawl (401, 403, 407 or 429), which is not counted as broken.", noun="URL")
        return doubts

    def _unverified_addresses(self) -> Notice | None:
        """Those that --check could neither confirm nor call dead."""
        for_check = (url for url, checked in self._index.checked.items() if not checked.no_longer_linked)
        answers = (answer_at(url, self._index) for url in for_check)
        urls = [
            answer.url for answer in answers if answer and not answer.is_known and answer.url in self._index.checked
        ]
        if not urls:
            return None
        example = self._index.checked[urls[0]]
        reason = example.detail or f"status {example.status}"
        return Notice(
            f"The crawl could not verify {counted(len(urls), 'address', 'addresses')}, such as "
            f"{example.target[:_URL_SHOWN_LENGTH]}; that is not counted as broken.",
            f"What --check got there: {reason}.",
        )

    def _ok_nodes(self, is_wanted: Callable[[Page], bool]) -> list[int]:
        return [node for node, page in self._index.ok_pages.items() if is_wanted(page)]

    def _unloaded_targets(self) -> Notice | None:
        index = self._index
        unloaded = set()
        for page in index.ok_pages.values():
            facts = shown_facts(page)
            for url in filter(None, (facts.canonical, *(url for _, url in facts.hreflang))):
                if url != page.url and is_http(url) and answer_at(spelled_as_a_page(url, index), index) is None:
                    unloaded.add(url)
        if not unloaded or not self.complete or index.unrecorded_facts:
            return None
        remedy = "--check canonicals asks for them."
        if index.has_temporary_urls:
            remedy = "--base-url looks for them in the folder."
        return Notice(f"The crawl did not load {counted(len(unloaded), 'canonical or hreflang target')}.", remedy)


def _describe_gaps(index: CrawlIndex) -> dict[str, list[int]]:
    def in_state(wanted: UrlState) -> list[int]:
        return [node for node, state in enumerate(index.graph.states) if state is wanted]

    def skipped_for(reason: SkipReason) -> list[int]:
        return [node for node, skip in index.skips.items() if skip.reason == reason]

    gaps = {
        "still queued": in_state(UrlState.QUEUED),
        "failed to load": in_state(UrlState.FAILED),
        "beyond the depth limit": skipped_for(SkipReason.DEPTH),
        "behind an unreadable robots.txt": skipped_for(SkipReason.ROBOTS_UNREACHABLE),
    }
    described = {f"{counted(len(nodes), 'URL')} {description}": nodes for description, nodes in gaps.items() if nodes}
    if not described and index.runs.last_requests_are_due:
        return {"its last checks were cut short": []}
    return described
