"""Crawling from Python."""

import asyncio
import os
import queue
import threading
from collections import deque
from collections.abc import AsyncGenerator, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import aclosing, suppress
from pathlib import Path
from typing import Literal, TypedDict, Unpack

from render_crawler._inputs.config import Config, read_config
from render_crawler._inputs.request import CrawlRequest, make_request
from render_crawler._log.reader import read_records
from render_crawler._model.errors import InputError
from render_crawler._model.records import Page, Record

FilePath = str | os.PathLike[str]
Time = float | str
Several = str | Sequence[str]

# The crawl pauses when this many pages wait for a slow caller.
_AHEAD = 4


class CrawlOptions(TypedDict, total=False):
    """The long options as keywords. Only types are declared here; a test holds it to the option declarations."""

    config: FilePath | None
    output: FilePath | None
    fresh: bool
    retry_failed: bool
    input_file: FilePath | None
    save: Several
    quiet: bool
    verbose: bool
    max_pages: int | None
    max_depth: int | None
    max_time: Time | None
    order: Literal["bfs", "dfs"]
    scope: Literal["prefix", "origin", "host", "domain", "any"]
    include: Several
    exclude: Several
    drop_param: Several
    keep_param: Several
    no_traps: bool
    sitemaps: bool
    mode: Literal["render", "static", "auto"]
    click: bool
    wait_for: str | None
    timeout: Time
    retries: int
    block: Several
    allow_trackers: bool
    concurrency: int | None
    per_host: int | None
    delay: Time
    user_agent: str | None
    robots_agent: str
    ignore_robots_txt: bool
    strict_robots: bool
    header: Several | Mapping[str, str]
    storage_state: FilePath | None
    allow_private: bool
    proxy: str | None
    insecure: bool
    spa: bool
    base_url: str | None
    browser_url: str | None
    ray: str | None


def crawl(url: FilePath | Iterable[str] = (), **options: Unpack[CrawlOptions]) -> AsyncGenerator[Page, None]:
    """Crawl from one URL, several, or a build folder, and yield each `ok` page that this run loads.

    Keywords are the command's long options. Without `output`, no file is left and nothing is resumed.
    Raises CrawlError where the command would exit with 1 or 2.
    """
    return _pages(_request(url, options))


def crawl_sync(url: FilePath | Iterable[str] = (), **options: Unpack[CrawlOptions]) -> Generator[Page, None, None]:
    """`crawl` for code that is not async. It runs in a thread of its own, so it also works inside a running loop."""
    return _pages_blocking(_request(url, options))


def read_log(log: FilePath) -> Iterator[Record]:
    """Every record of a log, in order. Works while a crawl is writing it."""
    return read_records(Path(log))


def _request(url: FilePath | Iterable[str], options: CrawlOptions) -> CrawlRequest:
    given = dict(options)
    given.pop("config", None)
    config = read_config(Path(named)) if (named := options.get("config")) else Config()
    arguments = [os.path.abspath(url)] if isinstance(url, os.PathLike) else [url] if isinstance(url, str) else list(url)
    request = make_request(arguments, given, config)
    if str(request.options.output) == "-":
        raise InputError("output='-' is for the command line. Leave it out, and use the pages that are yielded.")
    if request.options.save and not request.options.output:
        raise InputError("save= writes files beside the log. Name one with output=.")
    return request


class _Inbox:
    def __init__(self) -> None:
        self.pages: deque[Page] = deque()
        self.arrived = asyncio.Event()

    @property
    def wants_more(self) -> bool:
        return len(self.pages) < _AHEAD

    def recorded(self, records: Sequence[Record]) -> None:
        self.pages.extend(record for record in records if isinstance(record, Page) and record.outcome == "ok")
        self.arrived.set()

    def notice(self, text: str) -> None:
        """The library prints nothing."""


async def _pages(request: CrawlRequest) -> AsyncGenerator[Page, None]:
    # Imported late, so that reading a log does not load the HTTP client.
    from render_crawler._engine.setup import prepared

    inbox = _Inbox()
    async with prepared(request, request.options.output, inbox) as (crawling, opening):
        running = asyncio.create_task(crawling.go(opening))
        running.add_done_callback(lambda _: inbox.arrived.set())
        try:
            while inbox.pages or not running.done():
                if inbox.pages:
                    yield inbox.pages.popleft()
                    crawling.run.wake()
                else:
                    inbox.arrived.clear()
                    await inbox.arrived.wait()
            running.result()
        finally:
            running.cancel()
            await asyncio.gather(running, return_exceptions=True)


def _pages_blocking(request: CrawlRequest) -> Generator[Page, None, None]:
    loop, wanted = asyncio.new_event_loop(), asyncio.Semaphore(0)
    results: queue.SimpleQueue[Page | BaseException | None] = queue.SimpleQueue()

    async def pump() -> None:
        async with aclosing(_pages(request)) as pages:
            async for page in pages:
                results.put(page)
                await wanted.acquire()

    def work() -> None:
        try:
            loop.run_until_complete(task)
            results.put(None)
        except BaseException as error:
            results.put(error)

    task, thread = loop.create_task(pump()), threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        while isinstance(result := results.get(), Page):
            yield result
            loop.call_soon_threadsafe(wanted.release)
        if result is not None:
            raise result
    finally:
        loop.call_soon_threadsafe(task.cancel)
        thread.join()
        with suppress(RuntimeError):
            loop.close()
