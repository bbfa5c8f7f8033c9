"""One browser tab, reused from page to page."""

import asyncio
import json
from dataclasses import dataclass
from typing import Self, TypeVar

import msgspec

from render_crawler._browser.cdp.context import Context
from render_crawler._browser.cdp.protocol import Json, ProtocolError, Session
from render_crawler._browser.network.dns_cache import DnsCache
from render_crawler._browser.network.interceptor import Gate, Passage
from render_crawler._browser.network.pending_loads import Endless, Traffic
from render_crawler._browser.page import script
from render_crawler._browser.page.script_results import Departure, Quiet
from render_crawler._http.document import Document
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.errors import InputError
from render_crawler._model.loading import Job, Snapshot
from render_crawler._model.settings import Settings
from render_crawler._urls.parts import origin_of

T = TypeVar("T")

# A used tab that takes longer to show a document that we hand it is held up by its previous page.
_STUCK_SECONDS = 4.0


class StuckError(Exception):
    """The tab's previous page will not let go."""


@dataclass(frozen=True)
class Outfit:
    """What all tabs of a crawl share."""

    settings: Settings
    script: str
    fetcher: Fetcher
    dns_cache: DnsCache
    endless: Endless


class Tab:
    def __init__(self, context: Context, target: str, session: Session, outfit: Outfit) -> None:
        self.context, self._target, self.session, self._endless = context, target, session, outfit.endless
        self.gate = Gate(session, target, outfit.settings, outfit.fetcher, outfit.dns_cache)
        self.traffic = Traffic(session, outfit.endless, self.gate.see_request)
        self.uses = 0
        # For --mode auto: the origin and fingerprint of the app that still runs here, and what it shows.
        self.app: tuple[str, str] | None = None
        self.showing: Snapshot | None = None
        self.url = ""
        self._events_at_call = 0
        self._drawing = False
        session.handlers["Page.javascriptDialogOpening"] = self._dismiss

    @classmethod
    async def create(cls, context: Context, outfit: Outfit) -> Self:
        width, height = outfit.settings.browser.viewport
        # A window each, because a tab in the background gets no frames.
        params = {"url": "about:blank", "browserContextId": context.name, "newWindow": True}
        made = await context.connection.send("Target.createTarget", {**params, "width": width, "height": height})
        tab = cls(context, made["targetId"], await context.connection.attach(made["targetId"]), outfit)
        try:
            for outcome in await asyncio.gather(*(tab._set(*step) for step in _setup(outfit)), return_exceptions=True):
                if outcome:
                    raise outcome
        except BaseException:
            tab.close()
            raise
        return tab

    def close(self) -> None:
        """Does not wait: closing ends even a renderer that spins, in its own time."""
        self.gate.passage = None
        self.context.connection.post("Target.closeTarget", {"targetId": self._target})

    async def open(self, job: Job, document: Document, *, again_at: str | None = None, last: bool = False) -> Quiet:
        """Show the document, and wait until its scripts first have nothing to do.

        `again_at` is the address for showing it anew within one visit. If that is the `last` time, it cannot reload.
        """
        url, used = again_at or job.url, self.uses > 0
        self.app = None
        self.uses += 1
        await self.context.give_cookies()
        try:
            async with asyncio.timeout(_STUCK_SECONDS if used and not again_at else None):
                if used and "#" in url:
                    # Or else the browser would only move the old document to the new fragment.
                    await self._navigate("about:blank")
                self.gate.passage = Passage(job, document)
                self.traffic.begin_page(url)
                await self._navigate(url)
        except TimeoutError:
            raise StuckError from None
        return await self.call(Quiet, "begin", {"endless": self._endless.keys(), "reloadsAreOver": last})

    def shows(self, job: Job) -> bool:
        passage = self.gate.passage
        return passage is not None and passage.job is job and not passage.document and self.traffic.committed.is_set()

    async def route(self, job: Job) -> Quiet:
        """Move the running app to the job's URL."""
        self.uses += 1
        await self.context.give_cookies()
        self.gate.passage = Passage(job, None)
        self.traffic.begin_page(job.url)
        return await self.call(Quiet, "route", job.url)

    async def until_ready(self, quiet: Quiet) -> Departure | None:
        """Go on from the agent's last answer until nothing inside or outside the page could add a link."""
        while not quiet.departure:
            if self.passage.left_for:
                return Departure(self.passage.left_for)
            # Events and answers arrive in order, so a load that began before the answer has been counted.
            if self.traffic.busy or self.traffic.events != self._events_at_call:
                await self.traffic.until_idle()
                quiet = await self.call(Quiet, "settle")
            elif quiet.timers:
                quiet = await self.call(Quiet, "skip")
            else:
                break
        return quiet.departure

    async def call(self, answer: type[T], name: str, *arguments: object) -> T:
        self._events_at_call = self.traffic.events
        value = await self._evaluate(name, arguments)
        while value == script.WANTS_FRAME:
            self.draw(True)
            value = await self._evaluate("resume", ())
        try:
            return msgspec.convert(value, answer)
        except msgspec.ValidationError:
            raise ProtocolError("the page has broken the script that reads it") from None

    def draw(self, wanted: bool) -> None:
        """A tab is hidden, which spares it layout and painting, until its page needs a real frame."""
        if wanted != self._drawing:
            self._drawing = wanted
            self.session.post("Emulation.setFocusEmulationEnabled", {"enabled": wanted})

    def keep_running(self, url: str, showing: Snapshot) -> None:
        """Leave the app as it is, to be moved to another route."""
        self.draw(False)
        self.app, self.url, self.showing = (origin_of(url), showing.fingerprint), url, showing

    def finish(self, *, keep_session: bool = False) -> None:
        self.draw(False)
        self.app = self.gate.passage = None
        self.session.post("Runtime.evaluate", _evaluation("finish", (keep_session,)))

    @property
    def passage(self) -> Passage:
        assert self.gate.passage is not None
        return self.gate.passage

    async def _navigate(self, url: str) -> None:
        self.traffic.committed.clear()
        if error := (await self.session.send("Page.navigate", {"url": url})).get("errorText"):
            raise ProtocolError(f"the browser would not show it ({error})")
        await self.traffic.committed.wait()

    async def _evaluate(self, name: str, arguments: tuple[object, ...]) -> object:
        result = await self.session.send("Runtime.evaluate", _evaluation(name, arguments))
        if thrown := result.get("exceptionDetails"):
            raise ProtocolError(thrown.get("exception", {}).get("description", "the page threw").splitlines()[0])
        return result["result"].get("value")

    async def _set(self, method: str, params: Json) -> None:
        try:
            await self.session.send(method, params)
        except ProtocolError as error:
            if method == "Emulation.setTimezoneOverride":
                raise InputError(
                    f"timezone_id {params['timezoneId']!r} is unknown. Write it like Europe/Paris."
                ) from None
            if method not in ("Emulation.setLocaleOverride", "Page.setPrerenderingAllowed"):
                raise error

    def _dismiss(self, event: Json) -> None:
        self.session.post("Page.handleJavaScriptDialog", {"accept": event["type"] == "beforeunload"})


