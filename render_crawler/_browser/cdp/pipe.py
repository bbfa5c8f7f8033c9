"""The connection to a browser over its private pipe, on which each message is JSON that ends in a null byte."""

import asyncio
import itertools
import json
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import cast

import msgspec

from render_crawler._browser.cdp.connection import Connection
from render_crawler._browser.cdp.message_session import MessageSession, MessageSessions, complete
from render_crawler._browser.cdp.protocol import BrowserLostError, EventListener, Json
from render_crawler._browser.cdp.transport import TabSession

_END_OF_MESSAGE = b"\0"
_decoder = msgspec.json.Decoder(Json)
_encoder = msgspec.json.Encoder()


class Pipe(Connection):
    def __init__(self, write: Callable[[bytes], None]) -> None:
        super().__init__()
        self._write = write
        self._unfinished_message = bytearray()
        # Tabs share them, because the refusal of a command to a closed tab comes without its session id.
        self._command_ids = itertools.count(1)
        # By command id.
        self._answers: dict[int, asyncio.Future[Json]] = {}
        self._listeners: defaultdict[str, list[EventListener]] = defaultdict(list)
        self._sessions = MessageSessions(self)
        self.on_lost(self._fail_all_commands)

    def on(self, event: str, listener: EventListener) -> None:
        self._listeners[event].append(listener)

    def post(self, method: str, params: Json | None = None) -> int:
        """Returns the command's id."""
        command_id = next(self._command_ids)
        self._write_message({"id": command_id, "method": method, "params": params or {}})
        return command_id

    async def send(self, method: str, params: Json | None = None) -> Json:
        if self.lost:
            raise BrowserLostError
        answer: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        self._answers[self.post(method, params)] = answer
        return await answer

    async def attach(self, target_id: str) -> TabSession:
        attached = await self.send("Target.attachToTarget", {"targetId": target_id, "flatten": True})
        if self.lost:
            raise BrowserLostError
        session_id = attached["sessionId"]
        write = partial(self._write_to_session, session_id)
        self._sessions[session_id] = MessageSession(self, target_id, self._command_ids, write)
        return self._sessions[session_id]

    def receive(self, chunk: bytes) -> None:
        """Takes what the browser has written."""
        *ends_of_messages, rest = chunk.split(_END_OF_MESSAGE)
        for end in ends_of_messages:
            self._unfinished_message += end
            message = _decode(self._unfinished_message)
            self._unfinished_message = bytearray()
            self._dispatch(message)
        self._unfinished_message += rest

    def _dispatch(self, message: Json) -> None:
        if session_id := message.get("sessionId"):
            if session := self._sessions.get(session_id):
                session.receive(message)
        elif "method" in message:
            for listener in self._listeners.get(message["method"], ()):
                listener(message.get("params", {}))
        else:
            complete(self._answers, message)

    def _write_to_session(self, session_id: str, message: Json) -> None:
        self._write_message({**message, "sessionId": session_id})

    def _write_message(self, message: Json) -> None:
        if not self.lost:
            self._write(_encode(message) + _END_OF_MESSAGE)

    def _fail_all_commands(self) -> None:
        while self._answers:
            _command_id, answer = self._answers.popitem()
            if not answer.done():
                answer.set_exception(BrowserLostError())


def _decode(message: bytearray) -> Json:
    try:
        return _decoder.decode(message)
    except (msgspec.DecodeError, UnicodeDecodeError):
        # A page's text may hold half of a surrogate pair, which only the slower decoder accepts.
        return cast(Json, json.loads(message.decode(errors="replace")))


def _encode(message: Json) -> bytes:
    try:
        return _encoder.encode(message)
    except UnicodeEncodeError:
        return json.dumps(message).encode()
