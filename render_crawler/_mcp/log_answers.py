"""The answers that come from a crawl's log. A large log takes seconds, so they are made in a worker process."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import ParamSpec

from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.bots.results import results_by_bot
from render_crawler._analysis.check import Severity
from render_crawler._analysis.check_registry import all_checks, parse_kinds
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._analysis.derived.soft_404s import soft_404s
from render_crawler._analysis.wording import counted
from render_crawler._mcp.option_names import with_argument_names
from render_crawler._mcp.parts import Answer
from render_crawler._model.enums import EndReason, Outcome, UrlState
from render_crawler._model.errors import CrawlError
from render_crawler._model.loading import Failure
from render_crawler._model.records import Page
from render_crawler._output.bots.report import BotsReport
from render_crawler._output.export.choices import Format, Listing
from render_crawler._output.export.listings import table_of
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
        *(f"Note: {with_argument_names(notice)}" for notice in notices),
    ]
    lines = ["URLs:", *status.count_lines(), "", *_page_lines(analysis.index), *_unread_lines(log)]
    return Answer("\n".join(lines), heading)


def comparison_answer(log: Path, kind: str | None, baseline: Path | None) -> Answer:
    kinds = parse_kinds([kind], "compare") if kind else []
    analysis = Analysis(log, baseline, kinds)
    if kinds:
        return _for_an_agent(kind_lines(analysis, kinds), log)
    lines = overview_lines(analysis)
    if analysis.findings:
        example = analysis.headings[0].kind
        lines.append(f'For all findings of a kind and how to fix them, call again with a kind: kind="{example}".')
    lines += _advice_lines(log, baseline)
    if any(result.verdicts for result in results_by_bot(analysis.index).values()):
        lines += ["", *BotsReport(log).lines()]
    return _for_an_agent(lines, log)


def _advice_lines(log: Path, baseline: Path | None) -> list[str]:
    """The overview leaves advice out, and an agent would take that for a site that needs none."""
    kinds = [kind for kind, check in all_checks().items() if check.severity == Severity.ADVICE]
    found = Analysis(log, baseline, kinds).findings_by_kind
    counts = [f"{kind} ({len(found[kind])})" for kind in kinds if kind in found]
    return [f"Advice, which is listed only if you name its kind: {', '.join(counts)}."] if counts else []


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
    if limit := _LIMITS.get(status.end.reason):
        also = " and a higher max_pages" if status.end.reason == EndReason.MAX_PAGES else ""
        remedy = f'To continue it, repeat the call with log="{name}"{also}.'
        return f"Incomplete: the crawl stopped at {limit}, with {unread}. {remedy}"
    return f"Incomplete: the crawl ended with {unread}. {status.end.detail}"


def _page_lines(index: CrawlIndex) -> Iterator[str]:
    missing = soft_404s(index)
    for page in sorted(index.pages.values(), key=lambda page: (page.depth, page.url)):
        yield f"{page.url}  {'(soft 404)' if page.url in missing else _describe(page)}".rstrip()


def _unread_lines(log: Path) -> list[str]:
    urls = [line.rstrip() for line in table_of(log, Listing.QUEUED, Format.TEXT).as_text()]
    if not urls:
        return []
    return ["", f"Not read yet (up to {_MOST_UNREAD_URLS}):", *urls[:_MOST_UNREAD_URLS]]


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