def _evaluation(name: str, arguments: tuple[object, ...]) -> Json:
    expression = f"{script.NAME}.call({json.dumps([name, *arguments])[1:-1]})"
    return {"expression": expression, "awaitPromise": True, "returnByValue": True}


def _setup(outfit: Outfit) -> list[tuple[str, Json]]:
    settings, browser = outfit.settings, outfit.settings.browser
    screen = {"width": browser.viewport[0], "height": browser.viewport[1], "mobile": browser.is_mobile}
    steps: list[tuple[str, Json]] = [
        ("Page.enable", {}),
        ("Network.enable", {"maxTotalBufferSize": 0, "maxResourceBufferSize": 0}),
        ("Page.setPrerenderingAllowed", {"isAllowed": False}),
        ("Fetch.enable", {"handleAuthRequests": True}),
        ("Page.addScriptToEvaluateOnNewDocument", {"source": outfit.script}),
        ("Emulation.setUserAgentOverride", {"userAgent": settings.user_agent, "acceptLanguage": browser.locale}),
        ("Emulation.setDeviceMetricsOverride", {**screen, "deviceScaleFactor": browser.device_scale_factor}),
        ("Emulation.setLocaleOverride", {"locale": browser.locale}),
    ]
    if not settings.options.takes_pictures:
        # Freezing hides the tab, and thawing leaves it hidden.
        steps += [("Page.setWebLifecycleState", {"state": state}) for state in ("frozen", "active")]
    if settings.options.insecure:
        steps.append(("Security.setIgnoreCertificateErrors", {"ignore": True}))
    if browser.timezone_id:
        steps.append(("Emulation.setTimezoneOverride", {"timezoneId": browser.timezone_id}))
    if browser.color_scheme:
        scheme = {"name": "prefers-color-scheme", "value": browser.color_scheme}
        steps.append(("Emulation.setEmulatedMedia", {"features": [scheme]}))
    return steps
