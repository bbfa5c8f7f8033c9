"""Holds one page's requests and responses, and lets each go on when the page has dealt with the one before."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from render_crawler._browser.cdp.protocol import GoneError, Json, ProtocolError
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.ordering.open_requests import OpenRequests
from render_crawler._browser.ordering.rules import OrderingRules

# In the order in which the browser starts requests.
_PRIORITIES = ("VeryHigh", "High", "Medium", "Low", "VeryLow")
# A hidden tab loads only three scripts or style sheets at a time. One that it has not started by then is waiting for
# those that we hold.
_SECONDS_TO_START = 0.05
# A round is one frame on the page's clock. An app may count on its own files coming sooner than another server's data.
_ROUNDS_FOR_OTHER_ORIGIN = 6
# A response that takes longer, such as that to a long poll, loses its place.
_SECONDS_TO_ARRIVE = 1.0
# After that the order is given up, since the page's requests would otherwise be taken for unanswered.
_SECONDS_FOR_A_ROUND = 5.0


class ResponseOrder:
    def __init__(self, session: TabSession, rules: OrderingRules, call_page: Callable[[str], Awaitable[None]]) -> None:
        """Make it before the tab navigates. `call_page` makes the calls of js/prerendering/ordered-responses.js."""
        self.rules = rules
        self._session = session
        self._call_page = call_page
        self._requests = OpenRequests(rules)
        # By network id: what lets each go on.
        self._held: dict[str, Callable[[], None]] = {}
        self._rounds_waited: Counter[str] = Counter()
        self._has_stopped = False
        for event, listener in self._requests.listeners().items():
            session.on(event, listener)
        self._task = asyncio.create_task(self._deliver_in_rounds())

    def hold(self, paused_event: Json, go_on: Callable[[], None]) -> None:
        """Calls `go_on` when its turn has come."""
        if self._has_stopped:
            go_on()
        else:
            self._held[paused_event["networkId"]] = go_on
            self._requests.changed.set()

    def stop(self) -> None:
        """From then on, nothing is held."""
        self._has_stopped = True
        self._task.cancel()
        for event, listener in self._requests.listeners().items():
            self._session.off(event, listener)
        for request in list(self._held):
            self._release(request)

    async def _deliver_in_rounds(self) -> None:
        with suppress(GoneError, TimeoutError):
            while True:
                await self._requests.until(lambda: bool(self._requests.awaited or self._held), seconds=None)
                async with asyncio.timeout(_SECONDS_FOR_A_ROUND):
                    await self._deliver_round()
        self.stop()

    async def _deliver_round(self) -> None:
        """What the page asks for meanwhile waits for the next round."""
        awaited = self._requests.awaited
        await self._until_page_rests()
        await self._let_page_run("runForOneFrame")
        if self._requests.loading_code:
            await self._until_page_rests()
        # These have lost their place, or are a worker's, of whose requests the tab reports nothing.
        for request in self._held.keys() - awaited.keys():
            self._release(request)
        self._rounds_waited.update(awaited.keys())
        queue = sorted(filter(self._is_due, awaited), key=lambda request: _PRIORITIES.index(awaited[request].priority))
        while queue:
            await self._deliver(await self._first_started(queue))
            queue = [request for request in queue if request in awaited]

    def _is_due(self, request: str) -> bool:
        return self._requests.awaited[request].is_own or self._rounds_waited[request] >= _ROUNDS_FOR_OTHER_ORIGIN

    async def _first_started(self, queue: Sequence[str]) -> str:
        awaited = self._requests.awaited
        started = self._requests.started
        first = queue[0]
        await self._requests.until(lambda: first in started or first not in awaited, _SECONDS_TO_START)
        if first not in awaited:
            return first
        candidates = (request for request in (*queue, *awaited) if request in awaited and self._is_due(request))
        return next((request for request in candidates if request in started), first)

    async def _deliver(self, request: str) -> None:
        awaited = self._requests.awaited
        seconds = _SECONDS_TO_ARRIVE
        if request in awaited and not awaited[request].is_own:
            # Or else each slow one would hold up the others for a second of its own.
            seconds -= asyncio.get_running_loop().time() - awaited[request].made_at
        await self._requests.until(lambda: request in self._held or request not in awaited, seconds)
        if request in self._held:
            self._release(request)
            await self._requests.until(lambda: request not in awaited, _SECONDS_TO_ARRIVE)
            await self._until_page_rests()
        awaited.pop(request, None)

    async def _until_page_rests(self) -> None:
        """It then has all the code that is not held, from its memory or not, and has done what that sets off."""
        count_before = None
        while count_before != self._requests.code_event_count:
            while on_its_way := await self._code_on_its_way():
                await self._until_loaded(on_its_way)
            count_before = self._requests.code_event_count
            await self._let_page_run("untilReactionEnds")

    async def _code_on_its_way(self) -> set[str]:
        loading = self._requests.loading_code
        started = self._requests.started
        await self._requests.until(lambda: not loading or not loading.isdisjoint(started), _SECONDS_TO_START)
        return loading & started

    async def _until_loaded(self, code: set[str]) -> None:
        loading = self._requests.loading_code
        await self._requests.until(lambda: loading.isdisjoint(code), _SECONDS_TO_ARRIVE)
        loading.difference_update(code)

    async def _let_page_run(self, call: str) -> None:
        # The page may be leaving, which whoever waits for it to be ready will report.
        with suppress(ProtocolError):
            await self._call_page(call)

    def _release(self, request: str) -> None:
        go_on = self._held.pop(request)
        go_on()
