"""One page in one tab: wait until it is ready, scroll, read, click."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from render_crawler._browser.cdp.protocol import ProtocolError
from render_crawler._browser.page.clicking import Clicker, ControlMemory
from render_crawler._browser.page.pictures import take_pictures
from render_crawler._browser.page.script_results import Departure, Found, Quiet, Reading
from render_crawler._browser.page.tab import Tab
from render_crawler._http.document import Document
from render_crawler._model.errors import InputError
from render_crawler._model.loading import Job
from render_crawler._model.options import Options
from render_crawler._urls.identity import Identity
from render_crawler._urls.resolving import resolve

# A page that reloads without having set a cookie is shown its document again this often, and then read as it is.
RELOADS = 2
_SELECTOR_POLL_SECONDS = 0.1


@dataclass
class Rendered:
    # None if the page left before it could be read.
    reading: Reading | None = None
    departure: Departure | None = None
    # By the deadline; and whether a request that it seemed to need was never answered.
    cut_off: bool = False
    gave_up: bool = False
    detail: str | None = None
    cookies_changed: bool = False
    forbidden: list[str] = field(default_factory=list)
    missing_scripts: list[str] = field(default_factory=list)
    clicked: list[Found] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict)

    @property
    def settled(self) -> bool:
        return not (self.cut_off or self.gave_up)


class Rendering:
    def __init__(self, tab: Tab, job: Job, document: Document, options: Options, deadline: float) -> None:
        self._tab, self._job, self._document, self._options = tab, job, document, options
        # Waiting stops early enough to read what is there, and to draw it.
        left = deadline - asyncio.get_running_loop().time()
        self._patience = deadline - (min(left / 3, 10.0) if options.takes_pictures else min(left / 5, 3.0))
        self._result = Rendered()

    async def in_full(self, controls: ControlMemory) -> Rendered:
        """Load the document as a new page."""
        result = await self._wait_and_read(route=False)
        if result.reading and not self._job.verify_only:
            if self._options.takes_pictures:
                result.pictures = await take_pictures(self._tab, self._options.save, settled=result.settled)
            if self._options.click:
                await self._click(result.reading, controls)
        return result

    async def by_route(self) -> Rendered:
        """Move the app that runs in the tab to the page."""
        return await self._wait_and_read(route=True)

    async def _wait_and_read(self, *, route: bool) -> Rendered:
        tab, result = self._tab, self._result
        try:
            async with asyncio.timeout_at(self._patience):
                result.departure = await (tab.until_ready(await tab.route(self._job)) if route else self._load())
                result.departure = result.departure or await self._wait_for_selector()
        except TimeoutError:
            if not tab.shows(self._job):
                raise
            result.cut_off = True
        if not result.departure:
            result.reading = (None if result.cut_off else await self._scroll()) or await tab.call(Reading, "read")
        result.gave_up = tab.traffic.gave_up or (result.reading is not None and result.reading.gave_up)
        result.missing_scripts = list(tab.traffic.missing_scripts)
        result.forbidden = list(tab.passage.forbidden)
        if tab.traffic.brought_cookies or result.reading is None or result.reading.wrote_cookies:
            tab.traffic.brought_cookies = False
            result.cookies_changed |= await tab.context.take_cookies()
        return result

    async def _load(self) -> Departure | None:
        tab, job, identity = self._tab, self._job, Identity(self._options.drop_param, self._options.keep_param)
        again_at = None
        for reloads in range(RELOADS + 1):
            quiet = await tab.open(job, self._document, again_at=again_at, last=reloads == RELOADS)
            departure = await tab.until_ready(quiet)
            # Going to itself with a parameter that the crawl drops is a reload too.
            if not departure or not (departure.reload or identity.of(resolve(departure.url) or "") == job.url):
                break
            # With a new cookie the server may answer otherwise, and asking it again is the crawl's decision.
            if await tab.context.take_cookies() or self._document.snapshot.cookies_changed:
                self._result.cookies_changed = True
                break
            if reloads < RELOADS:
                again_at = departure.url
                tab.finish(keep_session=True)
        return departure

    async def _wait_for_selector(self) -> Departure | None:
        selector, tab = self._options.wait_for, self._tab
        # A page for a missing address has no reason to hold what every real page does.
        if not selector or self._job.is_probe or await self._has(selector):
            return None
        self._result.detail = f"--wait-for {selector} never matched"
        while not await self._has(selector):
            await asyncio.sleep(_SELECTOR_POLL_SECONDS)
        self._result.detail = None
        return await tab.until_ready(await tab.call(Quiet, "settle"))

    async def _has(self, selector: str) -> bool:
        try:
            return await self._tab.call(bool, "has", selector)
        except ProtocolError as error:
            if "not a valid selector" in str(error):
                raise InputError(f"--wait-for needs a CSS selector, such as '#app a', not {selector!r}.") from None
            raise

    async def _scroll(self) -> Reading | None:
        tab, now = self._tab, asyncio.get_running_loop().time()
        with suppress(TimeoutError):
            # A slow feed must leave time for clicking.
            async with asyncio.timeout_at((now + self._patience) / 2 if self._options.click else self._patience):
                while (reading := await tab.call(Reading | None, "scroll")) is None:  # type: ignore[arg-type]
                    await tab.until_ready(await tab.call(Quiet, "settle"))
                return reading
        self._result.cut_off = True
        return None

    async def _click(self, reading: Reading, controls: ControlMemory) -> None:
        clicker = Clicker(self._tab, self._job, self._document, reading, controls)
        try:
            async with asyncio.timeout_at(self._patience):
                await clicker.explore()
        except (TimeoutError, ProtocolError):
            # The page has been read already, and a control that hangs or breaks it takes nothing from that.
            self._result.cut_off = True
        self._result.clicked = list(clicker.found.values())
