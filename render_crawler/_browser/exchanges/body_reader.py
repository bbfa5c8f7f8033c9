"""Reads the bodies of paused responses byte for byte, without keeping a stream from its page."""

import asyncio
import base64
import re
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus

from render_crawler._browser.cdp.bodies import TYPE_THAT_ENDS, response_body
from render_crawler._browser.cdp.protocol import GoneError, Json, ProtocolError
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.exchanges.page_exchanges import PageExchanges
from render_crawler._model.exchanges import ExchangeKind, HttpExchange
from render_crawler._model.limits import BODY_BYTES
from render_crawler._policy.kept_bodies import UNFINISHED, UNREADABLE, reason_to_skip_body

_TYPE_OF_A_STREAM = re.compile(r"event-stream|stream\+json|ndjson|jsonl|json-seq|^multipart/")
_STATUSES_WITHOUT_BODY = (HTTPStatus.NO_CONTENT, HTTPStatus.RESET_CONTENT, HTTPStatus.NOT_MODIFIED)
# A page that takes longer to answer is waiting for this very request, in a synchronous call.
_SECONDS_FOR_PAGE_TO_ANSWER = 1.0
_WORKERS_STREAM = "it is a stream that a worker reads"


@dataclass
class _Stream:
    page: PageExchanges
    request_id: str
    content: bytearray = field(default_factory=bytearray)


class BodyReader:
    def __init__(self, session: TabSession) -> None:
        self._session = session
        # By the id that the tab's Network events have.
        self._streams: dict[str, _Stream] = {}
        session.on("Network.dataReceived", self._on_data)
        session.on("Network.loadingFinished", self._on_finished)
        session.on("Network.loadingFailed", self._on_failure)

    @property
    def has_open_streams(self) -> bool:
        return bool(self._streams)

    async def read(self, page: PageExchanges, event: Json, exchange: HttpExchange) -> None:
        """`exchange` has the status and the headers of the paused response. The page may have it on return."""
        request_id = event["requestId"]
        if not _has_body(exchange):
            page.set_body(request_id, b"")
        elif reason := reason_to_skip_body(exchange):
            page.change(request_id, problem=reason)
        elif not _may_never_end(exchange):
            await self._read_whole(page, request_id)
        elif not await self._follow_stream(page, event):
            if _TYPE_OF_A_STREAM.search(exchange.media_type):
                page.change(request_id, problem=_WORKERS_STREAM)
            else:
                await self._read_whole(page, request_id)

    def end_streams(self) -> None:
        """Keeps what has come of each."""
        for network_id in list(self._streams):
            self._end_stream(network_id, UNFINISHED)

    async def _read_whole(self, page: PageExchanges, request_id: str) -> None:
        """Unlike its namesake in the Network domain, this command never decodes text."""
        try:
            content = await self._session.send("Fetch.getResponseBody", {"requestId": request_id})
        except (ProtocolError, GoneError):
            page.change(request_id, problem=UNREADABLE)
            return
        page.set_body(request_id, response_body(content))

    async def _follow_stream(self, page: PageExchanges, event: Json) -> bool:
        """Has the page's process report each part as it comes. False for a request that it does not know."""
        with suppress(TimeoutError, ProtocolError, GoneError):
            async with asyncio.timeout(_SECONDS_FOR_PAGE_TO_ANSWER):
                await self._session.send("Network.streamResourceContent", {"requestId": event.get("networkId", "")})
            self._streams[event["networkId"]] = _Stream(page, event["requestId"])
            return True
        return False

    def _on_data(self, event: Json) -> None:
        if stream := self._streams.get(event["requestId"]):
            stream.content += base64.b64decode(event.get("data", ""))
            if len(stream.content) > BODY_BYTES:
                self._end_stream(event["requestId"], UNFINISHED)

    def _on_finished(self, event: Json) -> None:
        self._end_stream(event["requestId"], problem=None)

    def _on_failure(self, event: Json) -> None:
        self._end_stream(event["requestId"], UNFINISHED)

    def _end_stream(self, network_id: str, problem: str | None) -> None:
        if stream := self._streams.pop(network_id, None):
            stream.page.set_body(stream.request_id, bytes(stream.content), problem)


def _has_body(exchange: HttpExchange) -> bool:
    return not (exchange.is_redirect or exchange.status in _STATUSES_WITHOUT_BODY or exchange.method == "HEAD")


def _may_never_end(exchange: HttpExchange) -> bool:
    if exchange.kind is not ExchangeKind.DATA or exchange.header("content-length"):
        return False
    return bool(_TYPE_OF_A_STREAM.search(exchange.media_type)) or not TYPE_THAT_ENDS.search(exchange.media_type)
