"""Follows each request that a tab pauses to its answer. That includes the requests of frames and workers."""

import asyncio
import re
import time
from contextlib import suppress

from render_crawler._browser.background_tasks import BackgroundTasks
from render_crawler._browser.cdp.bodies import request_body
from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.exchanges.body_reader import BodyReader
from render_crawler._browser.exchanges.page_exchanges import PageExchanges
from render_crawler._browser.exchanges.unpaused_requests import UnpausedRequests, problem_of_failure
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.network.paused_request import PausedRequest
from render_crawler._browser.network.requesters import is_from_service_worker
from render_crawler._http.exchanges import plain_headers
from render_crawler._http.response import Response
from render_crawler._model.exchanges import ExchangeKind, HttpExchange
from render_crawler._model.options import Options
from render_crawler._policy.kept_bodies import CANCELLED, IS_MEDIA, NO_ANSWER_YET, UNFINISHED, not_sent
from render_crawler._policy.request_rules import DATA_TYPES, PageRequest, ResourceType
from render_crawler._urls.parts import path_of, split_login

_SECONDS_FOR_BODIES = 3.0
# A stream may never end, and the browser takes in one that the page does not read only after a pause.
_SECONDS_FOR_STREAMS = 0.3
_POLL_SECONDS = 0.02
_CODE = (".js", ".mjs")


