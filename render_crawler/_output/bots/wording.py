"""Phrases that the texts about bots share."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from render_crawler._analysis.bots.shut_out import ShutOut
from render_crawler._analysis.bots.verdicts import Rule
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.wording import clipped
from render_crawler._model.audit import NO_SOCKETS, UNREADABLE_ROBOTS_TXT
from render_crawler._model.bots import BOTS, Bot
from render_crawler._policy.robots import ANY_AGENT, RulePlace

_Value = TypeVar("_Value", bound=Hashable)
_LONGEST_ADDRESS = 100


def grouped(bots: Iterable[Bot], value_of: Callable[[Bot], _Value]) -> dict[_Value, list[Bot]]:
    groups: dict[_Value, list[Bot]] = {}
    for bot in bots:
        groups.setdefault(value_of(bot), []).append(bot)
    return groups


def named(bots: Sequence[Bot]) -> str:
    """Such as "Googlebot, bingbot and Applebot"."""
    if len(bots) == len(BOTS):
        return f"all {len(BOTS)} bots"
    *others, last = (bot.title for bot in bots)
    return f"{', '.join(others)} and {last}" if others else last


def address(url: str, index: CrawlIndex) -> str:
    return clipped(index.short_url(url), _LONGEST_ADDRESS)


def describe_rule(rule: Rule, bot: Bot, index: CrawlIndex) -> str:
    """Such as '"Disallow: /paid" (line 2 of /robots.txt, for GPTBot)'."""
    file_name = address(f"{rule.origin}/robots.txt", index)
    quoted_line = f'"{clipped(rule.line, _LONGEST_ADDRESS)}"'
    place = place_of(rule, bot, index)
    if place is None:
        return f"{quoted_line} (in {file_name})"
    return f"{quoted_line} (line {place.line_number:,} of {file_name}, for {_addressees(rule, place, index)})"


def _addressees(rule: Rule, place: RulePlace, index: CrawlIndex) -> str:
    """The bots that the line's group names. One group may have several User-agent lines."""
    if place.agent == ANY_AGENT:
        return "all bots"
    places = filter(None, (place_of(rule, bot, index) for bot in BOTS.values()))
    agents = {each.agent for each in places if each.line_number == place.line_number}
    return "all bots" if ANY_AGENT in agents else named([bot for bot in BOTS.values() if bot.name in agents])


def describe_request(url: str, rule: Rule, bot: Bot, index: CrawlIndex) -> str:
    """One that the bot cannot make, and why."""
    if rule.line == NO_SOCKETS:
        return f"a WebSocket to {address(url, index)}"
    if rule.line == UNREADABLE_ROBOTS_TXT:
        return f"{address(url, index)}, whose robots.txt could not be read"
    return f"{address(url, index)}, which {describe_rule(rule, bot, index)} forbids"


def describe_shut_out(shut_out: ShutOut, index: CrawlIndex) -> str:
    bot, url, status, rule = shut_out
    if rule:
        return f"{bot.title} is shut out: {describe_rule(rule, bot, index)} forbids {url}."
    return f"{bot.title} is shut out: the server refused it with status {status} at {url}."


def place_of(rule: Rule, bot: Bot, index: CrawlIndex) -> RulePlace | None:
    """None for an origin without pages, whose file the log does not hold."""
    file = index.robots_files.get(rule.origin)
    return file.place_of(rule.line, bot.robots_groups) if file else None
