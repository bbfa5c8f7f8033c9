"""Runs a crawl in a terminal: signals, progress, and the closing summary."""

import gc
import os
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from render_crawler._cli.progress import PrerenderProgress, Progress
from render_crawler._cli.stop_signal import StopSignal
from render_crawler._cli.summary import Summary, next_step, pace_hint
from render_crawler._cli.terminal import tell
from render_crawler._engine.crawl import Crawl
from render_crawler._engine.setup import open_crawl
from render_crawler._inputs.request import CrawlRequest
from render_crawler._model.enums import EndReason, Mode, UrlState
from render_crawler._model.errors import CrawlError, ResumableError
from render_crawler._model.prerendering import Layout, Prerendered
from render_crawler._output.continuing import Command

_ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000


def run_crawl(request: CrawlRequest) -> None:
    _tune_process(request.options.mode)
    can_continue = not _streams_to_stdout(request) and request.targets.folder is None
    command = Command(has_fresh=request.options.fresh, can_continue=can_continue)
    stopped = "Stopped."
    if can_continue:
        stopped += f" Nothing is lost. {command.how_to_continue(EndReason.INTERRUPTED)}"
    stop_signal = StopSignal(stopped)
    try:
        stop_signal.run(_crawl(request, command, stop_signal))
    except ResumableError as error:
        raise CrawlError(f"{error} {command.how_to_continue(EndReason.ERROR)}") from None


def run_prerender(request: CrawlRequest, paths: Sequence[str], out: Path, layout: Layout) -> Prerendered:
    # Imported late, since a crawl has no need of it.
    from render_crawler._engine.prerender.prerender_folder import prerender_folder

    async def prerender() -> Prerendered:
        progress = PrerenderProgress(request.options)
        async with progress.showing(Counter()):
            return await prerender_folder(request, paths, out, layout, progress)

    _tune_process(request.options.mode)
    return StopSignal().run(prerender())


def _tune_process(mode: Mode) -> None:
    # What has been imported stays for good, so the collector need not go through it again and again.
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    if mode != Mode.STATIC:
        _run_as_batch_job()


def _run_as_batch_job() -> None:
    """Linux then lets a process finish its turn, instead of switching to whichever one it has just sent a message.

    A browser's processes send hundreds for each page. They inherit this, and their priority stays the same.
    """
    if sys.platform == "linux" and os.sched_getscheduler(0) == os.SCHED_OTHER:
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


async def _crawl(request: CrawlRequest, command: Command, stop_signal: StopSignal) -> None:
    streaming = _streams_to_stdout(request)
    log_path = None
    if not streaming:
        log_path = request.options.output or request.targets.log_name
    progress = Progress(request.options, streaming=streaming)
    async with open_crawl(request, log_path, progress) as crawl:
        counts = crawl.state.frontier.counts
        try:
            async with progress.showing(counts):
                await crawl.run()
        finally:
            if not request.options.quiet and counts[UrlState.OK]:
                was_stopped = stop_signal.has_arrived
                tell(_summary(crawl, command, progress.pace_so_far(), keeps_log=not streaming, was_stopped=was_stopped))
        # Any other end without a page is an error.
        if not counts[UrlState.OK] and not crawl.state.runs.last_concluded:
            progress.notice("Stopped at --max-time before any page had loaded. Give the crawl more time.")


def _summary(crawl: Crawl, command: Command, pace: str, *, keeps_log: bool, was_stopped: bool) -> str:
    options = crawl.settings.options
    summary = Summary(crawl.settings, crawl.state.frontier, crawl.log.path, command)
    if was_stopped or summary.log_is_too_large:
        return f"{summary.brief()} {pace}"

    lines = summary.lines()
    hosts_set_the_pace = crawl.loop.seconds_held_by_hosts > crawl.loop.seconds_held_by_loader
    if hosts_set_the_pace and (hint := pace_hint(options, crawl.hosts)):
        lines.append(hint)
    lines.append(pace)
    if keeps_log:
        lines.append(next_step(options, crawl.log.path))
    return "\n".join(lines)


def _streams_to_stdout(request: CrawlRequest) -> bool:
    return str(request.options.output) == "-"