class ExchangeRecorder:
    """A tab has one only with --save warc or --capture. Call `complete` before `result`."""

    def __init__(self, session: TabSession, options: Options) -> None:
        self._session = session
        self._archives = options.archives
        self._capture_patterns = [re.compile(pattern) for pattern in options.capture]
        self._page: PageExchanges | None = None
        # The id of each paused request, by the id that the tab's Network events have.
        self._request_ids: dict[str, str] = {}
        self._body_reads = BackgroundTasks()
        self._bodies = BodyReader(session)
        self._unpaused = UnpausedRequests(session)
        session.on("Network.loadingFailed", self._on_failure)

    def start(self, page_load: PageLoad) -> None:
        """A page that is shown again keeps what it has."""
        if page_load.is_reload:
            return
        self._bodies.end_streams()
        self._request_ids.clear()
        self._page = None if page_load.job.verify_only else PageExchanges(self._capture_patterns)
        self._unpaused.start(self._page if self._capture_patterns else None)
        if self._page and self._archives:
            self._empty_memory_cache()

    def note_exploring(self) -> None:
        if self._page:
            self._page.is_being_explored = True

    def note_request(self, event: Json, paused: PausedRequest) -> None:
        """For every paused request, before it is judged."""
        page = self._page
        if page is None or paused.request.method == "OPTIONS":
            return
        if network_id := event.get("networkId"):
            self._request_ids[network_id] = paused.id
            self._unpaused.note_paused(network_id)
        url, _login = split_login(paused.request.url)
        kind = _kind_of(paused)
        # The page gets what the worker makes of the answer, which `UnpausedRequests` sees.
        may_be_captured = kind is ExchangeKind.DATA and not is_from_service_worker(event)
        captured_as = self._captured_as(page, url, event) if may_be_captured else None
        if not (self._archives or captured_as):
            return
        exchange = HttpExchange(
            url=url,
            kind=kind,
            time=time.time(),
            method=paused.request.method,
            request_headers=dict(paused.request.headers),
            request_body=request_body(event["request"]),
            problem=IS_MEDIA if paused.request.resource_type == ResourceType.MEDIA else NO_ANSWER_YET,
            captured_as=captured_as,
            # The page has been read, so it lacks nothing if this gets no answer.
            is_for_archive=not page.is_being_explored,
        )
        page.add(paused.id, exchange)

    def note_not_sent(self, request_id: str, reason: str) -> None:
        if self._page and self.wants_response(request_id):
            self._page.change(request_id, problem=not_sent(reason))

    def note_unwanted(self, request_id: str) -> None:
        """For a request without which the archive is complete, such as a tracker's."""
        if self._page:
            self._page.change(request_id, is_for_archive=False)

    def wants_response(self, request_id: str) -> bool:
        exchange = self._page.get(request_id) if self._page else None
        return exchange is not None and exchange.problem != IS_MEDIA

    def record(self, event: Json) -> None:
        """Takes a paused response that it wants, and lets the page have it."""
        assert self._page is not None
        self._body_reads.start(self._record_and_continue(self._page, event))

    def record_own(self, request_id: str, response: Response) -> None:
        """For a response that our own client got in the browser's place."""
        if self._page and self.wants_response(request_id):
            self._page.change(request_id, status=response.status, headers=plain_headers(response), is_for_archive=True)
            self._page.set_body(request_id, response.body)

    async def complete(self, seconds: float) -> None:
        """Waits for the bodies that are on their way, for `seconds` at most."""
        with suppress(TimeoutError):
            async with asyncio.timeout(min(seconds, _SECONDS_FOR_BODIES)):
                await self._wait_for_streams()
                while reads := self._body_reads.running | self._unpaused.body_reads.running:
                    await asyncio.wait(reads)
        self._bodies.end_streams()

    def result(self) -> tuple[HttpExchange, ...]:
        return self._page.all() if self._page else ()

    def _empty_memory_cache(self) -> None:
        """What the page's process has kept from earlier pages is never paused. The HTTP cache stays, and is."""
        self._session.post("Network.setCacheDisabled", {"cacheDisabled": True})
        self._session.post("Network.setCacheDisabled", {"cacheDisabled": False})

    def _captured_as(self, page: PageExchanges, url: str, event: Json) -> str | None:
        """The answer that a redirect leads to is listed in its place."""
        redirect_id = event.get("redirectedRequestId", "")
        redirect = page.get(redirect_id)
        if redirect and redirect.captured_as:
            page.change(redirect_id, captured_as=None)
            return redirect.captured_as
        return url if page.is_captured(url) else None

    async def _record_and_continue(self, page: PageExchanges, event: Json) -> None:
        request_id = event["requestId"]
        if error := event.get("responseErrorReason"):
            page.change(request_id, problem=f"it failed ({error})")
        else:
            headers = tuple((header["name"], header["value"]) for header in event.get("responseHeaders", ()))
            status = event["responseStatusCode"]
            page.change(request_id, status=status, headers=headers, problem=UNFINISHED, is_for_archive=True)
            if exchange := page.get(request_id):
                if event["resourceType"] == ResourceType.OTHER and exchange.media_type.endswith("javascript"):
                    page.change(request_id, kind=ExchangeKind.FILE, captured_as=None)
                await self._bodies.read(page, event, exchange)
        self._session.post("Fetch.continueRequest", {"requestId": request_id})

    def _on_failure(self, event: Json) -> None:
        request_id = self._request_ids.get(event["requestId"], "")
        exchange = self._page.get(request_id) if self._page else None
        if self._page and exchange and exchange.problem == NO_ANSWER_YET:
            problem = problem_of_failure(event)
            is_for_archive = exchange.is_for_archive and problem != CANCELLED
            self._page.change(request_id, problem=problem, is_for_archive=is_for_archive)

    async def _wait_for_streams(self) -> None:
        give_up_at = time.monotonic() + _SECONDS_FOR_STREAMS
        while self._bodies.has_open_streams and time.monotonic() < give_up_at:
            await asyncio.sleep(_POLL_SECONDS)


def _kind_of(paused: PausedRequest) -> ExchangeKind:
    request = paused.request
    if request.content_kind in DATA_TYPES or _may_be_preloaded_data(request):
        return ExchangeKind.DATA
    return ExchangeKind.FRAME if request.resource_type == ResourceType.DOCUMENT else ExchangeKind.FILE


def _may_be_preloaded_data(request: PageRequest) -> bool:
    """The browser gives `<link rel=preload as=fetch>` the same type as an icon and as the code of a worker."""
    is_icon = request.headers.get("accept", "").startswith("image/")
    return request.resource_type == ResourceType.OTHER and not is_icon and not path_of(request.url).endswith(_CODE)
