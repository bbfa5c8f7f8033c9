"""One run of a crawl: its parts put together, from the `start` record to the `end` record."""

import asyncio
import time

from render_crawler._engine.bot_rules import BotRules
from render_crawler._engine.control_pages import ControlPages
from render_crawler._engine.dispatcher import Dispatcher
from render_crawler._engine.empty_crawl import EmptyCrawl
from render_crawler._engine.exchange_keeper import ExchangeKeeper
from render_crawler._engine.extra_loads import ExtraLoads
from render_crawler._engine.fragment_routes import FragmentRoutes
from render_crawler._engine.jobs import Jobs
from render_crawler._engine.link_checks import LinkChecks
from render_crawler._engine.long_waits import LongWaits
from render_crawler._engine.loop import CrawlLoop
from render_crawler._engine.opening import Opening
from render_crawler._engine.outages import Outages
from render_crawler._engine.page_contents import PageContents
from render_crawler._engine.page_writer import PageWriter
from render_crawler._engine.previous.old_log import OldLog
from render_crawler._engine.previous.reuse import Reuse
from render_crawler._engine.previous.revalidation import Revalidation
from render_crawler._engine.previous.skipped_writes import SkippedWrites
from render_crawler._engine.previous.source_rules import SourceRules
from render_crawler._engine.previous.unlinked_pages import unlinked_pages
from render_crawler._engine.previous.withdrawal import Withdrawal
from render_crawler._engine.probes import Probes
from render_crawler._engine.recorder import Recorder, timestamp
from render_crawler._engine.resume import has_work_left, options_allow_continuing
from render_crawler._engine.retries import Retries
from render_crawler._engine.robots_records import RobotsRecords
from render_crawler._engine.saved_files import SavedFiles
from render_crawler._engine.shortcuts import Shortcuts
from render_crawler._engine.sitemaps import Sitemaps
from render_crawler._engine.tasks import Tasks
from render_crawler._engine.visit import Visitor
from render_crawler._engine.visitor_states import VisitorStates
from render_crawler._engine.ways_of_reading import browser_digest, logged_options
from render_crawler._frontier.admission import Admission, Verdict
from render_crawler._frontier.cookie_gates import CookieGates
from render_crawler._frontier.host_limits import host_key
from render_crawler._frontier.link_records import LinkRecords
from render_crawler._frontier.shortcut_trust import ShortcutTrust
from render_crawler._frontier.state import CrawlState
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.sitemap_reader import SitemapReader
from render_crawler._log.writer import Log
from render_crawler._model.enums import CheckKind, EndReason, UrlState
from render_crawler._model.errors import CrawlError, ResumableError
from render_crawler._model.listener import CrawlListener
from render_crawler._model.loading import Loader
from render_crawler._model.records import FACT_NAMES, End, Start
from render_crawler._model.settings import Settings
from render_crawler._model.version import __version__
from render_crawler._policy.url_rules import UrlRules

_SYNC_SECONDS = 1.0


