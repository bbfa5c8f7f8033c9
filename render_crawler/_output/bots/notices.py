"""What a log cannot say about the bots, and how to find it out."""

import shlex
from collections.abc import Iterator, Mapping, Sequence

from render_crawler._analysis.bots.page_access import rule_of
from render_crawler._analysis.bots.results import BotResult
from render_crawler._analysis.bots.unloaded_urls import forbidden_urls, refused_urls, unloaded_urls
from render_crawler._analysis.bots.verdicts import Cause
from render_crawler._analysis.coverage import Coverage
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import real_pages
from render_crawler._analysis.notice import Notice
from render_crawler._analysis.requirements import sitemaps_were_read
from render_crawler._analysis.wording import counted
from render_crawler._model.bots import Bot
from render_crawler._model.enums import SkipReason
from render_crawler._output.bots.forbidden_urls import forbidden_url_notices
from render_crawler._output.bots.wording import address, describe_request, grouped, named
from render_crawler._output.commands import inspect_command
from render_crawler._output.sentences import imitation_notice, soft_404_notice
from render_crawler._output.sitemap_notices import unread_sitemap_notice
from render_crawler._policy.not_found import SHELL_WORDS


def bot_notices(index: CrawlIndex, results: Mapping[Bot, BotResult]) -> Iterator[Notice]:
    coverage = Coverage(index)
    if not index.ok_pages:
        arguments = shlex.join([str(index.log), index.start_url])
        yield Notice("No page was loaded.", f"This says why: render-crawl why {arguments}")
    if not coverage.complete:
        yield Notice(coverage.provisional_notice)
    yield from _about_the_way_of_crawling(index)
    yield from _about_unloaded_urls(index, results)
    yield from _about_unknown_pages(index, results)
    yield from _about_doubtful_requests(index, results)
    yield from _about_doubtful_links(index, results)
    yield from _about_risky_requests(index, results)
    if notice := unread_sitemap_notice(index):
        yield notice
    elif sitemaps_were_read(index) is not None and _pages_with(Cause.NOT_REACHED, results):
        text = "Bots may find more pages through a sitemap, if the site has one."
        yield Notice(text, "Crawl with --sitemaps to count those.")
    if soft_404s := len(index.ok_pages) - len(real_pages(index)):
        yield soft_404_notice(soft_404s)
    yield from coverage.doubts_about_pages()
    if coverage.traps_cut:
        yield Notice(coverage.traps_cut)
    if imitated := index.runs.bot:
        yield imitation_notice(imitated, index)
    else:
        text = "A server or firewall may treat bots in its own way, which this crawl does not show."
        yield Notice(text, "A crawl with --as BOT does.")


def _about_the_way_of_crawling(index: CrawlIndex) -> Iterator[Notice]:
    if not index.ran_scripts and not index.runs.bot:
        yield Notice(
            "The crawl ran no JavaScript. So it cannot say what the bots that run it get from a page that has some, "
            "nor find the pages that only JavaScript links to. For the other bots, a page counts as readable if it "
            f"serves {SHELL_WORDS} words of main text."
        )
    if index.runs.may_be_signed_in:
        yield Notice("The crawl was signed in or sent headers of its own. Bots do neither, and may be shown less.")


def _about_unloaded_urls(index: CrawlIndex, results: Mapping[Bot, BotResult]) -> Iterator[Notice]:
    forbidden = [skip.url for skip in index.skips.values() if skip.reason == SkipReason.ROBOTS]
    yield from forbidden_url_notices(index)
    if allowed := [bot for bot in results if len(forbidden_urls(index)[bot]) < len(forbidden)]:
        urls = f"{counted(len(forbidden), 'URL')}, such as {address(forbidden[0], index)}"
        yield Notice(
            f"Unknown: robots.txt kept the crawl itself from {urls}. Some are open to {named(allowed)}, and may link "
            "to pages that count as missed.",
            "On your own site, crawl with --ignore-robots-txt.",
        )
    refused = [index.graph.urls[node] for node in refused_urls(index)]
    if others := sorted(set(unloaded_urls(index)).difference(forbidden, refused)):
        yield Notice(
            f"Unknown: the crawl did not get to, could not load or was turned away from {counted(len(others), 'URL')}, "
            f"such as {address(others[0], index)}."
        )


