"""Follows a page's requests for data and code, from the tab's events. They are known by their network id."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from render_crawler._browser.cdp.protocol import EventListener, Json
from render_crawler._browser.ordering.rules import FINITE_DATA_TYPES, OrderingRules
from render_crawler._policy.request_rules import ResourceType

_CODE_TYPES = (ResourceType.SCRIPT, ResourceType.STYLESHEET)


class AwaitedRequest(NamedTuple):
    priority: str
    is_own: bool
    # On the event loop's clock.
    made_at: float


class OpenRequests:
    def __init__(self, rules: OrderingRules) -> None:
        self._rules = rules
        # Those that are put in order, as the page made them.
        self.awaited: dict[str, AwaitedRequest] = {}
        # The other scripts and style sheets, and how often one of those has been requested or has ended.
        self.loading_code: set[str] = set()
        self.code_event_count = 0
        # Those that the browser does not keep waiting behind others.
        self.started: set[str] = set()
        self.changed = asyncio.Event()

    def listeners(self) -> dict[str, EventListener]:
        return {
            "Network.requestWillBeSent": self._on_request,
            "Fetch.requestPaused": self._on_pause,
            "Network.responseReceived": self._on_response,
            "Network.loadingFinished": self._on_end,
            "Network.loadingFailed": self._on_end,
        }

    async def until(self, condition: Callable[[], bool], seconds: float | None) -> None:
        """Also returns when the time is over."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    self.changed.clear()
                    await self.changed.wait()

    def _on_request(self, event: Json) -> None:
        # A worker's own script has no loader, and never seems to end.
        if not event["loaderId"]:
            return
        request = event["requestId"]
        resource_type = event.get("type", "")
        url = event["request"]["url"]
        if self._rules.is_put_in_order(url, resource_type):
            now = asyncio.get_running_loop().time()
            self.awaited[request] = AwaitedRequest(event["request"]["initialPriority"], self._rules.is_own(url), now)
        elif resource_type in _CODE_TYPES:
            self.loading_code.add(request)
            self.code_event_count += 1
        # A request for data never waits for another, though it is paused only after its preflight request.
        if resource_type in FINITE_DATA_TYPES:
            self.started.add(request)
        self.changed.set()

    def _on_pause(self, event: Json) -> None:
        if "networkId" in event:
            self.started.add(event["networkId"])
            self.changed.set()

    def _on_response(self, event: Json) -> None:
        """A fetch is answered by its headers. It ends only if the page reads its body."""
        if event["type"] == ResourceType.FETCH:
            self._on_end(event)

    def _on_end(self, event: Json) -> None:
        request = event["requestId"]
        self.awaited.pop(request, None)
        if request in self.loading_code:
            self.loading_code.remove(request)
            self.code_event_count += 1
        self.changed.set()
