"""The page script in plain mode, where it only watches."""

import asyncio

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright
from support.site import Site, api, html, javascript

from render_crawler._browser.page import script
from render_crawler._browser.process.launch import launch
from render_crawler._model.options import Options
from render_crawler._model.settings import BrowserSettings, Settings

pytestmark = pytest.mark.asyncio(loop_scope="module")

# Each adds its link only if the time has really passed.
WAYS = {
    "timer": "setTimeout(() => new Event('now').timeStamp >= 1200 && go(), 1200)",
    "cancelled-timer": "clearTimeout(setTimeout(() => a.remove(), 100)); const a = go()",
    "timer-of-a-replaced-document": "const f = document.body.appendChild(document.createElement('iframe'));"
    "f.contentWindow.setTimeout(() => {}, 900); f.src = other; go()",
    "frames": "(function f(t) { t > 1200 ? t === document.timeline.currentTime && go() : requestAnimationFrame(f) })(0)",
    "animation": "document.body.animate({ opacity: [0, 1] }, 1200).onfinish = e => e.timeStamp >= 1100 && go()",
    "service-worker": "navigator.serviceWorker.register('/sw.js'); navigator.serviceWorker.onmessage = go;"
    "navigator.serviceWorker.ready.then(registration => registration.active.postMessage(0))",
    "foreign-frame": "onmessage = go; document.body.append(Object.assign(document.createElement('iframe'), { src: other }))",
}  # fmt: skip
SERVICE_WORKER = """
    oninstall = e => e.waitUntil(fetch('/slow'));
    onmessage = e => setTimeout(() => e.source.postMessage(0), 700)"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def readings():
    site, other = Site(), Site("127.0.0.2")
    site |= {"/sw.js": javascript(SERVICE_WORKER), "/slow": api(pause=0.8)}
    other["/"] = html(script="setTimeout(() => parent.postMessage(0, '*'), 800)", pause=0.8)
    for name, way in WAYS.items():
        site[f"/{name}"] = html(script=f"const other = '{other.url()}', go = () => link('/goal'); {way}")
    async with async_playwright() as playwright:
        browser = (await launch(playwright, BrowserSettings(), [])).browser
        context = await browser.new_context()
        await context.add_init_script(script.source(Settings(Options(), (site.url(),)), plain=True))
        yield dict(
            zip(WAYS, await asyncio.gather(*(read(context, site.url(f"/{name}")) for name in WAYS)), strict=True)
        )
        await browser.close()
    site.close()
    other.close()


async def read(context, url):
    page = await context.new_page()
    await page.goto(url, wait_until="commit")
    call = f"name => {script.NAME}.call(name)"
    answer = await page.evaluate(call, "settle")
    while answer["hasTimers"]:
        answer = await page.evaluate(call, "fastForward")
    return await page.evaluate(call, "read")


@pytest.mark.parametrize("name", WAYS)
async def test_it_is_waited_for_in_real_time(readings, name):
    assert any(url.endswith("/goal") for url, *_ in readings[name]["links"])
