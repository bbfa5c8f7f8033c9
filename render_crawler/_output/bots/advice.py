"""Puts into words the change that helps each bot most."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping
from typing import NamedTuple

from render_crawler._analysis.bots.best_change import Effect, best_change
from render_crawler._analysis.bots.change import Change
from render_crawler._analysis.bots.followed_links import followed_links
from render_crawler._analysis.bots.page_access import rule_of
from render_crawler._analysis.bots.results import BotResult
from render_crawler._analysis.bots.verdicts import Reason, Rule
from render_crawler._analysis.crawl_index import CrawlIndex, shown_facts
from render_crawler._analysis.edges import ABILITY_MASK, NOFOLLOW, TARGET_SHIFT, Ability, costs_a_click, is_form
from render_crawler._analysis.wording import counted, listed
from render_crawler._model.bots import Bot
from render_crawler._output.bots.wording import address, describe_rule, grouped, named, place_of

_EXAMPLES = 3


class Recommendation(NamedTuple):
    """One change, which helps each of some bots most."""

    action: str
    effects: dict[Bot, Effect]


def recommendations(results: Mapping[Bot, BotResult]) -> list[Recommendation]:
    effects_by_result = {result: best_change(result) for result in set(results.values())}
    effects = {bot: effect for bot, result in results.items() if (effect := effects_by_result[result])}

    def edit_for(bot: Bot) -> Hashable:
        change = effects[bot].change
        if change.dropped_rule is None:
            return change, _describe_change(change, bot, results[bot])
        # Groups of robots.txt may have the same rule, each on a line of its own.
        return change, describe_rule(change.dropped_rule, bot, results[bot].access.index)

    found = []
    for bots in grouped(effects, edit_for).values():
        first = bots[0]
        action = _describe_change(effects[first].change, first, results[first])
        found.append(Recommendation(action, {bot: effects[bot] for bot in bots}))
    return found


def advice_lines(index: CrawlIndex, results: Mapping[Bot, BotResult]) -> Iterator[str]:
    recommended = recommendations(results)
    if recommended:
        yield "The change that helps most"
    for recommendation in recommended:
        yield from _recommendation_lines(recommendation, index)
    dropped_rules = {bot: effect.change.dropped_rule for each in recommended for bot, effect in each.effects.items()}
    remarks = grouped(results, lambda bot: _about_other_rule(dropped_rules.get(bot), bot, results[bot]))
    for remark, bots in remarks.items():
        if remark:
            yield f"For {named(bots)}, {remark}"


def _recommendation_lines(recommendation: Recommendation, index: CrawlIndex) -> Iterator[str]:
    action, effects = recommendation
    yield f"  For {named(list(effects))}:"
    yield f"    {action}"
    gains = grouped(effects, lambda bot: _gain(effects[bot], index))
    for gain, bots in gains.items():
        yield f"    {gain}" if len(gains) == 1 else f"    {named(bots)}: {gain}"


def _about_other_rule(dropped_rule: Rule | None, bot: Bot, result: BotResult) -> str:
    """Names the line behind the `robots` column, if the advice does not."""
    verdicts = result.counted_verdicts.values()
    rules = Counter(verdict.rule for verdict in verdicts if verdict.rule and verdict.reason is Reason.ROBOTS)
    for rule, count in rules.most_common(1):
        if rule != dropped_rule:
            return f"robots.txt forbids {counted(count, 'page')} by {describe_rule(rule, bot, result.access.index)}."
    return ""


def _gain(effect: Effect, index: CrawlIndex) -> str:
    if not effect.gained:
        pages = counted(len(effect.still_missed), "page")
        examples = _examples(effect.still_missed, index)
        return f"That removes one obstacle for {pages}, but others remain: {examples}"
    limit = "Up to " if effect.is_upper_bound else ""
    return f"{limit}{counted(len(effect.gained), 'more page')} can then be read: {_examples(effect.gained, index)}"


def _describe_change(change: Change, bot: Bot, result: BotResult) -> str:
    index = result.access.index
    if change.dropped_rule:
        return _about_rule(change.dropped_rule, bot, result)
    if change.page_with_plain_links is not None:
        return _about_links(change.page_with_plain_links, result)
    if change.prerendered:
        pages = counted(len(change.prerendered), "page")
        return f"Prerender the {pages} whose text or links come from JavaScript, or render on the server."
    if change.uses_paths_for_routes:
        return "Switch the router from hash routes to paths."
    if change.answers_with_200:
        return f"Have {index.origin} answer the app's routes with status 200 in place of 404."
    return "Remove noindex, unless it is there on purpose."


def request_forbidden_by(rule: Rule, result: BotResult) -> str | None:
    """One that a page makes, if there is any."""
    pages = result.access.index.ok_pages.values()
    requests = (request for page in pages for request in result.access.forbidden_requests(page))
    return next((request.url for request in requests if rule_of(request) == rule), None)


def _about_rule(rule: Rule, bot: Bot, result: BotResult) -> str:
    index = result.access.index
    if not rule.is_a_line:
        return "Send the content in the HTML or by an ordinary request, and not over a WebSocket."
    place = place_of(rule, bot, index)
    action = f"Remove {describe_rule(rule, bot, index)}"
    if place is None or place.is_only_rule:
        action = f'Change {describe_rule(rule, bot, index)} to a bare "Disallow:" (its group needs a rule)'
    if needed := request_forbidden_by(rule, result):
        return f"{action}. It forbids requests such as {address(needed, index)}."
    return f"{action}, unless it is there on purpose."


def _about_links(node: int, result: BotResult) -> str:
    """Speaks of the commonest sort among the links that the bot does not follow."""
    index = result.access.index
    page = address(index.graph.urls[node], index)
    followed = set(followed_links(node, result.access).certain)
    edges = [edge for edge in index.graph.edges(node) if edge >> TARGET_SHIFT not in followed and not is_form(edge)]
    unreached = [edge for edge in edges if not result.reach.is_certain(edge >> TARGET_SHIFT)]
    if not all(map(costs_a_click, unreached)):
        return f"Replace the JavaScript redirect from {page} with an HTTP redirect."
    [(ability, _count)] = Counter(edge & ABILITY_MASK for edge in unreached).most_common(1)
    is_nofollow_page = result.access.is_told("nofollow", shown_facts(index.pages[node]))
    how = ", without nofollow" if is_nofollow_page or any(edge & NOFOLLOW for edge in unreached) else ""
    if ability == Ability.SCROLL_AND_CLICK:
        return f"Put the links that scrolling or clicking adds to {page} in its served HTML{how}."
    if ability == Ability.RUN_SCRIPTS and not _has_only_nofollow_in_the_way(node, result):
        return f"Put the links that JavaScript adds to {page} in its served HTML{how}."
    return f"Remove nofollow from {page}."


def _has_only_nofollow_in_the_way(node: int, result: BotResult) -> bool:
    page = result.access.index.pages[node]
    return result.access.sees_live_page(node, page) and not result.access.forbidden_requests(page)


def _examples(nodes: Collection[int], index: CrawlIndex) -> str:
    first = [address(index.graph.urls[node], index) for node in sorted(nodes)[:_EXAMPLES]]
    return listed(first, unlisted=len(nodes) - len(first))
