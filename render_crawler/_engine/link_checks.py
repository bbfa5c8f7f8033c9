"""Once the pages are read, asks for the addresses that --check and --previous want and the crawl has not loaded."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Callable

from msgspec.structs import replace

from render_crawler._analysis.wording import counted
from render_crawler._engine.check_targets import CheckTargets
from render_crawler._engine.recorder import Recorder
from render_crawler._engine.tasks import gather_or_cancel
from render_crawler._frontier.frontier import Frontier
from render_crawler._frontier.host_limits import host_key
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.link_check import AS_PAGE, Asked, LinkCheck
from render_crawler._http.page_kinds import HTML_TYPE
from render_crawler._log.writer import Log
from render_crawler._model.enums import CheckOutcome, LoadError
from render_crawler._model.limits import REDIRECT_HOPS
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Secrets
from render_crawler._model.records import Checked, Page
from render_crawler._model.settings import Settings
from render_crawler._urls.identity import Identity
from render_crawler._urls.parts import origin_of

_HOSTS_AT_ONCE = 16
# Other sites have not asked to be crawled, so they get one request at a time.
_REQUESTS_TO_OWN_HOST = 4
# After so many answers in a row that say "slow down" or never come, a host is left alone.
_MOST_TROUBLE_IN_A_ROW = 3
_TOO_MANY_REQUESTS = 429


class LinkChecks:
    def __init__(
        self,
        settings: Settings,
        log: Log,
        frontier: Frontier,
        fetcher: Fetcher,
        secrets: Callable[[], Secrets],
        recorder: Recorder,
        notify: Notify,
    ) -> None:
        self._options = settings.options
        self._log = log
        self._frontier = frontier
        self._fetcher = fetcher
        self._secrets = secrets
        self._recorder = recorder
        self._notify = notify
        self._targets = CheckTargets(settings, frontier.entries)
        self._room = asyncio.Semaphore(self._options.concurrency or _HOSTS_AT_ONCE)
        # All by URL.
        self._wanted: dict[str, Asked] = {}
        self._answers: dict[str, Checked] = {}
        self._followed: dict[str, Asked] = {}
        self._trouble_by_host: Counter[str] = Counter()

    async def run(self, unlinked_pages: list[str]) -> None:
        """In rounds, since an answer can name further addresses: a redirect's target, or a style sheet's assets."""
        if not self._options.check_kinds and not unlinked_pages:
            return
        for url in unlinked_pages:
            self._want(url, Asked.OLD_PAGE)
        await self._read_log()
        if waiting := self._unanswered():
            self._notify(f"Checking {counted(len(waiting), 'address', 'addresses')} that the crawl did not load.")
        own_origins = set(self._frontier.scope.start_folders)
        identity = Identity(self._options.drop_param, self._options.keep_param)
        link_check = LinkCheck(self._fetcher, self._secrets(), own_origins, identity)
        for _ in range(REDIRECT_HOPS + 1):
            await self._ask_all(self._unanswered(), link_check, own_origins)
            if not self._follow_answers():
                break

    async def _read_log(self) -> None:
        for offset, record in self._log.replay():
            if isinstance(record, Page) and self._frontier.entries[record.url].offset == offset:
                for url, asked in self._targets.of(record):
                    self._want(url, asked)
                await asyncio.sleep(0)
            elif isinstance(record, Checked) and record.outcome != CheckOutcome.UNKNOWN:
                self._answers[record.target] = record
        for url, asked in self._wanted.items():
            answer = self._answers.get(url)
            # An earlier run may have asked for it only as a link.
            if answer and asked & AS_PAGE and answer.content_type == HTML_TYPE and answer.served is None:
                del self._answers[url]

    def _want(self, url: str, asked: Asked) -> None:
        self._wanted[url] = self._wanted.get(url, asked) | asked

    def _unanswered(self) -> list[str]:
        return [url for url in self._wanted if url not in self._answers and not self._targets.was_loaded(url)]

    def _follow_answers(self) -> bool:
        """False if no answer was left to follow."""
        pending = {url: asked for url, asked in self._wanted.items() if self._followed.get(url) != asked}
        self._followed |= pending
        for url, asked in pending.items():
            answer = self._answers.get(url)
            entry = self._frontier.entries.get(url)
            if target := (answer and answer.redirect_to) or (entry and entry.redirect_to):
                self._want(target, asked)
            for asset in answer.assets if answer else ():
                self._want(asset.url, Asked.ASSET)
        return bool(pending)

    async def _ask_all(self, urls: list[str], link_check: LinkCheck, own_origins: set[str]) -> None:
        queues: dict[str, deque[str]] = defaultdict(deque)
        for url in urls:
            queues[host_key(url)].append(url)
        tasks = []
        for queue in queues.values():
            at_once = _REQUESTS_TO_OWN_HOST if origin_of(queue[0]) in own_origins else 1
            tasks += [asyncio.create_task(self._ask_in_turn(queue, link_check)) for _ in range(at_once)]
        await gather_or_cancel(tasks)

    async def _ask_in_turn(self, queue: deque[str], link_check: LinkCheck) -> None:
        async with self._room:
            while queue:
                url = queue.popleft()
                answer = self._unasked(url) or await link_check.ask(url, self._wanted[url])
                answer = replace(answer, no_longer_linked=self._wanted[url] is Asked.OLD_PAGE)
                self._note_trouble(answer)
                self._answers[url] = answer
                self._recorder.record([answer])

    def _unasked(self, url: str) -> Checked | None:
        """The record for an address that must not be requested."""
        reason = self._targets.reason_not_to_ask(url, self._wanted[url])
        if self._trouble_by_host[host_key(url)] >= _MOST_TROUBLE_IN_A_ROW:
            reason = reason or "its host kept turning us away, or did not answer"
        return Checked(target=url, outcome=CheckOutcome.UNKNOWN, detail=f"not asked: {reason}") if reason else None

    def _note_trouble(self, answer: Checked) -> None:
        if answer.status == _TOO_MANY_REQUESTS or answer.error == LoadError.TIMEOUT:
            self._trouble_by_host[host_key(answer.target)] += 1
        elif answer.status:
            del self._trouble_by_host[host_key(answer.target)]
