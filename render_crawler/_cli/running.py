"""Runs a crawl in a terminal: signals, progress, and the closing summary."""

import asyncio
import gc
import signal
from contextlib import suppress

from render_crawler._cli.progress import Progress
from render_crawler._cli.summary import summarize
from render_crawler._cli.terminal import tell
from render_crawler._engine.setup import prepared
from render_crawler._inputs.request import CrawlRequest


def run_crawl(request: CrawlRequest) -> None:
    # What has been imported stays for good, so the collector need not go through it again and again.
    gc.freeze()
    gc.set_threshold(20_000)
    stopped_by: list[int] = []
    with suppress(asyncio.CancelledError):
        asyncio.run(_crawl(request, stopped_by))
    if stopped_by:
        streaming = str(request.options.output) == "-" or request.targets.folder
        tell("Stopped." if streaming else "Stopped. Nothing is lost: run the same command to continue.")
        raise SystemExit(128 + stopped_by[0])


async def _crawl(request: CrawlRequest, stopped_by: list[int]) -> None:
    _cancel_on_signals(stopped_by)
    options = request.options
    streaming = str(options.output) == "-"
    log = None if streaming else options.output or request.targets.log_name
    progress = Progress(options, streaming=streaming)
    async with prepared(request, log, progress) as (crawl, opening):
        try:
            async with progress.showing(crawl.run.frontier.counts):
                await crawl.go(opening)
        finally:
            if not options.quiet and crawl.run.frontier.counts["ok"]:
                tell(summarize(crawl.run, request, progress, log, brief=bool(stopped_by)))


def _cancel_on_signals(stopped_by: list[int]) -> None:
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task is not None

    def stop(number: int, _: object) -> None:
        # The first signal stops in good order. A second one ends the process, and the browser follows it.
        signal.signal(number, signal.SIG_DFL)
        if not stopped_by:
            stopped_by.append(number)
            loop.call_soon_threadsafe(task.cancel)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
