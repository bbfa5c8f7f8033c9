"""Gathers what a crawl needs, and takes it all down again."""

import asyncio
import importlib.util
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from pathlib import Path

from render_crawler._engine.loop import Crawl
from render_crawler._engine.resume import can_continue, has_work, replay, take_up
from render_crawler._engine.state import Run
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.loader import HttpLoader
from render_crawler._http.network import Proxies, leads_to_private
from render_crawler._inputs.request import CrawlRequest
from render_crawler._inputs.state import read_state
from render_crawler._log.rotation import set_aside
from render_crawler._log.writer import Log
from render_crawler._model.enums import ScopeKind
from render_crawler._model.errors import InputError
from render_crawler._model.listener import CrawlListener
from render_crawler._model.loading import Loader
from render_crawler._model.options import Options
from render_crawler._model.records import Record
from render_crawler._model.settings import FolderServer, Settings
from render_crawler._urls.parts import origin_of, path_of, split_login
from render_crawler._urls.resolving import resolve


@asynccontextmanager
async def prepared(
    request: CrawlRequest, log_path: Path | None, observer: CrawlListener
) -> AsyncIterator[tuple[Crawl, list[Record]]]:
    """A crawl that is ready to go, with its opening records. Without `log_path`, the log is a temporary file."""
    targets, options = request.targets, request.options
    _require_extras(options)
    async with AsyncExitStack() as stack:
        settings = await _settings(request, log_path or targets.log_name, stack)
        path = log_path or Path(stack.enter_context(tempfile.TemporaryDirectory()), "crawl.jsonl")
        if not path.exists():
            stack.callback(_remove_if_empty, path)
        log = stack.enter_context(Log(path))
        client = Fetcher(settings, observer.notice)
        stack.push_async_callback(client.close)
        # Before the log is touched, so that a missing browser costs nothing.
        loader = await _start_loader(settings, client, observer)
        stack.push_async_callback(loader.close)

        crawl = Crawl(Run(settings, log, client, loader, observer))
        opening = None if options.fresh or targets.folder else await _resume(crawl)
        if opening is None:
            if path.stat().st_size:
                log.close()
                observer.notice(f"Starting over. The earlier crawl is kept as {set_aside(path)}.")
                log = stack.enter_context(Log(path))
            crawl = Crawl(Run(settings, log, client, loader, observer))
            opening = await take_up(crawl.run, crawl.permissions, crawl.admission)
        yield crawl, opening


async def _resume(crawl: Crawl) -> list[Record] | None:
    """The opening records, or None to start over."""
    run = crawl.run
    past = replay(run)
    if not can_continue(run, past):
        return None
    opening = await take_up(run, crawl.permissions, crawl.admission)
    if not has_work(run, past, opening):
        return None
    if done := run.frontier.counts["ok"]:
        run.observer.notice(f"Continuing {run.log.path}, which has {done:,} pages. --fresh starts over.")
        if set(run.options.save) - set(past.options.get("save") or ()):
            run.observer.notice("Those pages were crawled with another --save, and get no new files.")
    return opening


async def _settings(request: CrawlRequest, log_path: Path, stack: AsyncExitStack) -> Settings:
    targets, options, browser = request.targets, request.options, request.browser
    files = log_path.with_name(f"{log_path.stem}.files")
    settings = Settings(
        options, targets.seeds, browser, read_state(options.storage_state), targets.logins, files_folder=files
    )
    if targets.folder is None:
        return replace(settings, refuse_private=not options.allow_private and await _all_public(targets.seeds, options))
    from render_crawler._http.folder import serve_folder

    base = split_login(resolve(options.base_url or "") or "http://localhost/")[0]
    base_path = path_of(base).rstrip("/") + "/"
    local = await stack.enter_async_context(serve_folder(targets.folder, base_path, options.spa))
    public = origin_of(base) if options.base_url else local
    if base_path != "/" and options.scope == "origin":
        # The rest of that origin is not in this folder, so links to it are not broken.
        options = replace(options, scope=ScopeKind.PREFIX)
    return replace(settings, options=options, seeds=(public + base_path,), folder_server=FolderServer(public, local))


async def _all_public(seeds: Sequence[str], options: Options) -> bool:
    proxies = Proxies(options)
    return not any(await asyncio.gather(*(leads_to_private(o, proxies) for o in {origin_of(seed) for seed in seeds})))


async def _start_loader(settings: Settings, client: Fetcher, observer: CrawlListener) -> Loader:
    # Imported only when chosen: Playwright and Ray are slow to import, and Ray may not be there.
    if settings.options.mode == "static":
        return HttpLoader(settings, client)
    if settings.options.ray:
        from render_crawler._cluster.loader import ClusterLoader

        return await ClusterLoader.start(settings, client, observer.notice)
    from render_crawler._browser.loader import BrowserLoader

    return await BrowserLoader.start(settings, client, observer.notice)


def _require_extras(options: Options) -> None:
    for wanted, module, extra, option in (
        ("markdown" in options.save, "html_to_markdown", "markdown", "--save markdown"),
        (options.ray, "ray", "ray", "--ray"),
    ):
        if wanted and importlib.util.find_spec(module) is None:
            raise InputError(
                f"{option} needs the extra '{extra}'. In a clone of the project, run: pip install '.[{extra}]' "
                f"(its full name is render-crawler[{extra}])."
            )


def _remove_if_empty(path: Path) -> None:
    if path.is_file() and not path.stat().st_size:
        path.unlink()
