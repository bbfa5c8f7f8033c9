"""DevTools sessions with single tabs, carried by Playwright's session with the browser.

The tabs are not Playwright pages. For each of those its driver tracks every request, frame and script context, and
any interception turns the cache off; none of its calls can be given a deadline that also frees the tab.
"""

import asyncio
import inspect
import itertools
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession

Json = dict[str, Any]


class GoneError(Exception):
    """The tab or the whole browser is no more."""

    def __init__(self, *, browser: bool) -> None:
        super().__init__("the browser was lost" if browser else "the page crashed its tab")
        self.browser = browser


class ProtocolError(Exception):
    """The browser refused a command."""


class Connection:
    """Commands to the browser itself."""

    def __init__(self, session: CDPSession) -> None:
        self._session = session
        self._tabs: dict[str, Session] = {}
        self._sending: set[asyncio.Task[Json]] = set()
        self._lost: asyncio.Future[None] = asyncio.get_running_loop().create_future()

        def receive(event: Json) -> None:
            if tab := self._tabs.get(event["sessionId"]):
                tab.receive(json.loads(event["message"]))

        # Playwright works out a handler's signature anew for every event, unless it is already there.
        receive.__signature__ = inspect.signature(receive)  # type: ignore[attr-defined]
        session.on("Target.receivedMessageFromTarget", receive)
        session.on("Target.detachedFromTarget", self._detached)

    @property
    def lost(self) -> bool:
        return self._lost.done()

    def on(self, event: str, handler: Callable[[Json], None]) -> None:
        self._session.on(event, handler)

    def post(self, method: str, params: Json | None = None) -> asyncio.Task[Json]:
        """Send without waiting. The task is never cancelled, because Playwright would log its orphaned answer."""
        task = asyncio.create_task(self._session.send(method, params))
        self._sending.add(task)
        task.add_done_callback(self._sent)
        return task

    async def send(self, method: str, params: Json | None = None) -> Json:
        task = self.post(method, params)
        either: list[asyncio.Future[Any]] = [task, self._lost]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if self.lost:
            raise GoneError(browser=True)
        if error := task.exception():
            raise ProtocolError(str(error).splitlines()[0])
        return task.result()

    async def attach(self, target: str) -> "Session":
        name = (await self.send("Target.attachToTarget", {"targetId": target, "flatten": False}))["sessionId"]
        self._tabs[name] = Session(self, name)
        return self._tabs[name]

    def lose(self) -> None:
        if not self.lost:
            self._lost.set_result(None)
            for tab in self._tabs.values():
                tab.end(GoneError(browser=True))

    def _sent(self, task: asyncio.Task[Json]) -> None:
        self._sending.discard(task)
        error = None if task.cancelled() else task.exception()
        if error and "Protocol error" not in str(error):
            self.lose()

    def _detached(self, event: Json) -> None:
        if tab := self._tabs.pop(event["sessionId"], None):
            tab.end(GoneError(browser=True))


class Session:
    """Commands to one tab, and its events."""

    def __init__(self, connection: Connection, name: str) -> None:
        self._connection, self._name = connection, name
        self._numbers = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[Json | None]] = {}
        self.gone: GoneError | None = None
        self.handlers: dict[str, Callable[[Json], None]] = {
            "Inspector.targetCrashed": lambda _: self.end(GoneError(browser=False))
        }
        self.on_end: Callable[[], None] = lambda: None

    def post(self, method: str, params: Json | None = None) -> int:
        number = next(self._numbers)
        if not self.gone:
            message = json.dumps({"id": number, "method": method, "params": params or {}})
            self._connection.post("Target.sendMessageToTarget", {"sessionId": self._name, "message": message})
        return number

    async def send(self, method: str, params: Json | None = None) -> Json:
        if self.gone:
            raise self.gone
        number = self.post(method, params)
        self._waiting[number] = asyncio.get_running_loop().create_future()
        try:
            answer = await self._waiting[number]
        finally:
            del self._waiting[number]
        if answer is None:
            raise self.gone or GoneError(browser=True)
        if "error" in answer:
            raise ProtocolError(answer["error"].get("message", method))
        result: Json = answer["result"]
        return result

    def receive(self, message: Json) -> None:
        if handler := self.handlers.get(message.get("method", "")):
            handler(message.get("params", {}))
        elif (waiting := self._waiting.get(message.get("id", 0))) and not waiting.done():
            waiting.set_result(message)

    def end(self, reason: GoneError) -> None:
        self.gone = self.gone or reason
        for waiting in self._waiting.values():
            with suppress(asyncio.InvalidStateError):
                waiting.set_result(None)
        self.on_end()
