"""Who makes each request of a plain tab: the page, a frame from another origin, or a service worker."""

import asyncio
from contextlib import suppress

from render_crawler._browser.cdp.protocol import GoneError, Json, ProtocolError
from render_crawler._browser.cdp.request_router import OTHER_TARGET
from render_crawler._browser.cdp.transport import TabSession
from render_crawler._model.loading import Job
from render_crawler._policy.request_rules import ResourceType
from render_crawler._urls.parts import origin_of

# A page that is busy for longer may be waiting for the very request that we hold.
_CATCH_UP_SECONDS = 5


class Requesters:
    """A plain tab shows one page, so nothing needs to be forgotten."""

    def __init__(self, session: TabSession) -> None:
        self._session = session
        # By frame id.
        self._parent_frames: dict[str, str] = {}
        self._strangers_frames: set[str] = set()
        # By URL: the resource type of each request that the tab's frames have made.
        self._requested_by_frames: dict[str, str] = {}
        session.on("Page.frameAttached", self._on_frame_attached)
        session.on("Network.requestWillBeSent", self._on_request)

    def is_stranger(self, event: Json, job: Job) -> bool:
        """True if the paused request comes from a document or worker of an origin that may not see the secrets."""
        if target := event.get(OTHER_TARGET):
            return not _may_see_secrets(target["url"].removeprefix("blob:"), job)
        frame_id: str | None = event["frameId"]
        is_navigation = event["resourceType"] == ResourceType.DOCUMENT
        if frame_id and is_navigation and not _may_see_secrets(event["request"]["url"], job):
            # From now on, since its server or its script decides where the frame goes next.
            self._strangers_frames.add(frame_id)
        while frame_id and frame_id not in self._strangers_frames:
            frame_id = self._parent_frames.get(frame_id)
        return frame_id is not None

    def type_that_a_frame_asked_for(self, url: str) -> str | None:
        """Tells a request that a service worker only passes on from one that it makes by itself."""
        return self._requested_by_frames.get(url)

    async def catch_up(self) -> None:
        """A page reports a request only when its script returns, which a service worker does not wait for."""
        with suppress(TimeoutError, ProtocolError, GoneError):
            async with asyncio.timeout(_CATCH_UP_SECONDS):
                # The answer comes after all that the page has yet to report.
                await self._session.send("Runtime.evaluate", {"expression": "0"})

    def _on_frame_attached(self, event: Json) -> None:
        self._parent_frames[event["frameId"]] = event["parentFrameId"]

    def _on_request(self, event: Json) -> None:
        self._requested_by_frames[event["request"]["url"]] = event.get("type", "")


def is_from_service_worker(event: Json) -> bool:
    return bool(event.get(OTHER_TARGET, {}).get("type") == "service_worker")


def _may_see_secrets(url: str, job: Job) -> bool:
    return url.startswith(("http:", "https:")) and origin_of(url) in job.secrets
