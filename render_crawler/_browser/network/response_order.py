"""Gives a page its responses one at a time, in an order that is the same on every load.

An app numbers its ids, and adds its styles, as its scripts and data arrive. Left to the network, that order differs
from one load to the next, and so would the file that `prerender` writes.

A request to another origin is sent at once, and its response is held, so that the waits for a slow server do not add
up. One to the page's own origin is held before it is sent, because a held response would occupy one of the browser's
six connections, and our own server answers at once.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from http import HTTPStatus
from typing import NamedTuple

from render_crawler._browser.cdp.protocol import EventListener, GoneError, Json, ProtocolError
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._policy.request_rules import DATA_TYPES, PageRequest, ResourceType
from render_crawler._urls.parts import origin_of

_ORDERED_TYPES = (ResourceType.SCRIPT, ResourceType.STYLESHEET, ResourceType.XHR, ResourceType.FETCH)
# In the order in which the browser starts requests.
_PRIORITIES = ("VeryHigh", "High", "Medium", "Low", "VeryLow")
# Among data requests, the browser gives this priority only to synchronous ones.
_BLOCKING_PRIORITY = "VeryHigh"
# A request that the browser has not started by then is waiting for one that we hold.
_SECONDS_TO_START = 0.05
# A response that takes longer, such as that to a long poll, loses its place.
_SECONDS_TO_ARRIVE = 1.0
# After that the order is given up, since the page's requests would otherwise be taken for unanswered.
_SECONDS_FOR_A_ROUND = 5.0


class _Request(NamedTuple):
    resource_type: str
    priority: str


class ResponseOrder:
    """Requests are known by their network id."""

    def __init__(self, session: TabSession, call_page: Callable[[str], Awaitable[None]]) -> None:
        """`call_page` makes the calls of js/prerendering/ordered-responses.js."""
        self._session = session
        self._call_page = call_page
        self._own_origin = ""
        # Those whose response has not reached the page, in the order in which it made them.
        self._awaited: dict[str, _Request] = {}
        self._started: set[str] = set()
        # With what lets each go on.
        self._held: dict[str, Callable[[], None]] = {}
        self._changed = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def start(self, own_origin: str) -> None:
        """Called before the tab navigates to the page."""
        self._own_origin = own_origin
        # This empties the renderer's memory cache, which answers without a pause. The HTTP cache stays.
        self._session.post("Network.setCacheDisabled", {"cacheDisabled": True})
        self._session.post("Network.setCacheDisabled", {"cacheDisabled": False})
        for event, listener in self._listeners().items():
            self._session.on(event, listener)
        self._task = asyncio.create_task(self._deliver_in_rounds())

    def stop(self) -> None:
        """Until the next start, responses are passed on as they come."""
        if self._task is None:
            return
        self._task.cancel()
        self._task = None
        for event, listener in self._listeners().items():
            self._session.off(event, listener)
        self._awaited.clear()
        self._started.clear()
        for request in list(self._held):
            self._release(request)

    def holds_request(self, paused_event: Json) -> bool:
        if self._task is None:
            return False
        is_own = origin_of(paused_event["request"]["url"]) == self._own_origin
        has_had_its_turn = "redirectedRequestId" in paused_event
        return is_own and not has_had_its_turn and _can_wait(paused_event)

    def must_see_response(self, request: PageRequest) -> bool:
        is_ordered = self._task is not None and request.resource_type in _ORDERED_TYPES
        return is_ordered and origin_of(request.url) != self._own_origin

    def holds_response(self, paused_event: Json) -> bool:
        # The page does not see a redirect, but only the response that follows.
        is_redirect = HTTPStatus.MULTIPLE_CHOICES <= paused_event.get("responseStatusCode", 0) < HTTPStatus.BAD_REQUEST
        return self._task is not None and not is_redirect and _can_wait(paused_event)

    def hold(self, paused_event: Json, go_on: Callable[[], None]) -> None:
        """Calls `go_on` when its turn has come."""
        self._held[paused_event["networkId"]] = go_on
        self._changed.set()

    async def _deliver_in_rounds(self) -> None:
        with suppress(GoneError, TimeoutError):
            while True:
                await self._until(lambda: bool(self._awaited or self._held), seconds=None)
                async with asyncio.timeout(_SECONDS_FOR_A_ROUND):
                    await self._let_page_run("runForOneFrame")
                    self._release_unawaited()
                    await self._deliver_round()
        self.stop()

    def _release_unawaited(self) -> None:
        """These have lost their place, or are a worker's, of whose requests the tab reports nothing."""
        for request in self._held.keys() - self._awaited.keys():
            self._release(request)

    async def _deliver_round(self) -> None:
        """What the page asks for meanwhile waits for the next round, apart from a script's imports.

        Those come next, because two modules that wait for the same import would start in an order left to chance.
        """
        queue = sorted(self._awaited, key=lambda request: _PRIORITIES.index(self._awaited[request].priority))
        while queue:
            request = await self._first_started(queue)
            earlier_scripts = set(self._awaited_scripts())
            await self._deliver(request)
            imports = [script for script in self._awaited_scripts() if script not in earlier_scripts]
            if imports and request in earlier_scripts:
                queue = imports + queue
                await self._let_page_run("runForOneFrame")
            queue = [each for each in queue if each in self._awaited]

    async def _first_started(self, queue: Sequence[str]) -> str:
        """A hidden tab loads only three scripts or style sheets at a time, and those that we hold count."""
        first = queue[0]
        await self._until(lambda: first in self._started or first not in self._awaited, _SECONDS_TO_START)
        if first not in self._awaited:
            return first
        started = (each for each in (*queue, *self._awaited) if each in self._started and each in self._awaited)
        return next(started, first)

    async def _deliver(self, request: str) -> None:
        await self._until(lambda: request in self._held or request not in self._awaited, _SECONDS_TO_ARRIVE)
        if request in self._held:
            self._release(request)
            await self._until(lambda: request not in self._awaited, _SECONDS_TO_ARRIVE)
            await self._let_page_run("untilReactionEnds")
        self._awaited.pop(request, None)

    def _awaited_scripts(self) -> list[str]:
        return [each for each, request in self._awaited.items() if request.resource_type == ResourceType.SCRIPT]

    async def _let_page_run(self, call: str) -> None:
        # The page may be leaving, which whoever waits for it to be ready will report.
        with suppress(ProtocolError):
            await self._call_page(call)

    async def _until(self, condition: Callable[[], bool], seconds: float | None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    self._changed.clear()
                    await self._changed.wait()

    def _release(self, request: str) -> None:
        go_on = self._held.pop(request)
        go_on()

    def _listeners(self) -> dict[str, EventListener]:
        return {
            "Network.requestWillBeSent": self._on_request,
            "Fetch.requestPaused": self._on_pause,
            "Network.responseReceived": self._on_response,
            "Network.loadingFinished": self._on_end,
            "Network.loadingFailed": self._on_end,
        }

    def _on_request(self, event: Json) -> None:
        # A worker's own script has no loader, and never seems to end.
        if event.get("type") not in _ORDERED_TYPES or not event["loaderId"]:
            return
        self._awaited[event["requestId"]] = _Request(event["type"], event["request"]["initialPriority"])
        # A request for data never waits for another, though it is paused only after its preflight request.
        if event["type"] in DATA_TYPES:
            self._started.add(event["requestId"])
        self._changed.set()

    def _on_pause(self, event: Json) -> None:
        if "networkId" in event:
            self._started.add(event["networkId"])
            self._changed.set()

    def _on_response(self, event: Json) -> None:
        """A fetch is answered by its headers. It ends only if the page reads its body."""
        if event["type"] == ResourceType.FETCH:
            self._on_end(event)

    def _on_end(self, event: Json) -> None:
        self._awaited.pop(event["requestId"], None)
        self._changed.set()


def _can_wait(paused_event: Json) -> bool:
    request = paused_event["request"]
    resource_type = paused_event["resourceType"]
    blocks_page = resource_type == ResourceType.XHR and request["initialPriority"] == _BLOCKING_PRIORITY
    is_preflight = request["method"] == "OPTIONS"
    return resource_type in _ORDERED_TYPES and "networkId" in paused_event and not blocks_page and not is_preflight
