"""A page in which a sign-in is made or tested: what it shows, and when it has stopped changing."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus

import msgspec
from playwright.async_api import Dialog, ElementHandle, Error, Frame, Page, Request, Response

from render_crawler._browser.login.screen import Part, Screen, View
from render_crawler._browser.login.script import call

# The longest that the site may take over one step.
STEP_SECONDS = 60.0
QUIET_SECONDS = 0.5
_POLL_SECONDS = 0.2
# Generous, because on a busy machine a frame that is passed over may be the one with the form.
_READ_SECONDS = 30.0
# A request that stays open for longer is taken for a long poll, and a page that changes for longer for an animation.
_LONGEST_ACTIVITY_SECONDS = 8.0
# For a page that always has a request open.
_LONGEST_POLLING_SECONDS = 30.0
_AWAITED_KINDS = ("document", "script", "stylesheet", "xhr", "fetch")


class LoginTab:
    def __init__(self, page: Page) -> None:
        self.page = page
        # The texts of `alert()` and its kin.
        self.alerts: list[str] = []
        # Since `begin_step`, the requests that may carry what was typed, and their statuses.
        self.sent: list[Request] = []
        self.statuses: list[int] = []
        self.was_posted_to = False
        # The longest that the page did nothing before it changed again. A timer of its own may take that long.
        self.longest_pause = 0.0
        self._status: int = HTTPStatus.OK
        self._open_requests: dict[Request, float] = {}
        self._last_activity = time.monotonic()
        self._frames: list[Frame] = []
        self._screen = Screen(page.url, self._status, ())
        page.on("request", self._on_request)
        page.on("response", self._on_response)
        page.on("requestfinished", self._on_request_end)
        page.on("requestfailed", self._on_request_end)
        page.on("dialog", self._on_dialog)

    def begin_step(self) -> None:
        self.alerts = []
        self.sent = []
        self.statuses = []
        self._last_activity = time.monotonic()

    @property
    def awaits_answer(self) -> bool:
        """True while a document is on its way, or the step's first request."""
        return any(request in self.sent[:1] or self._is_main_document(request) for request in self._open_requests)

    async def look(self) -> Screen:
        frames = []
        views = []
        for frame in self.page.frames:
            if view := await self._view_of(frame):
                frames.append(frame)
                views.append(view)
        screen = Screen(self.page.url, self._status, tuple(views))
        if screen != self._screen:
            self._note_activity()
        self._frames = frames
        self._screen = screen
        return screen

    async def settle(self, patience: Callable[[Screen], float]) -> Screen:
        """Waits until the page has done nothing for as many seconds as `patience` gives for what it shows."""
        began = time.monotonic()
        answered = began
        while True:
            # Taken first, because the page may change unseen while a slow look is under way.
            now = time.monotonic()
            screen = await self.look()
            if self.awaits_answer:
                answered = time.monotonic()
            elif self._has_settled(screen, patience(screen), now, answered):
                return screen
            if now - began > STEP_SECONDS or now - answered > _LONGEST_POLLING_SECONDS:
                return screen
            await asyncio.sleep(_POLL_SECONDS)

    @property
    def form_frame(self) -> Frame:
        """The frame that had the likeliest form at the last look."""
        scores = [view.form.score if view.form else 0 for view in self._screen.views]
        return self._frames[scores.index(max(scores))] if scores else self.page.main_frame

    async def find(self, part: Part) -> ElementHandle | None:
        frames = self._frames if part in (Part.CONSENT, Part.OPENER) else [self.form_frame]
        for frame in frames:
            handle = await frame.evaluate_handle(call("find", part))
            if element := handle.as_element():
                return element
        return None

    def _has_settled(self, screen: Screen, patience: float, now: float, answered: float) -> bool:
        if any(now - start < _LONGEST_ACTIVITY_SECONDS for start in self._open_requests.values()):
            return False
        needed = max(patience, _LONGEST_ACTIVITY_SECONDS) if screen.is_busy else patience
        return now - self._last_activity >= needed or now - answered >= needed + _LONGEST_ACTIVITY_SECONDS

    async def _view_of(self, frame: Frame) -> View | None:
        """None for a hidden frame, and for one that is between two documents or does not answer."""
        with suppress(Error, TimeoutError, msgspec.ValidationError):
            async with asyncio.timeout(_READ_SECONDS):
                # A frame that loads lazily has no address and no document yet.
                if frame.parent_frame is None or (frame.url and await (await frame.frame_element()).is_visible()):
                    return msgspec.convert(await frame.evaluate(call("read")), View)
        return None

    def _note_activity(self) -> None:
        now = time.monotonic()
        if not self._open_requests:
            self.longest_pause = max(self.longest_pause, now - self._last_activity)
        self._last_activity = now

    def _is_main_document(self, request: Request) -> bool:
        return request.is_navigation_request() and request.frame.parent_frame is None

    def _on_request(self, request: Request) -> None:
        if request.resource_type not in _AWAITED_KINDS:
            return
        self._note_activity()
        self._open_requests[request] = time.monotonic()
        if request.method != "GET" or request.is_navigation_request():
            self.sent.append(request)

    def _on_response(self, response: Response) -> None:
        request = response.request
        if request in self.sent:
            self.statuses.append(response.status)
        if self._is_main_document(request):
            self._status = response.status
            self.was_posted_to = request.method != "GET"
            # Playwright may never report the end of the old document's requests.
            self._open_requests = {request: time.monotonic()}

    def _on_request_end(self, request: Request) -> None:
        if self._open_requests.pop(request, None) is not None:
            self._last_activity = time.monotonic()

    async def _on_dialog(self, dialog: Dialog) -> None:
        self.alerts.append(dialog.message)
        with suppress(Error):
            await (dialog.accept() if dialog.type == "beforeunload" else dialog.dismiss())
