"""What each bot can read: on the whole site, and section by section. The numbers are those of `bots`."""

import re
from collections.abc import Hashable, Mapping
from typing import NamedTuple

from render_crawler._analysis.bots.best_change import Effect
from render_crawler._analysis.bots.results import BotResult
from render_crawler._analysis.bots.unloaded_urls import (
    forbidden_sitemap_urls,
    forbidden_urls,
    unloaded_urls,
    urls_refused_to,
)
from render_crawler._analysis.bots.verdicts import Reason
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.wording import counted
from render_crawler._model.bots import BOTS, Bot
from render_crawler._output.bots.advice import Recommendation, recommendations, request_forbidden_by
from render_crawler._output.bots.wording import grouped, named
from render_crawler._output.html.page_filters import Choice, Filter, PageFilters
from render_crawler._output.html.readable_urls import with_readable_urls
from render_crawler._output.html.routes import Count

REASON_LABELS = {
    Reason.ROBOTS: "Kept out by robots.txt",
    Reason.LINKS: "Cannot be found",
    Reason.NOINDEX: "Marked noindex",
    Reason.CONTENT: "Found, but cannot be read",
}
_HOME_IN_A_SENTENCE = re.compile(r"\b(?P<preposition>to|on|from) /(?= |\.$)")


class BotGroup(NamedTuple):
    """Bots that fare alike on every page."""

    bots: list[Bot]
    name: str
    readable: Count
    missed: Count
    missed_by_reason: dict[Reason, Count]
    unknown_pages: Count
    # The addresses that robots.txt forbids to these bots, and that the crawl did not load.
    forbidden_addresses: Count
    # Those at which the server turned away the bot of --as.
    refused_addresses: Count
    # These two have the addresses that the crawl did not load, as `bots` counts them.
    all_by_reason: dict[Reason, Count]
    all_unknown: Count
    # By the section's name.
    missed_by_section: dict[str, Count]
    unknown_by_section: dict[str, Count]


class BotFix(NamedTuple):
    """The change that helps some bots most."""

    bots: list[Bot]
    name: str
    action: str
    effect: Effect
    # The pages that become readable. If there are none, those that lose their first obstacle.
    pages: Count
    # Empty unless that is the change.
    to_prerender: Count
    # True if it takes away a rule that forbids what pages ask for, and not the pages.
    frees_requests: bool


def missed_by_some_bot(results: Mapping[Bot, BotResult]) -> set[int]:
    verdicts = (item for result in set(results.values()) for item in result.counted_verdicts.items())
    return {node for node, verdict in verdicts if verdict.reason}


def bot_groups(index: CrawlIndex, results: Mapping[Bot, BotResult], filters: PageFilters) -> list[BotGroup]:
    """Those that miss the most come first. `filters` must have the sections."""

    def fate_of(bot: Bot) -> Hashable:
        reasons = frozenset((node, verdict.reason) for node, verdict in results[bot].counted_verdicts.items())
        return bot.runs_scripts, reasons, frozenset(forbidden_urls(index)[bot]), bool(urls_refused_to(bot, index))

    groups = [_group(bots, results[bots[0]], index, filters) for bots in grouped(results, fate_of).values()]
    return sorted(groups, key=_miss_counts, reverse=True)


def _miss_counts(group: BotGroup) -> tuple[int, int]:
    return group.missed.number + group.refused_addresses.number, group.forbidden_addresses.number


def why_search_is_kept_out(groups: list[BotGroup], page_count: int, forbidden_entries: Count) -> str:
    """A sentence, if that is so for most of the site or for what the sitemap lists.

    A verdict on JavaScript alone would then read as an all-clear.
    """
    for reason, subject in ((Reason.ROBOTS, "robots.txt"), (Reason.NOINDEX, "noindex")):
        for group in groups:
            count = group.missed_by_reason[reason].number
            if group.bots[0].runs_scripts and count > page_count / 2:
                return f"But {subject} keeps {group.name} from {counted(count, 'page')}."
    if forbidden_entries.number:
        return f"But robots.txt keeps search bots from {forbidden_entries.number:,} more in the sitemap."
    return ""


