"""Gives a page its responses one at a time, in the order in which it asked for them.

An app numbers its ids, and adds its styles, as its scripts and data arrive. Left to the network, that order differs
from one load to the next, and so would the file that `prerender` writes.

A request to another origin is sent at once, and its response is held, so that the waits for a slow server do not add
up. One to the page's own origin is held before it is sent, because a held response would occupy one of the browser's
six connections, and our own server answers at once.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from http import HTTPStatus

from render_crawler._browser.cdp.protocol import EventListener, GoneError, Json, ProtocolError
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._policy.request_rules import PageRequest, ResourceType
from render_crawler._urls.parts import origin_of

_ORDERED_TYPES = (ResourceType.SCRIPT, ResourceType.STYLESHEET, ResourceType.XHR, ResourceType.FETCH)
# A response that takes longer, such as that to a long poll, loses its place.
_PATIENCE_SECONDS = 1.0
# Among data requests, the browser gives this priority only to synchronous ones.
_BLOCKING_PRIORITY = "VeryHigh"


class ResponseOrder:
    def __init__(self, session: TabSession, call_page: Callable[[str], Awaitable[None]]) -> None:
        """`call_page` makes the calls of js/prerendering/ordered-responses.js."""
        self._session = session
        self._call_page = call_page
        # By network id, in the page's order: the type of each request whose response has not reached the page.
        self._awaited: dict[str, str] = {}
        # By network id: what lets each go on.
        self._held: dict[str, Callable[[], None]] = {}
        self._own_origin = ""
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
        self._task = asyncio.create_task(self._pass_on_in_order())

    def stop(self) -> None:
        """Until the next start, responses are passed on as they come."""
        if self._task is None:
            return
        self._task.cancel()
        self._task = None
        for event, listener in self._listeners().items():
            self._session.off(event, listener)
        self._awaited.clear()
        for network_id in list(self._held):
            self._release(network_id)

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

    async def _pass_on_in_order(self) -> None:
        with suppress(GoneError):
            while True:
                await self._until(lambda: bool(self._awaited or self._held), seconds=None)
                await self._let_page_run("runForOneFrame")
                # These have lost their place, or are a worker's, of whose requests the tab reports nothing.
                for network_id in self._held.keys() - self._awaited.keys():
                    self._release(network_id)
                await self._deliver_awaited()

    async def _deliver_awaited(self) -> None:
        """What the page asks for meanwhile waits for the next round, apart from a script's imports.

        Those come next, because two modules that wait for the same import would start in an order left to chance.
        """
        queue = deque(self._awaited)
        while queue:
            network_id = queue.popleft()
            earlier_scripts = self._awaited_scripts()
            await self._deliver(network_id)
            imports = [script for script in self._awaited_scripts() if script not in earlier_scripts]
            if imports and network_id in earlier_scripts:
                queue.extendleft(reversed(imports))
                await self._let_page_run("runForOneFrame")

    def _awaited_scripts(self) -> list[str]:
        return [network_id for network_id, kind in self._awaited.items() if kind == ResourceType.SCRIPT]

    async def _deliver(self, network_id: str) -> None:
        await self._until(lambda: network_id in self._held or network_id not in self._awaited, _PATIENCE_SECONDS)
        if network_id in self._held:
            self._release(network_id)
            await self._until(lambda: network_id not in self._awaited, _PATIENCE_SECONDS)
            await self._let_page_run("untilReactionEnds")
        self._awaited.pop(network_id, None)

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

    def _release(self, network_id: str) -> None:
        go_on = self._held.pop(network_id)
        go_on()

    def _listeners(self) -> dict[str, EventListener]:
        return {
            "Network.requestWillBeSent": self._on_request,
            "Network.responseReceived": self._on_response,
            "Network.loadingFinished": self._on_end,
            "Network.loadingFailed": self._on_end,
        }

    def _on_request(self, event: Json) -> None:
        # A worker's own script has no loader, and never seems to end.
        if event.get("type") in _ORDERED_TYPES and event["loaderId"]:
            self._awaited[event["requestId"]] = event["type"]
            self._changed.set()

    def _on_response(self, event: Json) -> None:
        """A fetch is answered by its headers. It ends only if the page reads its body."""
        if self._awaited.get(event["requestId"]) == ResourceType.FETCH:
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
