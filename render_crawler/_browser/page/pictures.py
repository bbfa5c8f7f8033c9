"""Screenshots and PDFs for --save."""

import asyncio
import base64
from collections.abc import Collection
from contextlib import suppress

from render_crawler._browser.cdp.transport import TabSession
from render_crawler._browser.page.tab import Tab
from render_crawler._model.enums import SaveKind

# In pixels. Chromium cannot capture a taller picture reliably.
TALLEST_SCREENSHOT = 16_000
# How long a page gets to load its images. One that has not settled has used up its time already.
_IMAGES_SECONDS = 5.0
_IMAGES_SECONDS_IF_UNSETTLED = 0.5


async def take_pictures(tab: Tab, kinds: Collection[str], *, settled: bool) -> dict[str, bytes]:
    with suppress(TimeoutError):
        async with asyncio.timeout(_IMAGES_SECONDS if settled else _IMAGES_SECONDS_IF_UNSETTLED):
            await tab.until_ready(tab.script.prepare_capture())
    pictures = {}
    if SaveKind.SCREENSHOT in kinds:
        pictures[SaveKind.SCREENSHOT.value] = await _screenshot(tab.session)
    if SaveKind.PDF in kinds:
        pictures[SaveKind.PDF.value] = await _pdf(tab.session)
    return pictures


async def _screenshot(session: TabSession) -> bytes:
    metrics = await session.send("Page.getLayoutMetrics")
    width = metrics["cssLayoutViewport"]["clientWidth"]
    page_height = metrics["cssContentSize"]["height"]
    height = max(1, min(page_height, TALLEST_SCREENSHOT))
    clip = {"x": 0, "y": 0, "width": width, "height": height, "scale": 1}
    screenshot = await session.send("Page.captureScreenshot", {"clip": clip, "captureBeyondViewport": True})
    return base64.b64decode(screenshot["data"])


async def _pdf(session: TabSession) -> bytes:
    printed = await session.send("Page.printToPDF", {"printBackground": True, "preferCSSPageSize": True})
    return base64.b64decode(printed["data"])
