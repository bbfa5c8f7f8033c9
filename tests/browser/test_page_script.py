"""The script that runs in every page, called directly."""

import logging

import pytest
import pytest_asyncio
from support.site import api, html, never

from render_crawler._browser.page import script
from render_crawler._model.options import Options
from render_crawler._model.settings import Settings

pytestmark = pytest.mark.asyncio(loop_scope="module")


class ScriptedPage:
    def __init__(self, page):
        self.page = page

    async def call(self, name, *arguments):
        return await self.page.evaluate(f"args => {script.NAME}.call(...args)", [name, *arguments])

    async def read_when_ready(self, name, *arguments):
        answer = await self.call(name, *arguments)
        while answer["hasTimers"]:
            answer = await self.call("fastForward")
        return await self.call("read")

    async def load(self, endless=()):
        return await self.read_when_ready("begin", {"endlessKeys": list(endless), "mayReload": True})


@pytest_asyncio.fixture(loop_scope="module")
async def open_page(browser, site):
    page = await browser.new_page()

    async def open_page():
        await page.add_init_script(script.source(Settings(Options(), (site.url(),))))
        await page.goto(site.url())
        return ScriptedPage(page)

    yield open_page
    await page.close()


@pytest.fixture
def debugging(caplog):
    caplog.set_level(logging.DEBUG, "render_crawler")


def endings(reading):
    return {wait["what"]: wait["ended"] for wait in reading["waits"]}


def link_urls(reading):
    return [url for url, *_ in reading["links"]]


async def test_no_waits_are_listed_unless_debugging(site, open_page, caplog):
    caplog.set_level(logging.INFO, "render_crawler")
    site |= {"/": html(script="fetch('/menu')"), "/menu": api()}

    page = await open_page()

    assert (await page.load())["waits"] == []


async def test_requests_are_listed_with_how_their_waits_ended(site, open_page, debugging):
    site |= {"/": html(script="fetch('/menu?a=1', { method: 'POST', body: 'secret' }); fetch('/poll')")}
    site |= {"/menu": api(), "/poll": never}

    page = await open_page()
    await page.load(endless=[f"GET {site.url('/poll')} "])
    await page.page.evaluate("void fetch('/poll?2')")
    reading = await page.call("read")

    assert {what: ended for what, ended in endings(reading).items() if what.startswith(("GET", "POST"))} == {
        f"POST {site.url('/menu?a=1')}": "finished",
        f"GET {site.url('/poll')}": "gave up",
        f"GET {site.url('/poll?2')}": "still pending",
    }
    assert all(wait.keys() == {"what", "milliseconds", "ended"} for wait in reading["waits"])


async def test_a_silent_socket_and_skipped_time_are_listed(site, open_page, debugging):
    site["/"] = html(script="onclick = () => setTimeout(() => new WebSocket(`ws://${location.host}/live?key=1`), 4000)")
    site["/live"] = never

    page = await open_page()
    await page.page.evaluate("onclick()")
    waits = endings(await page.load())

    assert waits[f"WebSocket {site.url('/live').replace('http', 'ws')}"] == "gave up"
    assert len([what for what in waits if what.startswith("timers, fast-forwarded by ")]) == 1


async def test_a_password_in_an_address_is_not_listed(site, open_page, debugging):
    address = site.url("/menu").replace("//", "//ann:secret@")
    site |= {"/": html(script=f"const x = new XMLHttpRequest(); x.open('GET', '{address}'); x.send()"), "/menu": api()}

    page = await open_page()

    assert endings(await page.load())[f"GET {site.url('/menu')}"] == "finished"


async def test_the_list_of_waits_is_bounded(site, open_page, debugging):
    site |= {"/": html(script="for (let n = 0; n < 230; n++) fetch('data:,' + n)")}

    page = await open_page()

    assert len([what for what in endings(await page.load()) if what.startswith("GET")]) == 200


async def test_a_route_keeps_nothing_of_the_view_before_it(site, open_page, debugging):
    app = """
        function show() { document.body.replaceChildren(); link('/from' + location.pathname); fetch('/api' + location.pathname) }
        onpopstate = show; show(); missing()"""
    site["/"] = html(script=app)

    page = await open_page()
    first = await page.load()
    second = await page.read_when_ready("goToRoute", site.url("/b"))

    assert (link_urls(first), len(first["errors"])) == ([site.url("/from/")], 1)
    assert (second["url"], link_urls(second), second["errors"]) == (site.url("/b"), [site.url("/from/b")], [])
    assert second["dataRequests"] == [site.url("/api/b")]
    assert f"GET {site.url('/api/')}" not in endings(second)


async def test_global_functions_in_a_frame_act_on_the_frame(site, open_page):
    site["/"] = html(body="<iframe src=/inner/frame></iframe>")
    site["/inner/frame"] = html(
        script="fetch('menu').then(r => r.json()).then(link);"
        "addEventListener('hello', () => link('/heard')); window.dispatchEvent(new Event('hello'))"
    )
    site["/inner/menu"] = api("/fetched")

    page = await open_page()

    assert link_urls(await page.load()) == [site.url("/inner/frame"), site.url("/heard"), site.url("/fetched")]


async def test_the_script_adds_one_global_name(site, open_page, browser):
    site["/"] = html()
    plain_page = await browser.new_page()
    await plain_page.goto(site.url())
    names = "Object.getOwnPropertyNames(window)"

    page = await open_page()

    assert set(await page.page.evaluate(names)) - set(await plain_page.evaluate(names)) == {script.NAME}
    await plain_page.close()
