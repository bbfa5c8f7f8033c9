"""What the view of one page shows beyond its row: its facts, its text, its links, its chain and the bots."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from render_crawler._analysis.bots.results import BotResult
from render_crawler._analysis.bots.verdicts import Verdict
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.fact_changes import ComparedFact, changed_facts
from render_crawler._analysis.derived.indexability import why_not_indexable
from render_crawler._analysis.derived.page_text import counts_main_text
from render_crawler._analysis.shortest_paths import ShortestPaths
from render_crawler._model.bots import Bot
from render_crawler._model.enums import SaveKind
from render_crawler._model.records import Facts, Page
from render_crawler._output.bots.why import describe_verdict
from render_crawler._output.bots.wording import grouped, named
from render_crawler._output.html.data.links import LinkTable
from render_crawler._output.html.data.numbering import Numbering
from render_crawler._output.html.readable_urls import readable_url, with_readable_urls

# The pages beyond either limit are listed, but have no details.
MOST_PAGES = 200_000
MOST_LINKS = 5_000_000
# Stands for a live reading that equals the served one.
_SAME_AS_SERVED = "same"
# In the place of a parent, where a chain begins.
_START = -1
_NOT_REACHED = "no link that such a bot may and can follow leads here"


class _Reading(Struct, array_like=True, gc=False):
    """A page before or after scripts."""

    title: str | None
    description: str | None
    h1: str | None
    canonical: str | None
    robots: str | None
    words: int
    links: int


class _TextChanges(Struct, array_like=True, gc=False):
    words_added: int
    added: tuple[str, ...]
    words_removed: int
    removed: tuple[str, ...]


class _PageDetails(Struct, rename="camel", gc=False):
    served: _Reading | None
    live: _Reading | str | None
    changed: list[ComparedFact]
    # None if the crawl did not compare the two texts.
    text: _TextChanges | None
    why_not_indexable: str | None
    # A position in the block's "botVerdicts".
    bots: int
    screenshot_file: str | None


def details_block(index: CrawlIndex, bot_results: Mapping[Bot, BotResult]) -> dict[str, object]:
    links = LinkTable(index)
    bot_verdicts: Numbering[tuple[Verdict | None, ...]] = Numbering()
    links_by_node: dict[int, list[int]] = {}
    pages: dict[int, _PageDetails] = {}
    link_count = 0
    for node in _nearest_first(index):
        if len(pages) >= MOST_PAGES or link_count >= MOST_LINKS:
            break
        links_by_node[node] = links.links_of(node)
        link_count += len(links_by_node[node])
        if node in index.ok_pages:
            verdicts = tuple(result.verdicts.get(node) for result in bot_results.values())
            pages[node] = _page_details(node, bot_verdicts[verdicts], index)
    reach = index.reach
    # The least able visitor comes first, as in `Reach.easiest_paths`.
    all_paths = dict.fromkeys([reach.without_scripts, reach.with_scripts, reach.by_links, reach.by_any_means])
    return {
        "isShortened": len(links_by_node) < len(index.pages),
        "pages": pages,
        "links": links.rows(),
        "linksBySource": links_by_node,
        "parents": [_parents(paths, len(index.graph)) for paths in all_paths],
        "botVerdicts": [_describe_bots(dict(zip(bot_results, each, strict=True)), index) for each in bot_verdicts],
    }


def _nearest_first(index: CrawlIndex) -> Iterator[int]:
    """The addresses that were loaded."""
    paths = index.reach.by_any_means
    yield from (node for node in paths.nearest_first if node in index.pages)
    yield from (node for node in index.pages if node not in paths)


def _parents(paths: ShortestPaths, node_count: int) -> list[int | None]:
    """By node. None for one that this visitor does not get to."""
    parents: list[int | None] = [None] * node_count
    for node in paths.nearest_first:
        parent = paths.parent(node)
        parents[node] = _START if parent is None else parent
    return parents


def _page_details(node: int, bots: int, index: CrawlIndex) -> _PageDetails:
    page = index.ok_pages[node]
    served = _reading(page.served, index.links[node].served)
    live = _reading(page.live, index.links[node].live)
    return _PageDetails(
        served=served,
        live=_SAME_AS_SERVED if live is not None and live == served else live,
        changed=changed_facts(page.served, page.live, index) if page.served and page.live else [],
        text=_text_changes(page),
        why_not_indexable=why_not_indexable(page, index),
        bots=bots,
        screenshot_file=page.files.get(SaveKind.SCREENSHOT),
    )


def _reading(facts: Facts | None, link_count: int) -> _Reading | None:
    if facts is None:
        return None
    canonical = facts.canonical and readable_url(facts.canonical)
    return _Reading(facts.title, facts.description, facts.h1, canonical, facts.robots, facts.words, link_count)


def _text_changes(page: Page) -> _TextChanges | None:
    if not counts_main_text(page):
        return None
    audit = page.audit
    return _TextChanges(audit.words_added, audit.text_added, audit.words_removed, audit.text_removed)


def _describe_bots(verdicts: Mapping[Bot, Verdict | None], index: CrawlIndex) -> list[str]:
    def describe(bot: Bot) -> tuple[str, str]:
        verdict = verdicts[bot]
        if verdict is None:
            return "Readable by", ""
        why = describe_verdict(verdict, bot, index) or _NOT_REACHED
        return "Missed by" if verdict.reason else "Unknown for", f": {with_readable_urls(why)}"

    return [f"{heading} {named(bots)}{why}." for (heading, why), bots in grouped(verdicts, describe).items()]
