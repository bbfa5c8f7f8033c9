"""Gives a page its responses one at a time, in the order in which it asked for them.

An app numbers its ids, and adds its styles, as its scripts and data arrive. Left to the network, that order differs
from one load to the next, and so would the file that `prerender` writes. The requests are still sent side by side.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from http import HTTPStatus

from render_crawler._browser.cdp.protocol import EventListener, GoneError, Json, ProtocolError
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._policy.request_rules import ResourceType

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
        # By network id: the id under which each response is paused.
        self._held: dict[str, str] = {}
        self._changed = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        """Called before the tab navigates to the page."""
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

    def applies_to(self, resource_type: str) -> bool:
        return self._task is not None and resource_type in _ORDERED_TYPES

    def pass_on(self, paused_response: Json) -> None:
        """Now, or when its turn has come."""
        if self.applies_to(paused_response["resourceType"]) and _can_wait(paused_response):
            self._held[paused_response["networkId"]] = paused_response["requestId"]
            self._changed.set()
        else:
            self._session.post("Fetch.continueRequest", {"requestId": paused_response["requestId"]})

    async def _pass_on_in_order(self) -> None:
        with suppress(GoneError):
            while True:
                await self._until(lambda: bool(self._awaited or self._held), seconds=None)
                await self._let_page_run("runForOneFrame")
                # These have lost their place, or are a worker's, of whose requests the tab reports nothing.
                for network_id in self._held.keys() - self._awaited.keys():
                    self._release(network_id)
                # What the page asks for meanwhile waits for the next frame.
                for network_id in list(self._awaited):
                    await self._deliver(network_id)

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
        self._session.post("Fetch.continueRequest", {"requestId": self._held.pop(network_id)})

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


def _can_wait(paused_response: Json) -> bool:
    request = paused_response["request"]
    blocks_page = (
        paused_response["resourceType"] == ResourceType.XHR and request["initialPriority"] == _BLOCKING_PRIORITY
    )
    # The page sees neither a redirect nor the answer to a preflight request, but only the response that follows.
    is_redirect = HTTPStatus.MULTIPLE_CHOICES <= paused_response.get("responseStatusCode", 0) < HTTPStatus.BAD_REQUEST
    is_preflight = request["method"] == "OPTIONS"
    return "networkId" in paused_response and not (blocks_page or is_redirect or is_preflight)
