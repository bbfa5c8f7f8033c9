"""How tabs are opened and spoken to. target_transport.py and page_transport.py implement it."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Protocol

from render_crawler._browser.cdp.protocol import EventListener, GoneError, Json, TabCrashedError


class TabSession(ABC):
    """Commands to one tab, and its events.

    Commands reach the tab in the order in which they were given. Listeners hear of an event before `send` returns an
    answer that came after it. Dialogs never block the tab: `beforeunload` is accepted, and any other is dismissed.
    """

    # Whether the tab can be hidden, which spares it layout and painting.
    can_hide: bool

    def __init__(self, target_id: str) -> None:
        # Also the id of the tab's main frame.
        self.target_id = target_id
        # Why the tab no longer takes commands.
        self.gone: GoneError | None = None
        # Tuples, so that a listener may add or remove listeners while its event is being delivered.
        self._listeners: dict[str, tuple[EventListener, ...]] = {}
        self._gone_listeners: list[Callable[[], None]] = []
        self._awaited_answers: set[asyncio.Future[Json]] = set()
        self.on("Inspector.targetCrashed", lambda _: self.mark_gone(TabCrashedError()))

    def on(self, event: str, listener: EventListener) -> None:
        """An event's listeners are called in the order in which they were added."""
        if event not in self._listeners:
            self._listeners[event] = ()
            self._subscribe(event)
        self._listeners[event] += (listener,)

    def off(self, event: str, listener: EventListener) -> None:
        self._listeners[event] = tuple(other for other in self._listeners[event] if other != listener)

    def on_gone(self, listener: Callable[[], None]) -> None:
        self._gone_listeners.append(listener)

    def post(self, method: str, params: Json | None = None) -> None:
        """Sends a command whose answer, or refusal, does not matter."""
        if not self.gone:
            self._transmit(method, params or {}, None)

    async def send(self, method: str, params: Json | None = None) -> Json:
        """Raises ProtocolError or GoneError. It may be cancelled, whatever the page is doing."""
        if self.gone:
            raise self.gone
        answer: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        self._awaited_answers.add(answer)
        try:
            self._transmit(method, params or {}, answer)
            return await answer
        finally:
            self._awaited_answers.discard(answer)

    def deliver(self, event: str, params: Json) -> None:
        for listener in self._listeners.get(event, ()):
            listener(params)

    def mark_gone(self, reason: GoneError) -> None:
        if self.gone:
            return
        self.gone = reason
        for answer in self._awaited_answers:
            if not answer.done():
                answer.set_exception(reason)
        for listener in self._gone_listeners:
            listener()

    @abstractmethod
    def close(self) -> None:
        """Does not wait: closing ends even a renderer that is caught in a loop, but in its own time."""

    @abstractmethod
    def _transmit(self, method: str, params: Json, answer: asyncio.Future[Json] | None) -> None:
        """Sends the command, and later completes `answer` unless it is done by then."""

    @abstractmethod
    def _subscribe(self, event: str) -> None:
        """Sees to it that `deliver` is called for the event from now on."""


class Transport(Protocol):
    """A browser context that uses the crawl's proxy and allows no downloads."""

    async def open_tab(self) -> TabSession:
        """A new, blank tab."""

    def close(self) -> None:
        """Removes the context and its tabs from the browser. It does not wait."""
