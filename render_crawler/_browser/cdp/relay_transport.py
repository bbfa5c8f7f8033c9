"""The fast transport: the browser relays each tab's messages, through Playwright's session with the browser.

Playwright knows nothing of these tabs. So its driver does not track their requests, frames and script contexts, and
does not keep them visible. This is the only file that uses `Target.sendMessageToTarget`, which is deprecated.
"""

import asyncio
import itertools
import json
from typing import Self

from render_crawler._browser.cdp.connection import Connection, error_of
from render_crawler._browser.cdp.protocol import BrowserLostError, Json, ProtocolError
from render_crawler._browser.cdp.proxy import ProxyRules
from render_crawler._browser.cdp.transport import TabSession


class Relay:
    """Passes the messages of one browser's tabs on to their sessions."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        # True once any tab's message has come back.
        self.has_answered = False
        # By session id.
        self._sessions: dict[str, _RelaySession] = {}
        connection.on("Target.receivedMessageFromTarget", self._on_message)
        connection.on("Target.detachedFromTarget", self._on_detached)
        connection.on_lost(self._on_browser_lost)

    async def attach(self, target_id: str) -> TabSession:
        attached = await self.connection.send("Target.attachToTarget", {"targetId": target_id, "flatten": False})
        session_id = attached["sessionId"]
        self._sessions[session_id] = _RelaySession(self.connection, target_id, session_id)
        return self._sessions[session_id]

    def _on_message(self, event: Json) -> None:
        if session := self._sessions.get(event["sessionId"]):
            self.has_answered = True
            session.receive(json.loads(event["message"]))

    def _on_detached(self, event: Json) -> None:
        if session := self._sessions.pop(event["sessionId"], None):
            session.mark_gone(BrowserLostError())

    def _on_browser_lost(self) -> None:
        for session in self._sessions.values():
            session.mark_gone(BrowserLostError())


class RelayTransport:
    def __init__(self, relay: Relay, context_id: str, window_size: tuple[int, int]) -> None:
        self._relay = relay
        self._context_id = context_id
        self._window_size = window_size

    @classmethod
    async def create(cls, relay: Relay, proxy: ProxyRules | None, window_size: tuple[int, int]) -> Self:
        params: Json = {"disposeOnDetach": True}
        if proxy:
            params["proxyServer"] = proxy.server_list
            params["proxyBypassList"] = proxy.bypass_list
        created = await relay.connection.send("Target.createBrowserContext", params)
        context_id = created["browserContextId"]
        relay.connection.post("Browser.setDownloadBehavior", {"behavior": "deny", "browserContextId": context_id})
        return cls(relay, context_id, window_size)

    async def open_tab(self) -> TabSession:
        width, height = self._window_size
        params = {
            "url": "about:blank",
            "browserContextId": self._context_id,
            # A window each, because a tab in the background gets no frames.
            "newWindow": True,
            "width": width,
            "height": height,
        }
        created = await self._relay.connection.send("Target.createTarget", params)
        return await self._relay.attach(created["targetId"])

    def close(self) -> None:
        self._relay.connection.post("Target.disposeBrowserContext", {"browserContextId": self._context_id})


class _RelaySession(TabSession):
    can_hide = True

    def __init__(self, connection: Connection, target_id: str, session_id: str) -> None:
        super().__init__(target_id)
        self._connection = connection
        self._session_id = session_id
        self._command_ids = itertools.count(1)
        # By command id.
        self._answers: dict[int, asyncio.Future[Json]] = {}
        self.on("Page.javascriptDialogOpening", self._close_dialog)

    def close(self) -> None:
        self._connection.post("Target.closeTarget", {"targetId": self.target_id})

    def receive(self, message: Json) -> None:
        if "method" in message:
            self.deliver(message["method"], message.get("params", {}))
            return
        answer = self._answers.pop(message.get("id", 0), None)
        if answer is None or answer.done():
            return
        if "error" in message:
            answer.set_exception(ProtocolError(message["error"].get("message", "the browser refused a command")))
        else:
            answer.set_result(message["result"])

    def _transmit(self, method: str, params: Json, answer: asyncio.Future[Json] | None) -> None:
        command_id = next(self._command_ids)
        message = json.dumps({"id": command_id, "method": method, "params": params})
        envelope = {"sessionId": self._session_id, "message": message}
        relaying = self._connection.post("Target.sendMessageToTarget", envelope)
        if answer is not None:
            self._answers[command_id] = answer
            relaying.add_done_callback(self._check_relayed)

    def _subscribe(self, event: str) -> None:
        """The browser relays every event anyway."""

    def _check_relayed(self, relaying: asyncio.Task[Json]) -> None:
        if error_of(relaying):
            self.mark_gone(BrowserLostError())

    def _close_dialog(self, event: Json) -> None:
        self.post("Page.handleJavaScriptDialog", {"accept": event["type"] == "beforeunload"})
