"""The one change that helps a bot most. A few likely ones are each tried on the whole link graph."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from render_crawler._analysis.bots.change import Change
from render_crawler._analysis.bots.followed_links import followed_links
from render_crawler._analysis.bots.page_access import rule_of
from render_crawler._analysis.bots.results import BotResult
from render_crawler._analysis.bots.verdicts import Cause, Reason, Rule
from render_crawler._analysis.derived.page_text import failed_to_draw, is_text_served
from render_crawler._analysis.derived.search_signals import defers_to_another_page
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.edges import TARGET_SHIFT, is_form

_TRIED_OF_EACH_SORT = 3
# Prerendering every page that scripts touch is much work, and is advised only if it gains this many times more.
_ADVANTAGE_OF_PRERENDERING_ALL = 2


class Effect(NamedTuple):
    change: Change
    # The nodes of the pages that become readable.
    gained: list[int]
    # Those whose present reason goes away, though another then applies.
    still_missed: list[int]
    # True if the crawl saw some of the gained pages only blank, so that they may not exist.
    is_upper_bound: bool

    @property
    def size(self) -> tuple[int, int]:
        return len(self.gained), len(self.still_missed)


def best_change(result: BotResult) -> Effect | None:
    """None if no change that we know of would help. Of two that do the same, the smaller is taken."""
    if not any(verdict.reason for verdict in result.counted_verdicts.values()):
        return None
    effects = [_effect_of(change, result) for change in _likely_changes(result)]
    best = max(effects, key=lambda effect: effect.size, default=None)
    if not result.access.bot.runs_scripts:
        for_all = _effect_of(Change(prerendered=_scripted_pages(result, with_links=True)), result)
        if len(for_all.gained) > _ADVANTAGE_OF_PRERENDERING_ALL * len(best.gained if best else ()):
            return for_all
    return best if best and any(best.size) else None


def _effect_of(change: Change, before: BotResult) -> Effect:
    """Leaves out what the site keeps from search on purpose, such as the copies of a post that "Reply" leads to."""
    index = before.access.index
    after = BotResult(index, before.access.bot, change)
    gained = []
    still_missed = []
    is_upper_bound = False
    for node, verdict in before.counted_verdicts.items():
        if verdict.reason is None or defers_to_another_page(index.ok_pages[node], index):
            continue
        if node not in after.verdicts:
            gained.append(node)
            is_upper_bound |= verdict.cause is Cause.SERVED_EMPTY
        elif verdict.cause is Cause.REQUEST_FORBIDDEN and after.verdicts[node].cause is Cause.NOT_DRAWN:
            gained.append(node)
            is_upper_bound = True
        elif after.verdicts[node].reason not in (verdict.reason, Reason.NOINDEX):
            still_missed.append(node)
    return Effect(change, gained, still_missed, is_upper_bound)


def _likely_changes(result: BotResult) -> Iterator[Change]:
    causes = {verdict.cause for verdict in result.counted_verdicts.values()}
    for rule, _count in _rules_in_the_way(result).most_common(_TRIED_OF_EACH_SORT):
        yield Change(dropped_rule=rule)
    if Cause.NOT_REACHED in causes:
        for node, _count in _pages_behind(result).most_common(_TRIED_OF_EACH_SORT):
            yield Change(page_with_plain_links=node)
    if Cause.STATUS_404 in causes:
        yield Change(answers_with_200=True)
    if Cause.HASH_ROUTE in causes:
        yield Change(uses_paths_for_routes=True)
    if not result.access.bot.runs_scripts and (scripted := _scripted_pages(result, with_links=False)):
        yield Change(prerendered=scripted)
    if Cause.NOINDEX in causes:
        yield Change(drops_noindex=True)


def _rules_in_the_way(result: BotResult) -> Counter[Rule]:
    """With how many URLs each keeps from the bot at first hand."""
    index = result.access.index
    rules = Counter(verdict.rule for verdict in result.counted_verdicts.values() if verdict.rule and verdict.reason)
    rules.update(rule for node, rule in result.reach.stopped_by.items() if node in index.pages)
    for page in index.ok_pages.values():
        for request in result.access.forbidden_requests(page):
            if request.stops_scripts or request.holds_links:
                rules[rule_of(request)] += max(1, len(request.holds_links))
    return rules


def _pages_behind(result: BotResult) -> Counter[int]:
    """For each node that the bot loads, about how many unreached URLs its unfollowed links lead to.

    Each URL counts for one node only, which keeps this to one pass over the links.
    """
    access = result.access
    graph = access.index.graph
    counted: set[int] = set()
    counts: Counter[int] = Counter()
    for source in access.index.reach.by_any_means.nearest_first:
        page = access.index.pages.get(source)
        if page is None or not result.reach.loads(source) or graph.is_route(source) or access.gets_error(page):
            continue
        pending = [edge >> TARGET_SHIFT for edge in graph.edges(source) if not is_form(edge)]
        while pending:
            node = pending.pop()
            if node in counted or result.reach.is_certain(node) or node not in access.index.pages:
                continue
            counted.add(node)
            if not access.forbidding_rule(graph.urls[node]):
                counts[source] += 1
                pending += followed_links(node, access).certain
    return counts


def _scripted_pages(result: BotResult, *, with_links: bool) -> frozenset[int]:
    """Those whose text needs scripts, and `with_links` those to which scripts add links. No hash route has a file."""
    index = result.access.index
    served_empty = (node for node, verdict in result.counted_verdicts.items() if verdict.cause is Cause.SERVED_EMPTY)
    return frozenset(served_empty).union(
        node
        for node, page in real_pages(index).items()
        if page.live and not index.graph.is_route(node) and not result.access.forbidding_rule(page.url)
        # What is blank with scripts too would be prerendered blank.
        if not failed_to_draw(page)
        if not is_text_served(page, index) or (with_links and index.links[node].js_only)
    )