def sitemap_urls_kept_from_search(index: CrawlIndex, filters: PageFilters) -> Count:
    """Of the addresses that the crawl did not load."""
    nodes = {node for bot in BOTS.values() if bot.feeds_search for node in forbidden_sitemap_urls(bot, index)}
    return filters.add_list("listed-but-forbidden", "In a sitemap, but forbidden to a search bot", sorted(nodes))


def sections_worst_for_bots(groups: list[BotGroup], filters: PageFilters) -> list[Choice]:
    def miss_count(section: Choice) -> int:
        return sum(group.missed_by_section[section.value].number * len(group.bots) for group in groups)

    return sorted(filters.choices[Filter.SECTION].values(), key=miss_count, reverse=True)


def bot_fixes(results: Mapping[Bot, BotResult], filters: PageFilters) -> list[list[BotFix]]:
    """A list for each change, since its bots may gain different pages."""
    return [_fixes_of(recommendation, results, filters) for recommendation in recommendations(results)]


def _fixes_of(recommendation: Recommendation, results: Mapping[Bot, BotResult], filters: PageFilters) -> list[BotFix]:
    effects = recommendation.effects
    action = with_readable_urls(_HOME_IN_A_SENTENCE.sub(r"\g<preposition> the home page", recommendation.action))
    bots_by_nodes = grouped(effects, lambda bot: frozenset(effects[bot].gained or effects[bot].still_missed))
    fixes = []
    for nodes, bots in bots_by_nodes.items():
        name = named(bots)
        key = bots[0].name
        effect = effects[bots[0]]
        pages = filters.add_list(f"fix-for-{key}", f"Helped for {name} by: {action}", nodes)
        to_prerender = filters.add_list(f"prerender-for-{key}", f"To prerender for {name}", effect.change.prerendered)
        rule = effect.change.dropped_rule
        frees_requests = rule is not None and request_forbidden_by(rule, results[bots[0]]) is not None
        fixes.append(BotFix(bots, name, action, effect, pages, to_prerender, frees_requests))
    return fixes


def _group(bots: list[Bot], result: BotResult, index: CrawlIndex, filters: PageFilters) -> BotGroup:
    name = named(bots)
    key = bots[0].name
    verdicts = result.counted_verdicts

    def add(suffix: str, label: str, nodes: list[int]) -> Count:
        return filters.add(Filter.BOT, f"{key}-{suffix}", f"{label} {name}", nodes)

    def with_reason(reason: Reason | None) -> list[int]:
        return [node for node, verdict in verdicts.items() if verdict.reason is reason]

    unknown = with_reason(None)
    forbidden = forbidden_urls(index)[bots[0]]
    refused = urls_refused_to(bots[0], index)
    explained = {*forbidden, *refused}
    unloaded = [node for url in unloaded_urls(index) if (node := index.graph.nodes[url]) not in explained]
    readable = add("readable", "Readable by", [node for node in real_pages(index) if node not in verdicts])
    missed = add("missed", "Missed by", [node for node, verdict in verdicts.items() if verdict.reason])
    by_reason = {reason: add(reason, f"{label}:", with_reason(reason)) for reason, label in REASON_LABELS.items()}
    all_by_reason = dict(by_reason)
    if forbidden:
        kept_out = [*with_reason(Reason.ROBOTS), *forbidden]
        all_by_reason[Reason.ROBOTS] = filters.add_list(f"kept-from-{key}", f"Forbidden to {name}", kept_out)
    return BotGroup(
        bots=bots,
        name=name,
        readable=readable,
        missed=missed,
        missed_by_reason=by_reason,
        unknown_pages=add("unknown", "Unknown for", unknown),
        forbidden_addresses=filters.add_list(f"forbidden-to-{key}", f"Not loaded, and forbidden to {name}", forbidden),
        refused_addresses=filters.add_list(f"refused-to-{key}", f"Refused to {name} by the server", refused),
        all_by_reason=all_by_reason,
        all_unknown=filters.add_list(f"unknown-for-{key}", f"Unknown for {name}", [*unknown, *unloaded]),
        missed_by_section=filters.counts_by_section(Filter.BOT, f"{key}-missed"),
        unknown_by_section=filters.counts_by_section(Filter.BOT, f"{key}-unknown"),
    )
