"""Has a browser that only Playwright can reach pass each tab's messages on, through Playwright's session with it.

This is the only file that uses `Target.sendMessageToTarget`, which is deprecated.
"""

import asyncio
import itertools
import json
from functools import partial

from render_crawler._browser.cdp.message_session import MessageSession, MessageSessions
from render_crawler._browser.cdp.playwright_connection import PlaywrightConnection, error_of
from render_crawler._browser.cdp.protocol import Json
from render_crawler._browser.cdp.transport import TabSession


class Relay:
    def __init__(self, connection: PlaywrightConnection) -> None:
        self._connection = connection
        self._sessions = MessageSessions(connection)
        connection.on("Target.receivedMessageFromTarget", self._on_message)

    async def attach(self, target_id: str) -> TabSession:
        attached = await self._connection.send("Target.attachToTarget", {"targetId": target_id, "flatten": False})
        session_id = attached["sessionId"]
        write = partial(self._write, session_id)
        self._sessions[session_id] = MessageSession(self._connection, target_id, itertools.count(1), write)
        return self._sessions[session_id]

    def _write(self, session_id: str, message: Json) -> None:
        envelope = {"sessionId": session_id, "message": json.dumps(message)}
        relaying = self._connection.post("Target.sendMessageToTarget", envelope)
        relaying.add_done_callback(partial(self._check_relayed, session_id))

    def _check_relayed(self, session_id: str, relaying: asyncio.Task[Json]) -> None:
        if error_of(relaying):
            self._sessions.lose(session_id)

    def _on_message(self, event: Json) -> None:
        if session := self._sessions.get(event["sessionId"]):
            session.receive(json.loads(event["message"]))
