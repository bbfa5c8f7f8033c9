"""Every answer that a page has got from a server, as the sources of its record."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus

from render_crawler._browser.cdp.bodies import response_body
from render_crawler._browser.cdp.protocol import EventListener, GoneError, Json, ProtocolError
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.network.known_sources import KnownSources
from render_crawler._browser.network.net_errors import failure_of_net_error
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.network.source_requests import source_request, with_lower_case_names
from render_crawler._browser.network.stub_responses import STUB_HEADER
from render_crawler._browser.observers.observer import Observer
from render_crawler._model.limits import REQUESTS_PER_PAGE
from render_crawler._model.loading import Job
from render_crawler._model.sources import Source, SourceKind
from render_crawler._policy.request_rules import PageRequest, ResourceType
from render_crawler._policy.sources import Answer, SourceRequest, answer_for_failure, has_body_that_counts, source_of
from render_crawler._urls.parts import origin_of

# The browser takes in a body that the page does not read only after a pause.
_SECONDS_FOR_UNREAD_BODY = 0.2
_POLL_SECONDS = 0.02


@dataclass
class _Open:
    url: str
    request: SourceRequest
    # Once its headers have come.
    answer: Answer | None = None
    is_from_cache: bool = False


@dataclass
class _Seen:
    """Of one page, its reloads included."""

    job: Job
    # By digest.
    sources: dict[str, Source] = field(default_factory=dict)
    answered_urls: set[str] = field(default_factory=set)
    failed_urls: set[str] = field(default_factory=set)
    # By URL: all that the interceptor has let go to a server.
    sent: dict[str, PageRequest] = field(default_factory=dict)
    # True once the page depends on something that cannot be asked for again.
    is_unrepeatable: bool = False
    body_reads: list[asyncio.Task[None]] = field(default_factory=list)


class PageSources(Observer[tuple[Source, ...] | None]):
    """The result is None unless every request that was sent is accounted for. Call `complete` before it."""

    def __init__(self, session: TabSession, known: KnownSources, locale: str) -> None:
        super().__init__(session)
        self._known = known
        self._locale = locale

    def listeners(self) -> dict[str, EventListener]:
        return {
            "Network.requestWillBeSent": self._on_request,
            "Network.requestServedFromCache": self._on_cache_hit,
            "Network.responseReceived": self._on_response,
            "Network.loadingFinished": self._on_finished,
            "Network.loadingFailed": self._on_failure,
            "Network.webSocketCreated": self._on_socket,
            "Network.webTransportCreated": self._on_socket,
        }

    def start(self, page_load: PageLoad) -> None:
        super().start(page_load)
        self._open_by_request_id: dict[str, _Open] = {}
        if not page_load.is_reload:
            self._seen = _Seen(page_load.job)
        if page_load.job.prerender:
            # No later crawl reuses such a load, so no body needs to be read.
            self.note_unrepeatable()

    def note_sent(self, request: PageRequest) -> None:
        """The interceptor also sees the requests of workers, for which a tab has no events."""
        if request.method == "GET" and len(self._seen.sent) < REQUESTS_PER_PAGE:
            self._seen.sent[request.url] = request
        elif request.method != "OPTIONS":
            self.note_unrepeatable()

    def note_unrepeatable(self) -> None:
        self._seen.is_unrepeatable = True

    async def complete(self) -> None:
        """Waits for the bodies that are being read, and gets the code of workers."""
        seen = self._seen
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_FOR_UNREAD_BODY):
                while not seen.is_unrepeatable and any(map(self._will_finish, self._open_by_request_id.values())):
                    await asyncio.sleep(_POLL_SECONDS)
        while seen.body_reads and not seen.is_unrepeatable:
            await seen.body_reads.pop()
        open_urls = {waiting.url for waiting in self._open_by_request_id.values() if waiting.answer}
        for url in seen.sent.keys() - seen.answered_urls - seen.failed_urls - open_urls:
            sent = seen.sent[url]
            if sent.resource_type in (ResourceType.SCRIPT, ResourceType.OTHER) and not seen.is_unrepeatable:
                request = source_request(url, sent.resource_type, {}, seen.job.url, self._locale)
                _add(seen, url, request and await self._known.of_worker_script(seen.job, request))

    def result(self) -> tuple[Source, ...] | None:
        seen = self._seen
        if seen.is_unrepeatable or not seen.answered_urls.issuperset(seen.sent):
            return None
        return tuple(seen.sources.values())

    def _will_finish(self, waiting: _Open) -> bool:
        """True for an answer that is no stream, and for which nothing else accounts."""
        if waiting.answer is None or waiting.url in self._seen.answered_urls:
            return False
        headers = waiting.answer.headers
        return "content-length" in headers or headers.get("content-type", "").startswith("application/json")

    def _on_request(self, event: Json) -> None:
        if "redirectResponse" in event:
            self._on_response({"requestId": event["requestId"], "response": event["redirectResponse"]})
        sent = event["request"]
        resource_type = event.get("type", "")
        is_own_document = resource_type == ResourceType.DOCUMENT and event.get("frameId") == self._session.target_id
        if is_own_document or sent["method"] != "GET" or not sent["url"].startswith("http"):
            return
        if request := source_request(sent["url"], resource_type, sent["headers"], self._seen.job.url, self._locale):
            self._open_by_request_id[event["requestId"]] = _Open(sent["url"], request)

    def _on_cache_hit(self, event: Json) -> None:
        if waiting := self._open_by_request_id.get(event["requestId"]):
            waiting.is_from_cache = True

    def _on_response(self, event: Json) -> None:
        waiting = self._open_by_request_id.pop(event["requestId"], None)
        if waiting is None:
            return
        response = event["response"]
        answer = Answer(response["status"], with_lower_case_names(response["headers"]))
        if STUB_HEADER in answer.headers:
            return
        origin = origin_of(self._seen.job.url)
        # Data may differ from page to page under the same headers. Code with a date changes only with a release.
        is_from_cache = waiting.is_from_cache or response.get("fromDiskCache")
        is_released_code = waiting.request.kind != SourceKind.DATA and "last-modified" in answer.headers
        may_be_known = is_released_code or is_from_cache or "etag" in answer.headers
        if answer.status == HTTPStatus.NOT_MODIFIED:
            _add(self._seen, waiting.url, self._known.get(origin, waiting.request, None))
        elif not has_body_that_counts(waiting.request, answer.status):
            _add(self._seen, waiting.url, source_of(waiting.request, answer))
        elif may_be_known and (source := self._known.get(origin, waiting.request, answer.headers)):
            _add(self._seen, waiting.url, source)
        else:
            waiting.answer = answer
            self._open_by_request_id[event["requestId"]] = waiting

    def _on_finished(self, event: Json) -> None:
        waiting = self._open_by_request_id.pop(event["requestId"], None)
        if waiting and waiting.answer and not self._seen.is_unrepeatable:
            reading = self._read_body(self._seen, event["requestId"], waiting, waiting.answer)
            self._seen.body_reads.append(asyncio.create_task(reading))

    def _on_failure(self, event: Json) -> None:
        waiting = self._open_by_request_id.pop(event["requestId"], None)
        if waiting is None:
            return
        self._seen.failed_urls.add(waiting.url)
        if event.get("canceled") or waiting.answer or waiting.url not in self._seen.sent:
            return
        if answer := answer_for_failure(failure_of_net_error(event["errorText"])):
            _add(self._seen, waiting.url, source_of(waiting.request, answer))

    def _on_socket(self, event: Json) -> None:
        self.note_unrepeatable()

    async def _read_body(self, seen: _Seen, request_id: str, finished: _Open, answer: Answer) -> None:
        try:
            content = await self._session.send("Network.getResponseBody", {"requestId": request_id})
        except (ProtocolError, GoneError):
            # It was too large to keep, or the tab has moved on.
            _add(seen, finished.url, None)
            return
        source = source_of(finished.request, answer._replace(body=response_body(content)))
        self._known.add(origin_of(seen.job.url), finished.request, answer.headers, source)
        _add(seen, finished.url, source)


def _add(seen: _Seen, url: str, source: Source | None) -> None:
    """`source` is None for an answer that could not be read."""
    if source is None or len(seen.sources) >= REQUESTS_PER_PAGE:
        seen.is_unrepeatable = True
        return
    seen.sources[source.digest] = source
    seen.answered_urls.add(url)
