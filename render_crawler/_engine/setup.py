"""Opens what a crawl needs, and closes it all again."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from render_crawler._engine.crawl import Crawl
from render_crawler._engine.crawl_settings import settings_for
from render_crawler._engine.extras import require_extra
from render_crawler._engine.loaders import renders_on_cluster, start_loader
from render_crawler._engine.previous.location import check_old_log, old_log_path
from render_crawler._engine.previous.opening import read_old_log
from render_crawler._engine.resume import notices_on_continuing
from render_crawler._engine.tasks import Tasks
from render_crawler._http.fetcher import Fetcher
from render_crawler._inputs.request import CrawlRequest
from render_crawler._log.rotation import set_aside
from render_crawler._log.writer import Log
from render_crawler._model.enums import SaveKind
from render_crawler._model.listener import CrawlListener, Notify
from render_crawler._model.options import Options
from render_crawler._model.settings import Settings


@asynccontextmanager
async def open_crawl(request: CrawlRequest, log_path: Path | None, listener: CrawlListener) -> AsyncIterator[Crawl]:
    """A crawl that is ready to run. Without `log_path`, its log is a temporary file."""
    _require_extras(request.options)
    if request.options.previous:
        check_old_log(request.options.previous, log_path)
    for notice in request.notices:
        listener.notice(notice)
    async with AsyncExitStack() as stack:
        open_settings = settings_for(request, log_path or request.targets.log_name, keeps_log=log_path is not None)
        settings = await stack.enter_async_context(open_settings)
        log = _open_log(log_path, stack)
        tasks = Tasks()
        fetcher = Fetcher(settings, listener.notice, on_room=tasks.wake)
        stack.push_async_callback(fetcher.close)
        if renders_on_cluster(settings.options):
            await _lend_browser_to_coordinator(settings, fetcher, listener.notice, stack)
        # Before the log is written to, so that a missing browser costs nothing.
        loader = await start_loader(settings, fetcher, listener.notice)
        stack.push_async_callback(loader.close)

        crawl = Crawl(settings, log, fetcher, loader, tasks, listener)
        # A folder is crawled because it has just been built, so its earlier crawl is never continued.
        must_start_over = request.options.fresh or request.targets.folder is not None
        if must_start_over or not await crawl.prepare_to_continue():
            log = _emptied(log, stack, listener.notice)
            crawl = Crawl(settings, log, fetcher, loader, tasks, listener)
            await crawl.prepare_to_start()
        else:
            for notice in notices_on_continuing(settings.options, crawl.state, log.path):
                listener.notice(notice)
        if request.options.previous:
            path = old_log_path(request.options.previous, log.path)
            await read_old_log(crawl.old_log, path, settings, stack, listener.notice)
        yield crawl


def _open_log(path: Path | None, stack: AsyncExitStack) -> Log:
    if path is None:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        path = Path(folder, "crawl.jsonl")
    if not path.exists():
        stack.callback(_remove_if_empty, path)
    return stack.enter_context(Log(path))


def _emptied(log: Log, stack: AsyncExitStack, notify: Notify) -> Log:
    """A log at the same path with nothing in it. What it held is set aside."""
    if not log.path.stat().st_size:
        return log
    log.close()
    notify(f"Starting over. The earlier crawl is kept as {set_aside(log.path)}.")
    return stack.enter_context(Log(log.path))


def _remove_if_empty(path: Path) -> None:
    if path.is_file() and not path.stat().st_size:
        path.unlink()


async def _lend_browser_to_coordinator(
    settings: Settings, fetcher: Fetcher, notify: Notify, stack: AsyncExitStack
) -> None:
    """It reads robots.txt and sitemaps itself, and some servers answer only a browser."""
    from render_crawler._browser.fetching.client import browser_on_first_need

    await stack.enter_async_context(browser_on_first_need(settings, fetcher, notify))


def _require_extras(options: Options) -> None:
    if SaveKind.MARKDOWN in options.save:
        require_extra("markdown", module="html_to_markdown", needed_by="--save markdown")
    if options.archives:
        require_extra("warc", module="warcio", needed_by="--save warc")
    if options.ray:
        require_extra("ray", module="ray", needed_by="--ray")