def _about_unknown_pages(index: CrawlIndex, results: Mapping[Bot, BotResult]) -> Iterator[Notice]:
    lacks_file = bool(_pages_with(Cause.NO_ROBOTS_TXT, results))
    if lacks_file and index.unrecorded_facts:
        text = "Unknown: an earlier release wrote this log, and did not record robots.txt."
        yield Notice(text, "Crawl again with --fresh.")
    elif lacks_file:
        text = "Unknown: the log lacks the robots.txt of some pages."
        yield Notice(text, "Crawl again with --fresh when the site gives it.")
    if undrawn := _pages_with(Cause.NOT_DRAWN, results):
        text = f"Unknown: {counted(len(undrawn), 'page')} showed little text, or only an error, even to the crawl."
        yield Notice(text, _inspect(undrawn, index))
    if textless := _pages_with(Cause.NO_TEXT, results):
        text = f"Unknown: {counted(len(textless), 'page')} showed no main text, and may be blank or all pictures."
        yield Notice(text, _inspect(textless, index))
    if index.runs.bot and (short := _pages_with(Cause.SCRIPTS_NOT_RUN, results)):
        pages = _with_example(short, index)
        yield Notice(f"Unknown: under {SHELL_WORDS} words were served on {pages}, and JavaScript may add more.")
    if gated := _pages_with(Cause.COOKIE_GATE, results):
        pages = _with_example(gated, index)
        yield Notice(f"Unknown: the crawl got {pages}, only on coming back with a cookie, which a bot may not keep.")


def _about_doubtful_links(index: CrawlIndex, results: Mapping[Bot, BotResult]) -> Iterator[Notice]:
    if not index.ran_scripts or _pages_with(Cause.NO_ROBOTS_TXT, results):
        # Another notice then says why the way to a page is in doubt.
        return
    for nodes, bots in grouped(results, lambda bot: _pages_with(Cause.MAY_BE_REACHED, {bot: results[bot]})).items():
        if nodes:
            yield Notice(
                f"Unknown for {named(bots)}: the way to {_with_example(nodes, index)}, may be closed by a cookie, "
                "a forbidden request or the need to scroll.",
                f"A crawl with --as {bots[0].name} shows which are found.",
            )


def _about_doubtful_requests(index: CrawlIndex, results: Mapping[Bot, BotResult]) -> Iterator[Notice]:
    def notice_for(bot: Bot) -> Notice | None:
        nodes = _pages_with(Cause.MAY_NEED_REQUEST, {bot: results[bot]})
        if not nodes:
            return None
        verdict = results[bot].verdicts[nodes[0]]
        rule, request = verdict.rule, verdict.request
        assert rule and request
        return Notice(
            f"what JavaScript does on {counted(len(nodes), 'page')} may depend on a request such as "
            f"{describe_request(request, rule, bot, index)}.",
            _inspect(nodes, index),
        )

    for notice, bots in grouped(results, notice_for).items():
        if notice:
            yield Notice(f"Unknown for {named(bots)}: {notice.text}", notice.hint)


def _about_risky_requests(index: CrawlIndex, results: Mapping[Bot, BotResult]) -> Iterator[Notice]:
    """Only a trial shows how a page with served text takes the loss of a request."""

    def notice_for(bot: Bot) -> Notice | None:
        result = results[bot]
        at_risk = {
            node: request
            for node, page in real_pages(index).items()
            for request in reversed(result.access.forbidden_requests(page))
            if node not in result.verdicts and not request.stops_scripts
        }
        if not at_risk:
            return None
        first = next(iter(at_risk.values()))
        return Notice(
            f"{counted(len(at_risk), 'readable page')} must do without a request such as "
            f"{describe_request(first.url, rule_of(first), bot, index)}. Check that this causes no error view and no "
            "noindex.",
            _inspect(list(at_risk), index),
        )

    for notice, bots in grouped(results, notice_for).items():
        if notice:
            yield Notice(f"For {named(bots)}, {notice.text}", notice.hint)


def _pages_with(cause: Cause, results: Mapping[Bot, BotResult]) -> tuple[int, ...]:
    verdicts = (item for result in set(results.values()) for item in result.counted_verdicts.items())
    return tuple(sorted({node for node, verdict in verdicts if verdict.cause is cause}))


def _with_example(nodes: Sequence[int], index: CrawlIndex) -> str:
    return f"{counted(len(nodes), 'page')}, such as {address(index.graph.urls[nodes[0]], index)}"


def _inspect(nodes: Sequence[int], index: CrawlIndex) -> str:
    return f"See: {inspect_command(index.graph.urls[nodes[0]], index)}"
