"""Runs a crawl in a terminal: signals, progress, and the closing summary."""

import asyncio
import gc
import signal
from contextlib import suppress

from render_crawler._cli.progress import Progress
from render_crawler._cli.summary import Summary, next_step, pace_hint
from render_crawler._cli.terminal import tell
from render_crawler._engine.crawl import Crawl
from render_crawler._engine.setup import open_crawl
from render_crawler._inputs.request import CrawlRequest
from render_crawler._model.enums import UrlState

_ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000
# By the shell's convention, a process that a signal stopped exits with this plus the signal's number.
_SIGNAL_EXIT_CODE = 128


class _StopSignal:
    """The first Ctrl-C or SIGTERM stops the crawl in good order. A second ends the process, and the browser follows."""

    def __init__(self) -> None:
        self.number: int | None = None

    def cancel_current_task_on_arrival(self) -> None:
        loop = asyncio.get_running_loop()
        task = asyncio.current_task()
        assert task is not None

        def stop(number: int, frame: object) -> None:
            signal.signal(number, signal.SIG_DFL)
            if self.number is None:
                self.number = number
                loop.call_soon_threadsafe(task.cancel)

        signal.signal(signal.SIGINT, stop)
        signal.signal(signal.SIGTERM, stop)


def run_crawl(request: CrawlRequest) -> None:
    # What has been imported stays for good, so the collector need not go through it again and again.
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    stop_signal = _StopSignal()
    with suppress(asyncio.CancelledError):
        asyncio.run(_crawl(request, stop_signal))
    if stop_signal.number is not None:
        can_continue = not _streams_to_stdout(request) and request.targets.folder is None
        tell("Stopped. Nothing is lost: run the same command to continue." if can_continue else "Stopped.")
        raise SystemExit(_SIGNAL_EXIT_CODE + stop_signal.number)


async def _crawl(request: CrawlRequest, stop_signal: _StopSignal) -> None:
    stop_signal.cancel_current_task_on_arrival()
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
                was_stopped = stop_signal.number is not None
                tell(_summary(crawl, progress.pace_so_far(), keeps_log=not streaming, was_stopped=was_stopped))


def _summary(crawl: Crawl, pace: str, *, keeps_log: bool, was_stopped: bool) -> str:
    options = crawl.settings.options
    summary = Summary(crawl.settings, crawl.state.frontier, crawl.log.path)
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
