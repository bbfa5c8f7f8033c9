"""The public functions for crawling and for reading a log."""

import os
from collections.abc import AsyncGenerator, Generator, Iterable, Iterator
from pathlib import Path
from typing import Unpack

from render_crawler._api.blocking import blocking
from render_crawler._api.keywords import CrawlOptions, FilePath
from render_crawler._api.page_stream import PageStream, stream_pages
from render_crawler._inputs.config import Config, read_config
from render_crawler._inputs.request import CrawlRequest, make_request
from render_crawler._log.reader import read_records
from render_crawler._model.errors import InputError
from render_crawler._model.options import TEXT_KINDS
from render_crawler._model.records import Page, Record


def crawl(url: FilePath | Iterable[str] = (), **options: Unpack[CrawlOptions]) -> AsyncGenerator[Page, None]:
    """Crawl from one URL, several, or a build folder, and yield each `ok` page that this run loads.

    Keywords are the command's long options. Without `output`, no file is left and nothing is resumed,
    and what `save` asks for is in each page's `content`.
    Raises CrawlError where the command would exit with 1 or 2.
    """
    return stream_pages(_request(url, options))


def crawl_sync(url: FilePath | Iterable[str] = (), **options: Unpack[CrawlOptions]) -> Generator[Page, None, None]:
    """`crawl` for code that is not async. It runs in a thread of its own, so it also works inside a running loop."""
    return blocking(PageStream(_request(url, options)))


def read_log(log: FilePath) -> Iterator[Record]:
    """Every record of a log, in order. Works while a crawl is writing it."""
    return read_records(Path(log))


def _request(url: FilePath | Iterable[str], options: CrawlOptions) -> CrawlRequest:
    config_path = options.get("config")
    config = read_config(Path(config_path)) if config_path else Config()
    given = {name: value for name, value in options.items() if name != "config"}
    request = make_request(_as_arguments(url), given, config)
    if str(request.options.output) == "-":
        raise InputError("output='-' is for the command line. Leave it out, and use the pages that are yielded.")
    for kind in request.options.save:
        if kind not in TEXT_KINDS and not request.options.output:
            raise InputError(f"save='{kind}' writes files beside the log. Name one with output=.")
    return request


def _as_arguments(url: FilePath | Iterable[str]) -> list[str]:
    """As they would be typed on the command line."""
    if isinstance(url, os.PathLike):
        # An absolute path cannot be taken for the name of a host.
        return [os.path.abspath(url)]
    if isinstance(url, str):
        return [url]
    return list(url)
