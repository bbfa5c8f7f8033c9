"""A tab whose CDP messages we write and read ourselves."""

import asyncio
from collections.abc import Callable, Iterator

from render_crawler._browser.cdp.connection import Connection
from render_crawler._browser.cdp.protocol import BrowserLostError, Json, ProtocolError
from render_crawler._browser.cdp.transport import TabSession


class MessageSession(TabSession):
    can_hide = True

    def __init__(
        self, connection: Connection, target_id: str, command_ids: Iterator[int], write: Callable[[Json], None]
    ) -> None:
        super().__init__(target_id)
        self._connection = connection
        self._command_ids = command_ids
        self._write = write
        # By command id.
        self._answers: dict[int, asyncio.Future[Json]] = {}
        self.on("Page.javascriptDialogOpening", self._close_dialog)

    def close(self) -> None:
        self._connection.post("Target.closeTarget", {"targetId": self.target_id})

    def receive(self, message: Json) -> None:
        if "method" in message:
            self.deliver(message["method"], message.get("params", {}))
        else:
            complete(self._answers, message)

    def _transmit(self, method: str, params: Json, answer: asyncio.Future[Json] | None) -> None:
        command_id = next(self._command_ids)
        if answer is not None:
            self._answers[command_id] = answer
        self._write({"id": command_id, "method": method, "params": params})

    def _subscribe(self, event: str) -> None:
        """The browser sends every event anyway."""

    def _close_dialog(self, event: Json) -> None:
        self.post("Page.handleJavaScriptDialog", {"accept": event["type"] == "beforeunload"})


class MessageSessions(dict[str, MessageSession]):
    """Those of one browser, by session id. Each is told when its tab or the browser has gone."""

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        connection.on("Target.detachedFromTarget", lambda event: self.lose(event["sessionId"]))
        connection.on_lost(self._lose_all)

    def lose(self, session_id: str) -> None:
        if session := self.pop(session_id, None):
            session.mark_gone(BrowserLostError())

    def _lose_all(self) -> None:
        for session_id in list(self):
            self.lose(session_id)


def complete(answers: dict[int, asyncio.Future[Json]], message: Json) -> None:
    """Gives a message to whoever waits for it in `answers`, which is by command id."""
    answer = answers.pop(message.get("id", 0), None)
    if answer is None or answer.done():
        return
    if "error" in message:
        answer.set_exception(ProtocolError(message["error"].get("message", "the browser refused a command")))
    else:
        answer.set_result(message["result"])
