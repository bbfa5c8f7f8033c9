"""Commands to the browser itself, as opposed to one of its tabs."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable

from render_crawler._browser.cdp.protocol import EventListener, Json


class Connection(ABC):
    """Nobody is left waiting when the browser is lost. pipe.py and playwright_connection.py implement it."""

    def __init__(self) -> None:
        self._lost: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._loss_listeners: list[Callable[[], None]] = []

    @property
    def lost(self) -> bool:
        return self._lost.done()

    def mark_lost(self) -> None:
        if self.lost:
            return
        self._lost.set_result(None)
        for listener in list(self._loss_listeners):
            listener()

    def on_lost(self, listener: Callable[[], None]) -> None:
        self._loss_listeners.append(listener)

    def off_lost(self, listener: Callable[[], None]) -> None:
        self._loss_listeners.remove(listener)

    @abstractmethod
    def on(self, event: str, listener: EventListener) -> None: ...

    @abstractmethod
    def post(self, method: str, params: Json | None = None) -> object:
        """Sends a command without waiting for its answer."""

    @abstractmethod
    async def send(self, method: str, params: Json | None = None) -> Json:
        """Raises ProtocolError or BrowserLostError."""