class Crawl:
    """Call `prepare_to_continue` or `prepare_to_start`, and then `run`. No part is given this object."""

    def __init__(
        self,
        settings: Settings,
        log: Log,
        fetcher: Fetcher,
        loader: Loader,
        tasks: Tasks,
        listener: CrawlListener,
    ) -> None:
        self.settings = settings
        self.log = log
        self.state = CrawlState(settings)
        self.hosts = fetcher.hosts
        self._tasks = tasks
        self._notify = listener.notice
        self._opening_records: list[Verdict] = []

        frontier = self.state.frontier
        self._recorder = Recorder(log, self.state, listener)
        self._admission = Admission(settings, frontier, fetcher.robots.known_refusal)
        self._states = VisitorStates(settings, frontier.entries, fetcher.jar)
        self._jobs = Jobs(settings, frontier.scope, fetcher.robots, frontier.entries, self._states, self.state.novelty)
        self._opening = Opening(
            settings, frontier, self.state.runs, self._admission, fetcher.robots, self._jobs.secrets
        )
        # Empty until it is read.
        self.old_log = OldLog(settings)
        self._visitor = self._new_visitor(fetcher, loader)
        self._sitemaps = self._new_sitemaps(fetcher)
        self._link_checks = LinkChecks(
            settings, log, frontier, fetcher, self._jobs.secrets, self._recorder, listener.notice
        )
        self.demand = self._visitor.demand
        self._dispatcher = self._new_dispatcher(fetcher)
        self.loop = CrawlLoop(self._dispatcher, self._visitor, fetcher.hosts, listener, tasks)

    async def prepare_to_start(self) -> None:
        self._opening_records = await self._opening.records()

    async def prepare_to_continue(self) -> bool:
        """Reads the log, and writes nothing. False if the crawl should start over instead, with a new `Crawl`."""
        await self._recorder.replay()
        if not options_allow_continuing(self.settings, self.state, self.log.path):
            return False
        self._opening_records = await self._opening.records()
        return has_work_left(self.settings.options, self.state, self._opening_records)

    async def run(self) -> None:
        """Crawls to the end, a limit, an error or cancellation, and says in the log which it was."""
        options = self.settings.options
        server = self.settings.folder_server
        start = Start(
            version=__version__,
            time=timestamp(),
            seeds=list(self.settings.seeds),
            options=logged_options(self.settings),
            facts=FACT_NAMES,
            from_folder=server is not None,
            folder=server.folder.as_posix() if server else "",
            browser_digest=browser_digest(self.settings),
        )
        self._recorder.record([start])
        self._tasks.spawn_background(self._keep_syncing())
        reason = EndReason.ERROR
        detail = None
        checked: tuple[CheckKind, ...] = ()
        try:
            self._recorder.record(self._opening_records)
            if self._visitor.exchanges:
                await self._visitor.exchanges.open_archive(self.state, self._notify)
            self._visitor.probes.start_left_over()
            began = time.monotonic()
            ran_out_of_work = await self.loop.run(options.max_time)
            if ran_out_of_work:
                await self._sitemaps.read_remaining()
                # A caller that stops at the last page cannot know that it was the last. Were the crawl concluded, its
                # next call would start over and give it every page again.
                await self.demand.until_page_is_wanted()
            if ran_out_of_work and await self._make_last_requests(began):
                checked = options.check_kinds
                reason = self._conclude()
            else:
                reason = EndReason.MAX_TIME
        except asyncio.CancelledError:
            reason = EndReason.INTERRUPTED
            raise
        except CrawlError as error:
            detail = str(error)
            raise
        finally:
            await self._tasks.cancel_all()
            for seed in self.settings.seeds:
                # The file may have forbidden every page.
                self._visitor.robots_records.record_for(seed)
            end = End(
                time=timestamp(),
                reason=reason,
                detail=detail,
                checked=checked,
                withheld=self._withheld_urls(),
                unread_sitemaps=self._sitemaps.unread.troubles_by_url(),
            )
            self._recorder.record([end])
            self.log.sync()

    def queue_again(self, url: str) -> None:
        """For a page that was recorded just as its caller stopped, so that the next run gives it instead."""
        self._recorder.record([self.state.frontier.entries[url].as_queued()])

    async def _make_last_requests(self, run_began: float) -> bool:
        """Those that need to know all pages. False if --max-time cuts them short."""
        max_time = self.settings.options.max_time
        try:
            async with asyncio.timeout(max_time and run_began + max_time - time.monotonic()):
                await self._visitor.probes.probe_patterns()
                await self._link_checks.run(unlinked_pages(self.old_log, self.state.frontier, self._admission))
        except TimeoutError:
            return False
        return True

    def _withheld_urls(self) -> tuple[str, ...]:
        server = self.settings.folder_server
        return tuple(server.public_origin + path for path in sorted(server.withheld)) if server else ()

    def _conclude(self) -> EndReason:
        """Raises if the run is out of work without having done its job."""
        frontier = self.state.frontier
        if self._dispatcher.is_at_page_limit:
            return EndReason.MAX_PAGES if frontier.counts[UrlState.QUEUED] else EndReason.FINISHED
        self._report_hosts_given_up()
        if not frontier.counts[UrlState.OK]:
            empty_crawl = EmptyCrawl(
                frontier.entries,
                self._admission,
                self._recorder.recorded_page,
                self._sitemaps.first_pages,
                self.settings.options.bot,
            )
            raise CrawlError(empty_crawl.explain(self.settings.seeds[0]))
        if unread := self._sitemaps.unread.left_for_next_run:
            raise ResumableError(f"The sitemap {unread.url} was not read. Wait until the site answers.")
        return EndReason.FINISHED

    def _report_hosts_given_up(self) -> None:
        """Those with URLs in the queue. Losing a start URL's host is an error, and any other a notice."""
        frontier = self.state.frontier
        start_hosts = {host_key(origin) for origin in frontier.scope.start_folders}
        given_up = set(filter(self.hosts.is_given_up, frontier.queue.hosts()))
        for key in sorted(given_up - start_hosts):
            self._notify(f"{self._why_given_up(key)}. Its URLs stay queued for the next run.")
        if lost := given_up & start_hosts:
            problem = self._why_given_up(min(lost))
            raise ResumableError(f"{problem}. Its URLs stay queued. Wait until it answers.")

    def _why_given_up(self, key: str) -> str:
        return f"Stopped asking {key}: {self.hosts.by_key[key].given_up}"

    async def _keep_syncing(self) -> None:
        while True:
            await asyncio.sleep(_SYNC_SECONDS)
            await asyncio.to_thread(self.log.sync)

    def _new_visitor(self, fetcher: Fetcher, loader: Loader) -> Visitor:
        options = self.settings.options
        frontier = self.state.frontier
        extra_loads = ExtraLoads(self._jobs, loader, fetcher)
        control_pages = ControlPages(fetcher, frontier.entries, self._admission, self._jobs)
        outages = Outages(fetcher, control_pages, self._tasks, self._notify)
        long_waits = LongWaits(fetcher.hosts, control_pages)
        trust = ShortcutTrust(options, self.state.shortcuts)
        links = LinkRecords(self.settings, self.state, self._admission, self._recorder.recorded_page)
        return Visitor(
            jobs=self._jobs,
            states=self._states,
            loader=loader,
            hosts=fetcher.hosts,
            retries=Retries(options, self.state.runs, fetcher.hosts, outages, long_waits),
            shortcuts=Shortcuts(trust, frontier.entries, extra_loads, self._recorder, self._tasks, self._notify),
            cookie_gates=CookieGates(frontier.entries, self.state.redirects),
            probes=Probes(self.state.probes, UrlRules(self.settings), extra_loads, self._recorder, self._tasks),
            fragment_routes=FragmentRoutes(self.state.fragments, frontier.entries, self._admission, self._recorder),
            bot_rules=BotRules(options, fetcher.robots, self._jobs.secrets),
            robots_records=RobotsRecords(options, fetcher.robots, self._recorder, self._notify),
            contents=PageContents(options, fetcher.workers),
            saved_files=SavedFiles(options.save, self.settings.files_folder),
            content_in_records=self.settings.content_in_records,
            writer=PageWriter(self._recorder, frontier, self._admission, links, self.state.novelty),
            exchanges=ExchangeKeeper(self.settings, fetcher) if options.exchanges_kept_by else None,
            reuse=self._new_reuse(fetcher, loader) if options.previous else None,
        )

    def _new_reuse(self, fetcher: Fetcher, loader: Loader) -> Reuse:
        return Reuse(
            options=self.settings.options,
            old_log=self.old_log,
            loader=loader,
            revalidation=Revalidation(self.settings, fetcher, self._tasks),
            source_rules=SourceRules(self.settings, fetcher.robots),
            skipped_writes=SkippedWrites(self._states, self._jobs, loader, self._tasks),
            withdrawal=Withdrawal(self.state.frontier.entries, self._recorder, self._notify),
        )

    def _new_sitemaps(self, fetcher: Fetcher) -> Sitemaps:
        return Sitemaps(
            options=self.settings.options,
            reader=SitemapReader(fetcher, self._notify),
            state=self.state,
            hosts=fetcher.hosts,
            admission=self._admission,
            secrets=self._jobs.secrets,
            recorder=self._recorder,
            writer=self._visitor.writer,
            tasks=self._tasks,
        )

    def _new_dispatcher(self, fetcher: Fetcher) -> Dispatcher:
        return Dispatcher(
            max_pages=self.settings.options.max_pages,
            frontier=self.state.frontier,
            admission=self._admission,
            fetcher=fetcher,
            secrets=self._jobs.secrets,
            sitemaps=self._sitemaps,
            visitor=self._visitor,
            recorder=self._recorder,
            tasks=self._tasks,
        )
