"""The crawls of `crawl_site`, and the names by which an agent asks about their logs."""

import itertools
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from render_crawler._analysis.wording import listed
from render_crawler._engine.single_run import Service, open_single_run
from render_crawler._inputs.request import CrawlRequest
from render_crawler._mcp.addresses import request_for
from render_crawler._mcp.log_answers import crawl_answer, in_worker
from render_crawler._mcp.parts import Answer
from render_crawler._model.enums import Outcome
from render_crawler._model.errors import CrawlError, InputError
from render_crawler._model.records import Page, Record


class CrawlProgress:
    """A `CrawlListener`."""

    wants_more = True

    def __init__(self) -> None:
        self.good_urls: set[str] = set()
        self.notices: list[str] = []

    def recorded(self, records: Sequence[Record]) -> None:
        for record in records:
            if isinstance(record, Page) and record.outcome == Outcome.OK:
                self.good_urls.add(record.url)

    def notice(self, text: str) -> None:
        # Its answer says in an agent's words how to continue or start over.
        if "--fresh" not in text:
            self.notices.append(text)


class SiteCrawls:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._numbers = itertools.count(1)
        # By name. An agent's name for a log is only ever looked up here, and never becomes part of a path.
        self._logs: dict[str, Path] = {}
        self._start_urls: dict[str, Sequence[str]] = {}

    async def crawl(self, url: str, options: Mapping[str, object], progress: CrawlProgress) -> Answer:
        request = await request_for(url, options, self._service)
        log = self._service.folder / f"crawl-{next(self._numbers)}"
        with ExitStack() as on_error:
            on_error.callback(log.unlink, missing_ok=True)
            await self._run(request, log, progress)
            on_error.pop_all()
        self._logs[log.name] = log
        self._start_urls[log.name] = request.targets.seeds
        return await in_worker(self._service.workers, crawl_answer, log, progress.notices)

    async def continue_crawl(
        self, name: str, url: str, options: Mapping[str, object], progress: CrawlProgress
    ) -> Answer:
        log = self.log_named(name)
        request = await request_for(url, options, self._service)
        if request.targets.seeds != self._start_urls[name]:
            raise InputError(f"{name} is the crawl of {self._start_urls[name][0]}. Pass that `url`, or no `log`.")
        async with open_single_run(request, log, progress.notice, self._service) as run:
            loader = await run.start_loader()
            try:
                had_work_left = await run.continue_crawl(loader, progress)
            finally:
                await loader.close()
        if not had_work_left:
            raise InputError(f"{name} has finished or reached `max_pages`. Raise that, or pass no `log` to start over.")
        return await in_worker(self._service.workers, crawl_answer, log, progress.notices)

    def log_named(self, name: str) -> Path:
        if name in self._logs:
            return self._logs[name]
        known = listed(list(reversed(self._logs)))
        remedy = f"Name one of: {known}." if known else "Call crawl_site first."
        raise InputError(f"No crawl of this server has the log {name!r}. {remedy}")

    async def _run(self, request: CrawlRequest, log: Path, progress: CrawlProgress) -> None:
        async with open_single_run(request, log, progress.notice, self._service) as run:
            loader = await run.start_loader()
            try:
                await run.crawl(loader, progress)
            except CrawlError:
                # With pages there is an answer to give, and the log says why the crawl ended.
                if not progress.good_urls:
                    raise
            finally:
                await loader.close()
        if not progress.good_urls:
            raise CrawlError("No page was loaded in the time given. Raise max_seconds, or check that the site is up.")
