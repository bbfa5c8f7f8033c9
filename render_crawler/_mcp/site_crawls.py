"""The crawls of `crawl_site`, and the names by which an agent asks about their logs."""

import itertools
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from render_crawler._analysis.wording import listed
from render_crawler._engine.single_run import Service, open_single_run
from render_crawler._inputs.request import CrawlRequest
from render_crawler._mcp.addresses import request_for
from render_crawler._mcp.log_answers import crawl_answer, in_worker
from render_crawler._mcp.parts import Answer
from render_crawler._model.enums import Outcome
from render_crawler._model.errors import CrawlError, InputError
from render_crawler._model.records import End, Page, Record


@dataclass(frozen=True)
class CrawlArguments:
    """Named as the tool names them."""

    max_pages: int
    max_seconds: int
    scope: str
    sitemaps: bool

    def as_options(self) -> dict[str, object]:
        return {
            "max_pages": self.max_pages,
            "max_time": self.max_seconds,
            "scope": self.scope,
            "sitemaps": self.sitemaps,
        }


class CrawlProgress:
    """The `CrawlListener` of one call."""

    wants_more = True

    def __init__(self) -> None:
        self.max_pages: int | None = None
        self.good_urls: set[str] = set()
        self.notices: list[str] = []
        self.has_logged_its_end = False

    def recorded(self, records: Sequence[Record]) -> None:
        for record in records:
            if isinstance(record, Page) and record.outcome == Outcome.OK:
                self.good_urls.add(record.url)
            elif isinstance(record, End):
                self.has_logged_its_end = True

    def notice(self, text: str) -> None:
        self.notices.append(text)


@dataclass
class _KeptCrawl:
    """One that has a good page."""

    log: Path
    start_url: str
    # Of the last call that ran.
    arguments: CrawlArguments


class SiteCrawls:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._numbers = itertools.count(1)
        # By the log's name. An agent's name for a log is only ever looked up here, and never becomes part of a path.
        self._crawls: dict[str, _KeptCrawl] = {}

    async def start(self, url: str, arguments: CrawlArguments, progress: CrawlProgress) -> Answer:
        request = await request_for(url, arguments.as_options(), self._service)
        log = self._service.folder / f"crawl-{next(self._numbers)}"
        with ExitStack() as on_error:
            on_error.callback(log.unlink, missing_ok=True)
            await self._run(request, log, progress)
            on_error.pop_all()
        self._crawls[log.name] = _KeptCrawl(log, request.targets.seeds[0], arguments)
        return await in_worker(self._service.workers, crawl_answer, log, progress.notices)

    async def resume(
        self, name: str, url: str, arguments: CrawlArguments, given: Collection[str], progress: CrawlProgress
    ) -> Answer:
        """`given` names the arguments that the agent passed. The others keep the values of the earlier call."""
        crawl = self._crawl_named(name)
        changes = {argument: value for argument, value in vars(arguments).items() if argument in given}
        arguments = replace(crawl.arguments, **changes)
        request = await request_for(url, arguments.as_options(), self._service)
        if request.targets.seeds[0] != crawl.start_url:
            raise InputError(f"{name} is the crawl of {crawl.start_url}. Pass that `url`, or no `log`.")
        await self._run(request, crawl.log, progress)
        crawl.arguments = arguments
        return await in_worker(self._service.workers, crawl_answer, crawl.log, progress.notices)

    def log_named(self, name: str) -> Path:
        return self._crawl_named(name).log

    def _crawl_named(self, name: str) -> _KeptCrawl:
        if name in self._crawls:
            return self._crawls[name]
        known = listed(list(reversed(self._crawls)))
        remedy = f"Name one of: {known}." if known else "Call crawl_site first."
        raise InputError(f"No crawl of this server has the log {name!r}. {remedy}")

    async def _run(self, request: CrawlRequest, log: Path, progress: CrawlProgress) -> None:
        """Raises unless the log then has a good page, and says how this run ended."""

        def has_pages() -> bool:
            return log.name in self._crawls or bool(progress.good_urls)

        progress.max_pages = request.options.max_pages
        async with open_single_run(request, log, progress.notice, self._service) as run:
            loader = await run.start_loader()
            try:
                if not await run.crawl(loader, progress):
                    raise InputError(
                        f"{log.name} has finished or reached `max_pages`. Raise that, or pass no `log` to start over."
                    )
            except CrawlError:
                if not (has_pages() and progress.has_logged_its_end):
                    raise
            finally:
                await loader.close()
        if not has_pages():
            raise CrawlError("No page was loaded in the time given. Raise max_seconds, or check that the site is up.")
