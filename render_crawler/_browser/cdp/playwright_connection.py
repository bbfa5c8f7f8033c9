"""The connection to a browser that Playwright has started or connected to."""

import asyncio
import inspect
from collections.abc import Coroutine
from typing import Any, TypeVar

from playwright.async_api import CDPSession

from render_crawler._browser.cdp.connection import Connection
from render_crawler._browser.cdp.protocol import BrowserLostError, EventListener, Json, ProtocolError

T = TypeVar("T")


class PlaywrightConnection(Connection):
    """Each call runs in a task of its own that is never cancelled, because Playwright would log the orphaned answer."""

    def __init__(self, session: CDPSession) -> None:
        super().__init__()
        self._session = session
        self._calls: set[asyncio.Task[Any]] = set()

    def on(self, event: str, listener: EventListener) -> None:
        listen(self._session, event, listener)

    def post(self, method: str, params: Json | None = None) -> asyncio.Task[Json]:
        command = self.start_call(self._session.send(method, params))
        command.add_done_callback(self._notice_loss)
        return command

    async def send(self, method: str, params: Json | None = None) -> Json:
        return await self._result_of(self.post(method, params))

    def start_call(self, playwright_call: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Starts any call into Playwright. Its failure is ignored unless the caller looks at the task."""
        task = asyncio.create_task(playwright_call)
        self._calls.add(task)
        task.add_done_callback(self._forget_call)
        return task

    async def call(self, playwright_call: Coroutine[Any, Any, T]) -> T:
        """Waits for any call into Playwright, and raises our own errors in place of Playwright's."""
        return await self._result_of(self.start_call(playwright_call))

    async def _result_of(self, task: asyncio.Task[T]) -> T:
        answer_or_loss: list[asyncio.Future[Any]] = [task, self._lost]
        await asyncio.wait(answer_or_loss, return_when=asyncio.FIRST_COMPLETED)
        if self.lost:
            raise BrowserLostError
        if error := task.exception():
            raise ProtocolError(str(error).splitlines()[0])
        return task.result()

    def _forget_call(self, task: asyncio.Task[Any]) -> None:
        self._calls.discard(task)
        # Asking for the error keeps asyncio from logging it as never retrieved.
        error_of(task)

    def _notice_loss(self, command: asyncio.Task[Json]) -> None:
        error = error_of(command)
        if error and not is_refusal(error):
            self.mark_lost()


def listen(session: CDPSession, event: str, listener: EventListener) -> None:
    def handler(params: Json | None) -> None:
        listener(params or {})

    # Playwright works out a handler's signature anew for every event, unless it is already there.
    handler.__signature__ = inspect.signature(handler)  # type: ignore[attr-defined]
    session.on(event, handler)


def error_of(task: asyncio.Task[Any]) -> BaseException | None:
    return None if task.cancelled() else task.exception()


def is_refusal(error: BaseException) -> bool:
    """True if Playwright's error is the browser's answer to a command, and not the lack of an answer."""
    return "Protocol error" in str(error)
