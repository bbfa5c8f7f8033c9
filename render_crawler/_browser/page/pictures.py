"""Screenshots and PDFs for --save."""

import asyncio
import base64
from contextlib import suppress

from render_crawler._browser.page.script_results import Quiet
from render_crawler._browser.page.tab import Tab

# Chromium cannot capture a taller picture reliably.
TALLEST_SCREENSHOT = 16_000
_IMAGES_SECONDS = 5.0


async def take_pictures(tab: Tab, kinds: tuple[str, ...], *, settled: bool) -> dict[str, bytes]:
    pictures: dict[str, bytes] = {}
    with suppress(TimeoutError):
        async with asyncio.timeout(_IMAGES_SECONDS if settled else 0.5):
            await tab.until_ready(await tab.call(Quiet, "pose"))
    if "screenshot" in kinds:
        metrics = await tab.session.send("Page.getLayoutMetrics")
        width, height = metrics["cssLayoutViewport"]["clientWidth"], metrics["cssContentSize"]["height"]
        clip = {"x": 0, "y": 0, "width": width, "height": max(1, min(height, TALLEST_SCREENSHOT)), "scale": 1}
        shot = await tab.session.send("Page.captureScreenshot", {"clip": clip, "captureBeyondViewport": True})
        pictures["screenshot"] = base64.b64decode(shot["data"])
    if "pdf" in kinds:
        printed = await tab.session.send("Page.printToPDF", {"printBackground": True, "preferCSSPageSize": True})
        pictures["pdf"] = base64.b64decode(printed["data"])
    return pictures
