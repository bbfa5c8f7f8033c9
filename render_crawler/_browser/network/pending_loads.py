"""The loads that a script in the page cannot see, such as `import()`, counted from outside."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress

from render_crawler._browser.cdp.protocol import Json, Session
from render_crawler._model.limits import REPORTED_PER_PAGE
from render_crawler._urls.parts import origin_of

# The agent follows data requests itself, because only it sees when their bodies have been read.
_COUNTED = ("Script", "Stylesheet", "Document", "Image", "Font")
_THIRD_PARTY_SECONDS = 10.0
_KNOWN_ENDLESS_SECONDS = 0.75
_SIGHTINGS = 2
_REMEMBERED = 2_000


class Endless:
    """Requests, sockets and workers that page after page has waited for in vain."""

    def __init__(self) -> None:
        self._unanswered: Counter[str] = Counter()
        self._slow: dict[str, None] = {}

    def learn(self, unanswered: Iterable[str], answered: Iterable[str]) -> None:
        # A page on which it was answered shows that it is slow, not endless.
        for key in answered:
            if self._unanswered.pop(key, 0):
                self._slow[key] = None
        self._unanswered.update(key for key in unanswered if key not in self._slow)
        for memory in (self._slow, self._unanswered):
            while len(memory) > _REMEMBERED:
                del memory[next(iter(memory))]

    def keys(self) -> list[str]:
        return [key for key in self._unanswered if key in self]

    def __contains__(self, key: str) -> bool:
        return self._unanswered[key] >= _SIGHTINGS


class Traffic:
    def __init__(self, session: Session, endless: Endless, see_request: Callable[[str, str], None]) -> None:
        self._endless, self._see_request = endless, see_request
        # By request: its address without the query, and when to stop waiting for it.
        self._pending: dict[str, tuple[str, float]] = {}
        self._changed = asyncio.Event()
        self._origin = ""
        # Counts beginnings and ends, so that a caller can tell whether anything happened meanwhile.
        self.events = 0
        self.gave_up = False
        self.missing_scripts: list[str] = []
        # Set by any answer with a cookie, and cleared by whoever fetches the browser's cookies.
        self.brought_cookies = False
        # Set once the renderer itself has taken up a new document.
        self.committed = asyncio.Event()
        session.handlers |= {
            "Network.requestWillBeSent": self._began,
            "Network.loadingFinished": self._ended,
            "Network.loadingFailed": self._ended,
            "Network.responseReceived": self._got_status,
            "Network.responseReceivedExtraInfo": self._answered,
            "Page.frameNavigated": self._navigated,
        }
        session.on_end = self._abandon

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    def begin_page(self, url: str) -> None:
        self._origin, self.gave_up, self.missing_scripts = origin_of(url), False, []

    async def until_idle(self) -> None:
        while self._pending:
            request, (address, until) = min(self._pending.items(), key=lambda item: item[1][1])
            if until <= time.monotonic():
                del self._pending[request]
                self.gave_up |= address not in self._endless
                self._endless.learn([address], [])
                continue
            self._changed.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(None if until == math.inf else until - time.monotonic()):
                    await self._changed.wait()

    def _began(self, event: Json) -> None:
        url, kind = event["request"]["url"], event.get("type", "")
        self._see_request(url, kind)
        # A worker's own script has no loader, and never seems to end.
        if kind in _COUNTED and event["loaderId"] and not (kind == "Image" and url.startswith("data:")):
            address = url.partition("?")[0][:200]
            patience = math.inf if origin_of(url) == self._origin and kind != "Document" else _THIRD_PARTY_SECONDS
            patience = _KNOWN_ENDLESS_SECONDS if address in self._endless else patience
            self._pending[event["requestId"]] = address, time.monotonic() + patience
            self.events += 1

    def _ended(self, event: Json) -> None:
        if ended := self._pending.pop(event["requestId"], None):
            self._endless.learn([], [ended[0]])
            self.events += 1
            self._changed.set()

    def _got_status(self, event: Json) -> None:
        answer = event["response"]
        if event["type"] == "Script" and answer["status"] >= 400 and len(self.missing_scripts) < REPORTED_PER_PAGE:
            self.missing_scripts.append(f"The script {answer['url'][:250]} answered with status {answer['status']}")

    def _answered(self, event: Json) -> None:
        self.brought_cookies |= any(name.lower() == "set-cookie" for name in event["headers"])

    def _navigated(self, event: Json) -> None:
        if "parentId" not in event["frame"]:
            self._abandon()

    def _abandon(self) -> None:
        self._pending.clear()
        self.committed.set()
        self._changed.set()
