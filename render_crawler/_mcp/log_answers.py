"""The answers that come from a crawl's log. A large log takes seconds, so they are made in a worker process."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import ParamSpec

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.check_registry import all_checks, parse_kinds
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import soft_404s
from render_crawler._analysis.wording import counted
from render_crawler._mcp.option_names import note_lines
from render_crawler._mcp.parts import Answer
from render_crawler._model.enums import EndReason, Outcome, UrlState
from render_crawler._model.errors import CrawlError
from render_crawler._model.loading import Failure
from render_crawler._model.records import Page
from render_crawler._output.bots.report import BotsReport
from render_crawler._output.continuing import ToolCall
from render_crawler._output.formats.text import kind_lines, overview_lines
from render_crawler._output.sentences import verdict
from render_crawler._output.status import Status, read_status
from render_crawler._output.why import explain
from render_crawler._workers.pool import WorkerPool

Arguments = ParamSpec("Arguments")

_LIMITS: dict[str, str] = {EndReason.MAX_PAGES: "max_pages", EndReason.MAX_TIME: "max_seconds"}
_MOST_UNREAD_URLS = 50
_COMMAND = "render-crawl "


async def in_worker(
    workers: WorkerPool, answer: Callable[Arguments, Answer], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Answer:
    result = await workers.run(partial(_answer_or_error, partial(answer, *args, **kwargs)))
    if isinstance(result, Failure):
        raise CrawlError(f"The log could not be read ({result.detail}). Try again, or crawl fewer pages.")
    if isinstance(result, CrawlError):
        raise result
    return result


def _answer_or_error(answer: Callable[[], Answer]) -> Answer | CrawlError:
    """A worker takes any exception for a bug."""
    try:
        return answer()
    except CrawlError as error:
        return error


def crawl_answer(log: Path, notices: Sequence[str]) -> Answer:
    analysis = Analysis(log)
    status = read_status(log)
    heading = [
        f'Log: {log.name}. Pass log="{log.name}" to compare for the findings, or to why for one URL.',
        _ending(status, log.name),
        verdict(analysis),
        *note_lines(notices),
    ]
    lines = ["URLs:", *status.count_lines(), "", *_page_lines(analysis.index), *_unread_lines(analysis.index)]
    return Answer("\n".join(lines), heading)


def comparison_answer(log: Path, kind: str | None, baseline: Path | None) -> Answer:
    if kind:
        kinds = parse_kinds([kind], "compare")
        return _for_an_agent(kind_lines(Analysis(log, baseline, kinds), kinds), log)
    # Advice too, or an agent would take the site for one that needs none.
    analysis = Analysis(log, baseline, named_kinds=all_checks())
    lines = overview_lines(analysis)
    if analysis.findings:
        example = analysis.headings[0].kind
        lines.append(f'For all findings of a kind and how to fix them, call again with a kind: kind="{example}".')
    if any(result.verdicts for result in analysis.bot_results.values()):
        lines += ["", *BotsReport(analysis.index, analysis.bot_results).lines()]
    return _for_an_agent(lines, log)


def why_answer(log: Path, url: str) -> Answer:
    return _for_an_agent(explain(log, url), log)


def _for_an_agent(lines: Iterable[str], log: Path) -> Answer:
    """The reports suggest commands, but the agent has tools, and knows a log only by its name."""
    without_log_commands = [line for line in lines if not (_COMMAND in line and str(log) in line)]
    text = "\n".join(without_log_commands).replace(f"{_COMMAND}inspect ", "inspect_page ")
    return Answer(text.replace(f"{log.parent}{os.sep}", ""))


def _ending(status: Status, name: str) -> str:
    assert status.end is not None
    if status.end.reason == EndReason.FINISHED:
        return "The crawl finished."
    unread = f"{counted(status.counts()[UrlState.QUEUED], 'known URL')} unread"
    advice = ToolCall(name).how_to_continue(status.end.reason)
    if limit := _LIMITS.get(status.end.reason):
        return f"Incomplete: the crawl stopped at {limit}, with {unread}. {advice}"
    return f"Incomplete: the crawl ended with {unread}. {status.end.detail} {advice}"


def _page_lines(index: CrawlIndex) -> Iterator[str]:
    missing = soft_404s(index)
    for page in sorted(index.pages.values(), key=lambda page: (page.depth, page.url)):
        yield f"{page.url}  {'(soft 404)' if page.url in missing else _describe(page)}".rstrip()


def _unread_lines(index: CrawlIndex) -> list[str]:
    graph = index.graph
    queued = (url for url, state in zip(graph.urls, graph.states, strict=True) if state is UrlState.QUEUED)
    shown = list(islice(queued, _MOST_UNREAD_URLS))
    return ["", f"Not read yet (up to {_MOST_UNREAD_URLS}):", *shown] if shown else []


def _describe(page: Page) -> str:
    if page.outcome == Outcome.REDIRECT:
        return f"(redirects to {page.redirect_to})"
    if page.outcome == Outcome.HTTP_ERROR:
        return f"(status {page.status})"
    if page.outcome == Outcome.NOT_HTML:
        return f"(not HTML: {page.content_type or f'status {page.status}'})"
    if page.outcome == Outcome.FAILED:
        return f"(failed: {page.detail})"
    title = f'"{page.title}"' if page.title else ""
    return title if page.settled else f"{title} (may be incomplete)"
