"""Carries out a playback's decisions in a tab, and reads the answers that are to be recorded."""

import asyncio
import base64
from collections.abc import Callable, Coroutine
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from render_crawler._browser.background_tasks import BackgroundTasks
from render_crawler._browser.cdp.bodies import TRANSPORT_HEADERS, TYPE_THAT_ENDS
from render_crawler._browser.cdp.protocol import GoneError, Json, ProtocolError
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.network.paused_request import PausedRequest
from render_crawler._browser.replay.playback import Playback, Step, key_of_request
from render_crawler._browser.replay.recording import Answer, Exchange
from render_crawler._browser.replay.set_cookies import SetCookies
from render_crawler._model.limits import RECORDING_BYTES, SOURCE_BYTES
from render_crawler._policy.request_rules import DATA_TYPES, ResourceType

Download = Callable[[], Coroutine[Any, Any, Json | None]]

_WITHOUT_BODY = (HTTPStatus.NO_CONTENT, *range(HTTPStatus.MULTIPLE_CHOICES, HTTPStatus.BAD_REQUEST))


class TabPlayer:
    def __init__(self, session: TabSession, playback: Playback) -> None:
        self._session = session
        self._playback = playback
        self._recording = playback.recording
        # By the id of the paused request.
        self._sent: dict[str, Exchange] = {}
        # By the id that the tab's Network events have.
        self._streams: dict[str, Answer] = {}
        self._tasks = BackgroundTasks()
        self._set_cookies = SetCookies(session)
        session.on("Network.loadingFinished", self._on_finished)

    def answers(self, paused: PausedRequest, download: Download) -> bool:
        """False if the request is to be sent. Its response must then be paused, and given to `record`."""
        key = key_of_request(paused.request)
        decision = self._playback.decide(paused, key)
        if isinstance(decision, Exchange):
            self._sent[paused.id] = decision
            return False
        if isinstance(decision, Answer):
            self._give(paused.id, decision)
        elif decision is Step.DOWNLOAD:
            downloads = self._recording.later_downloads
            if key not in downloads:
                downloads[key] = asyncio.create_task(download())
            self._tasks.start(self._give_download(paused.id, downloads[key]))
        return True

    def record(self, event: Json) -> None:
        """Takes a paused response, and lets the page have it."""
        self._tasks.start(self._record_and_continue(event))

    def record_own(self, request_id: str, response: Json) -> None:
        """For a response that our own client got in the browser's place."""
        if exchange := self._sent.pop(request_id, None):
            exchange.answers.append(Answer(response))

    def _give(self, request_id: str, answer: Answer) -> None:
        if answer.response:
            self._session.post("Fetch.fulfillRequest", {"requestId": request_id, **answer.response})
        else:
            self._session.post("Fetch.failRequest", {"requestId": request_id, "errorReason": answer.error})

    async def _give_download(self, request_id: str, download: asyncio.Task[Json | None]) -> None:
        self._give(request_id, Answer(await download))

    async def _record_and_continue(self, event: Json) -> None:
        exchange = self._sent.pop(event["requestId"], None)
        error = event.get("responseErrorReason")
        if exchange and error is None:
            exchange.answers.append(await self._read_answer(event, exchange))
        elif exchange and error and error != "Aborted":
            exchange.answers.append(Answer(error=error))
        self._session.post("Fetch.continueRequest", {"requestId": event["requestId"]})

    async def _read_answer(self, event: Json, exchange: Exchange) -> Answer:
        headers = {header["name"].lower(): header["value"] for header in event.get("responseHeaders", ())}
        media_type = headers.get("content-type", "").partition(";")[0].strip().lower()
        has_body = event["responseStatusCode"] not in _WITHOUT_BODY
        network_id = event.get("networkId", "")
        response = _response_without_body(event)
        self._set_cookies.add_to(response, network_id)
        answer = Answer(response, media_type=media_type, is_whole=not has_body)
        length = headers.get("content-length", "")
        is_too_large = length.isdecimal() and int(length) > SOURCE_BYTES
        kind = exchange.request.content_kind
        if not has_body or is_too_large or kind == ResourceType.MEDIA:
            return answer
        if kind in DATA_TYPES and not length and not TYPE_THAT_ENDS.search(media_type):
            # The page gets nothing while we wait for the whole body, and this one may never end.
            self._streams[network_id] = answer
        else:
            await self._read_body("Fetch.getResponseBody", event["requestId"], answer)
        return answer

    def _on_finished(self, event: Json) -> None:
        if answer := self._streams.pop(event["requestId"], None):
            self._tasks.start(self._read_body("Network.getResponseBody", event["requestId"], answer))

    async def _read_body(self, command: str, request_id: str, answer: Answer) -> None:
        assert answer.response is not None
        with suppress(ProtocolError, GoneError):
            content = await self._session.send(command, {"requestId": request_id})
            body = content["body"]
            if not content["base64Encoded"]:
                body = base64.b64encode(body.encode(errors="replace")).decode()
                _declare_utf_8(answer.response, answer.media_type)
            if self._recording.body_bytes + len(body) <= RECORDING_BYTES:
                self._recording.body_bytes += len(body)
                answer.response["body"] = body
                answer.is_whole = True


def _response_without_body(event: Json) -> Json:
    headers = event.get("responseHeaders", ())
    status = event["responseStatusCode"]
    return {
        "responseCode": status,
        # Without one, the browser refuses a status that it has no phrase for.
        "responsePhrase": event.get("responseStatusText") or str(status),
        "responseHeaders": [header for header in headers if header["name"].lower() not in TRANSPORT_HEADERS],
        "body": "",
    }


def _declare_utf_8(response: Json, media_type: str) -> None:
    for header in response["responseHeaders"]:
        if header["name"].lower() == "content-type":
            header["value"] = f"{media_type}; charset=utf-8"
