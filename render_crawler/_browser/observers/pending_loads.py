"""The loads that a script in the page cannot see, such as `import()`, followed from outside."""

import asyncio
import logging
import math
import time
from contextlib import suppress
from typing import NamedTuple

from render_crawler._browser.cdp.protocol import EventListener, Json
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.debug_log import log_page, shown_url
from render_crawler._browser.network.page_load import PageLoad
from render_crawler._browser.network.unanswered_requests import UnansweredRequests
from render_crawler._browser.observers.observer import Observer
from render_crawler._policy.request_rules import ResourceType
from render_crawler._urls.parts import origin_of

logger = logging.getLogger(__name__)

# What is waited for, with its name in the log. The page script follows data requests itself, because only it sees when
# their bodies have been read.
_FOLLOWED: dict[str, str] = {
    ResourceType.SCRIPT: "script",
    ResourceType.STYLESHEET: "style sheet",
    ResourceType.DOCUMENT: "frame",
    ResourceType.IMAGE: "image",
    ResourceType.FONT: "font",
}
# These are many, and seldom lead to a link. They are logged only when they are given up.
_DECORATION = (ResourceType.IMAGE, ResourceType.FONT)
_FRAME_OR_THIRD_PARTY_SECONDS = 10.0
_DECORATION_SECONDS = 10.0
_KNOWN_ENDLESS_SECONDS = 0.75
_KEY_LENGTH = 200


class _Load(NamedTuple):
    url: str
    resource_type: str
    frame_id: str | None
    # Its name in `UnansweredRequests`.
    key: str
    began_at: float
    give_up_at: float

    def describe(self) -> str:
        return f"the {_FOLLOWED[self.resource_type]} {shown_url(self.url)}"


class PendingLoads(Observer[bool]):
    """The result is true if a load was given up that was not already known to be endless."""

    def __init__(self, session: TabSession, unanswered: UnansweredRequests) -> None:
        super().__init__(session)
        self._unanswered = unanswered
        # By request id. They outlast `start`, because an app keeps its loads when it moves to another route.
        self._pending: dict[str, _Load] = {}
        self._load_ended = asyncio.Event()
        self._gave_up = False
        # Counts beginnings and ends, so that a caller can tell whether anything has happened meanwhile.
        self.event_count = 0
        session.on_gone(self._forget_all)

    def listeners(self) -> dict[str, EventListener]:
        return {
            "Network.requestWillBeSent": self._on_request,
            "Network.loadingFinished": self._on_end,
            "Network.loadingFailed": self._on_end,
            "Page.frameNavigated": self._on_frame_navigated,
            "Page.frameDetached": self._on_frame_detached,
        }

    def start(self, page_load: PageLoad) -> None:
        super().start(page_load)
        self._gave_up = False

    def result(self) -> bool:
        return self._gave_up

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    def describe(self) -> str:
        """What is pending, for the log."""
        return ", ".join(load.describe() for load in self._pending.values()) or "no script, style sheet or frame"

    async def until_idle(self) -> None:
        """Waits until each load has ended or has been given up."""
        while self._pending:
            first_due = min(self._pending, key=lambda request_id: self._pending[request_id].give_up_at)
            seconds_left = self._pending[first_due].give_up_at - time.monotonic()
            if seconds_left <= 0:
                self._give_up(self._pending.pop(first_due))
                continue
            self._load_ended.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(None if seconds_left == math.inf else seconds_left):
                    await self._load_ended.wait()

    def _give_up(self, load: _Load) -> None:
        if self._unanswered.is_endless(load.key):
            self._log_wait(load, "gave up early, as earlier pages waited for it in vain")
        else:
            self._log_wait(load, "gave up")
            is_foreign_decoration = load.resource_type in _DECORATION and self._is_third_party(load.url)
            self._gave_up |= not is_foreign_decoration
        self._unanswered.note_unanswered([load.key])

    def _on_request(self, event: Json) -> None:
        url = event["request"]["url"]
        resource_type = event.get("type", "")
        # A worker's own script has no loader, and never seems to end.
        if resource_type not in _FOLLOWED or not event["loaderId"]:
            return
        if resource_type == ResourceType.IMAGE and url.startswith("data:"):
            return
        without_query, _, _query = url.partition("?")
        key = without_query[:_KEY_LENGTH]
        now = time.monotonic()
        give_up_at = now + self._seconds_to_wait(url, resource_type, key)
        self._pending[event["requestId"]] = _Load(url, resource_type, event.get("frameId"), key, now, give_up_at)
        self.event_count += 1

    def _seconds_to_wait(self, url: str, resource_type: str, key: str) -> float:
        if self._unanswered.is_endless(key):
            return _KNOWN_ENDLESS_SECONDS
        if resource_type == ResourceType.DOCUMENT or self._is_third_party(url):
            return _FRAME_OR_THIRD_PARTY_SECONDS
        # An image can be endless, as a camera's is.
        return _DECORATION_SECONDS if resource_type in _DECORATION else math.inf

    def _is_third_party(self, url: str) -> bool:
        return origin_of(url) != origin_of(self.page_load.url)

    def _on_end(self, event: Json) -> None:
        load = self._pending.pop(event["requestId"], None)
        if load is None:
            return
        self._unanswered.note_answered([load.key])
        self.event_count += 1
        self._load_ended.set()
        if load.resource_type not in _DECORATION:
            self._log_wait(load, "failed" if "errorText" in event else "finished")

    def _on_frame_navigated(self, event: Json) -> None:
        is_main_frame = "parentId" not in event["frame"]
        if is_main_frame:
            self._forget_all()

    def _on_frame_detached(self, event: Json) -> None:
        """A frame from another site moves to a process of its own, and this session never hears its load end."""
        for request_id, load in list(self._pending.items()):
            if load.frame_id == event["frameId"]:
                self._on_end({"requestId": request_id})

    def _forget_all(self) -> None:
        self._pending.clear()
        self._load_ended.set()

    def _log_wait(self, load: _Load, ending: str) -> None:
        if logger.isEnabledFor(logging.DEBUG):
            milliseconds = (time.monotonic() - load.began_at) * 1000
            log_page(logger, self.page_load.job.url, "waited %.0f ms for %s: %s", milliseconds, load.describe(), ending)
