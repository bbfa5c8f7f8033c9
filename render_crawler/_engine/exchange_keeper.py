"""What becomes of a page's requests and answers: the archive of --save warc, and the `responses` of --capture."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from render_crawler._engine.captured_responses import captured_responses
from render_crawler._frontier.state import CrawlState
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.enums import Outcome, SaveKind, UrlState
from render_crawler._model.exchanges import HttpExchange
from render_crawler._model.listener import Notify
from render_crawler._model.loading import Failure, Job, Snapshot
from render_crawler._model.records import CapturedResponse, Page
from render_crawler._model.settings import Settings
from render_crawler._model.visitor_state import VisitorState
from render_crawler._policy.secret_masks import Mask, SecretMasks

if TYPE_CHECKING:
    from render_crawler._engine.archive.archive import Archive

# Up to so many bytes of bodies are parsed on the event loop.
_QUICK_BYTES = 256 * 1024


class KeptExchanges(NamedTuple):
    responses: list[CapturedResponse]
    # As in the record.
    files: dict[str, str]
    archive_gaps: dict[str, str]

    def added_to(self, page: Page) -> Page:
        return replace(page, responses=self.responses, files=page.files | self.files, archive_gaps=self.archive_gaps)


class ExchangeKeeper:
    def __init__(self, settings: Settings, fetcher: Fetcher) -> None:
        self._settings = settings
        self._fetcher = fetcher
        self._masks = SecretMasks(settings, fetcher.proxies.by_scheme.values())
        self._archive: Archive | None = None

    async def open_archive(self, state: CrawlState, notify: Notify) -> None:
        """For when the run's `start` record is in the log. It does nothing without --save warc."""
        folder = self._settings.files_folder
        if self._settings.options.archives and folder is not None:
            from render_crawler._engine.archive.archive import Archive

            self._archive = Archive(self._settings, self._fetcher, folder, state.runs.first_time)
            good_urls = (entry.url for entry in state.frontier.entries.values() if entry.state is UrlState.OK)
            # The stand-ins for secrets are new in each run, so a URL with one cannot be looked up.
            mask = self._masks.for_page(VisitorState(), ())
            await self._archive.continue_earlier_runs((url for url in good_urls if mask.text(url) == url), notify)

    def note_attempt(self, job: Job, result: Snapshot | Failure) -> None:
        """An attempt that is not recorded may have renewed the sign-in too."""
        self._masks.learn(job.state)
        if result.state_after:
            self._masks.learn(result.state_after)

    async def keep(self, job: Job, snapshot: Snapshot, outcome: Outcome) -> KeptExchanges:
        """`job` has the state that the page was left with."""
        mask = self._masks.for_page(job.state, snapshot.exchanges)
        responses = await self._responses([each for each in snapshot.exchanges if each.captured_as], mask)
        if self._archive is None or outcome not in (Outcome.OK, Outcome.REDIRECT):
            return KeptExchanges(responses, {}, {})
        archived = await self._archive.add(job, snapshot, mask)
        return KeptExchanges(responses, {SaveKind.WARC.value: archived.path}, archived.gaps)

    async def _responses(self, captured: list[HttpExchange], mask: Mask) -> list[CapturedResponse]:
        if not captured:
            return []
        is_quick = sum(len(exchange.body or b"") for exchange in captured) <= _QUICK_BYTES
        responses = await self._fetcher.workers.run(partial(captured_responses, captured, mask), is_quick=is_quick)
        if isinstance(responses, Failure):
            unread = [replace(exchange, body=None, problem=responses.detail) for exchange in captured]
            return captured_responses(unread, mask)
        return responses
