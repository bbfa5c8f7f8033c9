"""What a log cannot say about the bots, and how to find it out."""

from collections.abc import Iterator, Mapping

from render_crawler._analysis.bots.results import BotResult, unloaded_urls
from render_crawler._analysis.bots.verdicts import Cause
from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.requirements import sitemaps_were_read
from render_crawler._analysis.wording import counted
from render_crawler._model.bots import Bot
from render_crawler._model.enums import SkipReason
from render_crawler._output.bots.wording import address, describe_rule, grouped, named
from render_crawler._output.inspect_command import inspect_command
from render_crawler._policy.not_found import SHELL_WORDS


def caveats(index: CrawlIndex, results: Mapping[Bot, BotResult]) -> Iterator[str]:
    coverage = Coverage(index)
    if not coverage.complete:
        yield f"Provisional: the crawl is incomplete ({coverage.shortfall}). An unread page may hold a missing link."
    yield from _about_the_way_of_crawling(index)
    yield from _about_unloaded_urls(index, results)
    yield from _about_unknown_pages(index, results)
    if sitemaps_were_read(index) is not None and _pages_with(Cause.NOT_REACHED, results):
        is_named = any(file.rules_for(()).sitemaps for file in index.robots_files.values())
        sitemap = "the sitemap that robots.txt names" if is_named else "a sitemap, if the site has one"
        yield f"Bots may find more pages through {sitemap}. Crawl with --sitemaps to count those."
    if soft_404s := len(index.ok_pages) - len(real_pages(index)):
        yield f"Not counted among the pages: {counted(soft_404s, 'soft 404')}."
    if unsettled := sum(not page.settled for page in index.ok_pages.values()):
        yield f"{counted(unsettled, 'page')} had not finished loading, so links and text may be missing."
    if coverage.traps_cut:
        yield coverage.traps_cut
    if imitated := index.runs.bot:
        yield f"The crawl was made as {imitated.title}, and saw only what that bot is shown. Without --as it sees more."
    else:
        yield "A server or firewall may treat bots in its own way, which only a crawl with --as BOT shows."


def _about_the_way_of_crawling(index: CrawlIndex) -> Iterator[str]:
    if not index.ran_scripts:
        yield (
            "The crawl ran no scripts. So it cannot judge a page with scripts for the bots that run them, nor find the "
            "pages that only scripts link to. For the other bots, a page counts as readable if it serves "
            f"{SHELL_WORDS} words of main text."
        )
    if index.options.get("header") or index.options.get("storage_state"):
        yield "The crawl was signed in or sent headers of its own. Bots do neither, and may be shown less."


def _about_unloaded_urls(index: CrawlIndex, results: Mapping[Bot, BotResult]) -> Iterator[str]:
    forbidden = [skip.url for skip in index.skips.values() if skip.reason == SkipReason.ROBOTS]
    if forbidden:
        urls = f"{counted(len(forbidden), 'URL')}, such as {address(forbidden[0], index)}"
        beginning = f"Unknown: robots.txt kept the crawl itself from {urls}."
        allowed = [bot for bot, result in results.items() if not all(map(result.access.forbidding_rule, forbidden))]
        if allowed:
            yield f"{beginning} Some are open to {named(allowed)}; on your own site, crawl with --ignore-robots-txt."
        else:
            yield f"{beginning} It keeps every bot out of there too."
    if others := sorted(set(unloaded_urls(index)).difference(forbidden)):
        yield (
            f"Unknown: the crawl did not get to, could not load or was turned away from {counted(len(others), 'URL')}, "
            f"such as {address(others[0], index)}."
        )


def _about_unknown_pages(index: CrawlIndex, results: Mapping[Bot, BotResult]) -> Iterator[str]:
    lacks_file = bool(_pages_with(Cause.NO_ROBOTS_TXT, results))
    if lacks_file and index.unrecorded_facts:
        yield "Unknown: an earlier release wrote this log, and did not record robots.txt. Crawl again with --fresh."
    elif lacks_file:
        yield "Unknown: the log lacks the robots.txt of some pages. Crawl again with --fresh when the site gives it."
    if undrawn := _pages_with(Cause.NOT_DRAWN, results):
        yield f"Unknown: {counted(len(undrawn), 'page')} showed no text even to the crawl. {_inspect(undrawn, index)}"
    for sentence, bots in grouped(results, lambda bot: _about_doubtful_requests(bot, results[bot])).items():
        if sentence:
            yield f"Unknown for {named(bots)}: {sentence}"
    if not lacks_file and index.ran_scripts:
        for nodes, bots in grouped(results, lambda bot: _pages_with(Cause.MAY_BE_REACHED, {bot: results[bot]})).items():
            if nodes:
                yield (
                    f"Unknown for {named(bots)}: the way to {counted(len(nodes), 'page')}, such as "
                    f"{address(index.graph.urls[nodes[0]], index)}, has a link that loads as it comes into view, or "
                    f"that may need a forbidden request. A crawl with --as {bots[0].name} shows which it finds."
                )


def _about_doubtful_requests(bot: Bot, result: BotResult) -> str:
    index = result.access.index
    nodes = _pages_with(Cause.MAY_NEED_REQUEST, {bot: result})
    if not nodes:
        return ""
    _cause, rule, request = result.verdicts[nodes[0]]
    assert rule and request
    obstacle = f"{describe_rule(rule, bot, index)} forbids" if rule.line else "is a WebSocket"
    return (
        f"the text of {counted(len(nodes), 'page')} may need a request such as {address(request, index)}, "
        f"which {obstacle}. {_inspect(nodes, index)}"
    )


def _pages_with(cause: Cause, results: Mapping[Bot, BotResult]) -> tuple[int, ...]:
    verdicts = (item for result in set(results.values()) for item in result.counted_verdicts.items())
    return tuple(sorted({node for node, verdict in verdicts if verdict.cause is cause}))


def _inspect(nodes: tuple[int, ...], index: CrawlIndex) -> str:
    return f"See: {inspect_command(index.graph.urls[nodes[0]], index)}"
