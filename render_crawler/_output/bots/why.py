"""What `why` says about the bots that miss a page."""

from collections.abc import Iterator
from itertools import pairwise

from render_crawler._analysis.bots.page_access import rule_of
from render_crawler._analysis.bots.results import BotResult, results_by_bot
from render_crawler._analysis.bots.unloaded_urls import refused_urls
from render_crawler._analysis.bots.verdicts import Cause, Verdict
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.edges import ABILITY_MASK, TARGET_SHIFT, Ability
from render_crawler._model.bots import Bot
from render_crawler._model.enums import SkipReason
from render_crawler._model.records import Page
from render_crawler._output.bots.wording import address, describe_request, describe_rule, grouped, named

_WORDINGS = {
    Cause.HASH_ROUTE: "it is a hash route, and bots drop what follows the #",
    Cause.NOINDEX: "it asks not to be indexed",
    Cause.NEEDS_SCRIPTS: "its main text cannot be read without JavaScript",
    Cause.SERVED_EMPTY: "it is served as an empty shell, and such a bot runs no JavaScript",
    Cause.STATUS_404: "it comes with status 404",
    Cause.TEXT_REMOVED: "JavaScript takes its main text away",
    Cause.NO_ROBOTS_TXT: "the log does not hold robots.txt",
    Cause.SCRIPTS_NOT_RUN: "the crawl did not run its JavaScript",
    Cause.NOT_DRAWN: "it did not show its text even to the crawl",
    Cause.NO_TEXT: "the crawl found no main text on it, so it is blank or has only pictures or frames",
    Cause.CRAWLED_AS_ANOTHER: "the crawl was made as another bot",
    Cause.COOKIE_GATE: "the crawl got it only on coming back with a cookie",
    Cause.MAY_BE_REACHED: "the log cannot tell whether a bot finds the way there",
}


def describe_bots(node: int, index: CrawlIndex) -> Iterator[str]:
    is_forbidden_to_us = node in index.skips and index.skips[node].reason == SkipReason.ROBOTS
    may_be_a_page = node in index.ok_pages or is_forbidden_to_us or node in refused_urls(index)
    if not index.robots_files or not may_be_a_page:
        return
    results = results_by_bot(index)
    yield ""
    for (heading, explanation), bots in grouped(results, lambda bot: describe_page(node, bot, results[bot])).items():
        subject = f"{heading} {named(bots)}"
        yield f"{subject}: {explanation}." if explanation else f"{subject}."


def describe_verdict(verdict: Verdict, bot: Bot, index: CrawlIndex) -> str | None:
    """None for a page that the bot does not reach, since the reason then lies on the way there."""
    if verdict.rule and verdict.request:
        needs = "its main text, or a part of it, needs" if verdict.reason else "what its JavaScript does may depend on"
        if verdict.request_is_an_example:
            needs += " a request such as"
        return f"{needs} {describe_request(verdict.request, verdict.rule, bot, index)}"
    if verdict.rule and verdict.cause is Cause.PAGE_FORBIDDEN:
        return f"{describe_rule(verdict.rule, bot, index)} forbids it"
    return _WORDINGS.get(verdict.cause)


def describe_page(node: int, bot: Bot, result: BotResult) -> tuple[str, str]:
    """A heading such as "Missed by", and an explanation, which may be empty."""
    index = result.access.index
    if rule := result.access.forbidding_rule(index.graph.urls[node]):
        return "Missed by", f"{describe_rule(rule, bot, index)} forbids it"
    if bot is index.runs.bot and node in refused_urls(index):
        return "Missed by", f"the server refuses it with status {index.pages[node].status}"
    if node not in index.ok_pages:
        return "Unknown for", "the crawl itself was not allowed to load it"
    verdict = result.verdicts.get(node)
    if verdict is None:
        return "Readable by", _describe_reservation(index.ok_pages[node], bot, result)
    heading = "Missed by" if verdict.reason else "Unknown for"
    return heading, describe_verdict(verdict, bot, index) or _describe_way(node, bot, result)


def _describe_reservation(page: Page, bot: Bot, result: BotResult) -> str:
    if page.live is None and result.access.index.ran_scripts:
        return "judging by similar pages, as --mode auto did not run its JavaScript"
    for request in result.access.forbidden_requests(page):
        if not request.stops_scripts:
            lacking = describe_request(request.url, rule_of(request), bot, result.access.index)
            return f"unless it shows an error or sets noindex without {lacking}"
    return ""


def _describe_way(node: int, bot: Bot, result: BotResult) -> str:
    """Says where the easiest chain of links to the page ends for the bot, even if it gets past all that is in doubt."""
    index = result.access.index
    paths = index.reach.easiest_paths(node)
    steps = pairwise(paths.chain(node)) if paths else ()
    reached_steps = [(source, target) for source, target in steps if result.reach.is_possible(source)]
    if not reached_steps:
        return "no link leads there"
    source, target = reached_steps[-1]
    source_address = address(index.graph.urls[source], index)
    if rule := result.reach.stopped_by.get(source):
        return f"the way there leads through {source_address}, which {describe_rule(rule, bot, index)} forbids"
    link = f"the link {source_address} → {address(index.graph.urls[target], index)}"
    return f"{link} {_describe_link(source, target, bot, result)}"


def _describe_link(source: int, target: int, bot: Bot, result: BotResult) -> str:
    access = result.access
    index = access.index
    page = index.pages[source]
    if index.graph.is_route(source):
        return "is on a hash route"
    if access.gets_error(page):
        return "is on a page with status 404"
    ability = min(edge & ABILITY_MASK for edge in index.graph.edges(source) if edge >> TARGET_SHIFT == target)
    if ability == Ability.SEND_FORMS:
        return "is a form"
    if ability == Ability.SCROLL_AND_CLICK:
        return "needs scrolling or a click"
    if ability == Ability.RUN_SCRIPTS:
        for request in access.forbidden_requests(page):
            if request.stops_scripts or index.graph.urls[target] in request.holds_links:
                return f"needs {describe_request(request.url, rule_of(request), bot, index)}"
        if not access.sees_live_page(source, page):
            return (
                "needs JavaScript, which it does not run on a noindex page" if bot.runs_scripts else "needs JavaScript"
            )
    return "is nofollow"
