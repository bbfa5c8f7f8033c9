"""Pauses the requests of a whole browser, and hands each to the tab in whose context it was made.

A tab's own session misses the requests of service workers, of shared workers and of frames in other processes.
"""

from contextlib import suppress
from functools import partial
from typing import Self

from render_crawler._browser.background_tasks import BackgroundTasks
from render_crawler._browser.cdp.connection import Connection
from render_crawler._browser.cdp.protocol import GoneError, Json, ProtocolError
from render_crawler._browser.cdp.transport import TabSession

# Added to an event whose request comes from outside the tab's own frames: the CDP `TargetInfo` of what made it.
OTHER_TARGET = "otherTarget"

_REQUEST_PAUSED = "Fetch.requestPaused"
_AUTH_REQUIRED = "Fetch.authRequired"


class RequestRouter:
    def __init__(self, connection: Connection, *, shared_browser: bool) -> None:
        self._connection = connection
        self._shared_browser = shared_browser
        self._tabs_by_context: dict[str, TabSession] = {}
        self._tabs_by_frame: dict[str, TabSession] = {}
        self._lookups = BackgroundTasks()

    @classmethod
    async def start(cls, connection: Connection, *, shared_browser: bool) -> Self:
        """In a `shared_browser`, requests that are not from a tab of ours pass. In any other they are refused."""
        router = cls(connection, shared_browser=shared_browser)
        for name in (_REQUEST_PAUSED, _AUTH_REQUIRED):
            connection.on(name, partial(router._route, name))
        await connection.send("Fetch.enable", {"handleAuthRequests": True})
        return router

    def add(self, tab: TabSession, context_id: str) -> None:
        self._tabs_by_context[context_id] = tab
        self._tabs_by_frame[tab.target_id] = tab
        tab.on("Page.frameAttached", partial(self._add_frame, tab))
        tab.on_gone(partial(self._remove, tab))

    def _add_frame(self, tab: TabSession, event: Json) -> None:
        self._tabs_by_frame[event["frameId"]] = tab

    def _remove(self, gone: TabSession) -> None:
        self._tabs_by_context = {key: tab for key, tab in self._tabs_by_context.items() if tab is not gone}
        self._tabs_by_frame = {key: tab for key, tab in self._tabs_by_frame.items() if tab is not gone}

    def _route(self, name: str, event: Json) -> None:
        if tab := self._tabs_by_frame.get(event["frameId"]):
            tab.deliver(name, event)
            return
        self._lookups.start(self._route_by_target(name, event))

    async def _route_by_target(self, name: str, event: Json) -> None:
        """A worker's request has the worker's id in place of a frame's."""
        target: Json = {}
        with suppress(ProtocolError, GoneError):
            answer = await self._connection.send("Target.getTargetInfo", {"targetId": event["frameId"]})
            target = answer["targetInfo"]
        # The news of a frame can come after its first request.
        if tab := self._tabs_by_frame.get(event["frameId"]):
            tab.deliver(name, event)
        elif tab := self._tabs_by_context.get(target.get("browserContextId", "")):
            tab.deliver(name, {**event, OTHER_TARGET: target})
        else:
            self._answer_stranger(name, event["requestId"])

    def _answer_stranger(self, name: str, request_id: str) -> None:
        if name == _AUTH_REQUIRED:
            params = {"requestId": request_id, "authChallengeResponse": {"response": "Default"}}
            self._connection.post("Fetch.continueWithAuth", params)
        elif self._shared_browser:
            self._connection.post("Fetch.continueRequest", {"requestId": request_id})
        else:
            self._connection.post("Fetch.failRequest", {"requestId": request_id, "errorReason": "BlockedByClient"})
