"""Our own pipe, the relay and Playwright's pages keep the same promises. The last take over from the relay."""

import asyncio

import pytest
from browser.transports import on_both_transports, using
from playwright.async_api import BrowserContext, CDPSession
from support.site import api, html, scripted

from render_crawler._browser.cdp import contexts
from render_crawler._browser.cdp.protocol import BrowserLostError, ProtocolError, TabCrashedError
from render_crawler._browser.page.tab_setup import set_up_tab
from render_crawler._browser.process import chromium as chromium_module
from render_crawler._browser.process.chromium import Chromium
from render_crawler._http.fetcher import Fetcher
from render_crawler._model.options import Options
from render_crawler._model.settings import Settings

RELAY = "Target.sendMessageToTarget"
ATTACH = "Target.attachToTarget"
SETTINGS = Settings(Options(), ("http://127.0.0.1/",))
real_send = CDPSession.send


async def method_is_unknown(session, method, params=None):
    return await real_send(session, "Target.removedMethod" if method == RELAY else method, params)


async def attaching_is_refused(session, method, params=None):
    return await real_send(session, method, {**params, "flatten": "refused"} if method == ATTACH else params)


async def sessions_are_always_flat(session, method, params=None):
    return await real_send(session, method, {**params, "flatten": True} if method == ATTACH else params)


async def messages_are_dropped(session, method, params=None):
    return {} if method == RELAY else await real_send(session, method, params)


@pytest.fixture
def playwright_pages(monkeypatch):
    """The pages that Playwright has been asked for."""
    pages = []
    real_new_page = BrowserContext.new_page

    async def new_page(browser_context):
        pages.append(await real_new_page(browser_context))
        return pages[-1]

    monkeypatch.setattr(BrowserContext, "new_page", new_page)
    return pages


@pytest.mark.parametrize(
    "send", [method_is_unknown, attaching_is_refused, sessions_are_always_flat, messages_are_dropped]
)
def test_playwrights_pages_take_over_however_the_relay_fails(send, site, crawl, monkeypatch, playwright_pages):
    monkeypatch.setattr(chromium_module, "HAS_OWN_PIPE", False)
    monkeypatch.setattr(CDPSession, "send", send)
    monkeypatch.setattr(contexts, "_TRIAL_SECONDS", 3)
    site["/"] = scripted("/a")
    site["/a"] = scripted()

    assert crawl(concurrency=1, retries=0).ok == {"/", "/a"}
    assert playwright_pages


@pytest.fixture(params=["pipe", "relay", "pages"])
def way(request, monkeypatch):
    """How messages get to a tab."""
    monkeypatch.setattr(chromium_module, "HAS_OWN_PIPE", request.param == "pipe")
    with using("pages" if request.param == "pages" else "targets"):
        yield request.param


def test_playwrights_pages_are_used_only_where_nothing_else_works(way, site, crawl, playwright_pages):
    site["/"] = scripted("/a")

    assert list(crawl(max_depth=0).links()) == ["/a"]
    assert bool(playwright_pages) == (way == "pages")


@pytest.fixture
async def browser_context(way):
    fetcher = Fetcher(SETTINGS, print)
    chromium = Chromium(SETTINGS, fetcher, print)
    try:
        yield await chromium.open_context()
    finally:
        await chromium.close()
        await fetcher.close()


async def evaluate(session, expression):
    answer = await session.send("Runtime.evaluate", {"expression": expression, "returnByValue": True})
    return answer["result"].get("value")


async def test_a_session_tells_every_listener_and_closes_dialogs_and_reports_refusals(browser_context):
    session = await browser_context.open_tab()
    first, second = [], []
    session.on("Page.javascriptDialogOpening", first.append)
    session.on("Page.javascriptDialogOpening", second.append)
    await session.send("Page.enable")

    assert await evaluate(session, "confirm('one')") is False
    session.off("Page.javascriptDialogOpening", first.append)
    assert await evaluate(session, "prompt('two')") is None

    assert [event["message"] for event in first] == ["one"]
    assert [event["message"] for event in second] == ["one", "two"]
    with pytest.raises(ProtocolError, match=r"^'Page.nothing' wasn't found$"):
        await session.send("Page.nothing")


async def test_a_tab_is_hidden_if_its_transport_can_hide_it(way, browser_context):
    session = await browser_context.open_tab()

    await set_up_tab(session, SETTINGS, page_script="", plain=False)

    assert await evaluate(session, "document.visibilityState") == ("visible" if way == "pages" else "hidden")


async def test_long_answers_and_half_of_a_surrogate_pair_arrive(browser_context):
    session = await browser_context.open_tab()

    assert await evaluate(session, "'é\\0'.repeat(500_000)") == "é\0" * 500_000
    assert (await evaluate(session, "'a\\ud800b'"))[::2] == "ab"


async def test_no_command_is_left_waiting_by_a_crash_a_closed_tab_or_a_lost_browser(browser_context):
    crashing = await browser_context.open_tab()
    with pytest.raises(TabCrashedError):
        await crashing.send("Page.crash")
    crashing.close()

    looping = await browser_context.open_tab()
    endless_command = asyncio.create_task(evaluate(looping, "for (;;);"))
    await asyncio.sleep(0)
    looping.close()
    with pytest.raises(BrowserLostError):
        await endless_command

    healthy = await browser_context.open_tab()
    assert await evaluate(healthy, "1 + 1") == 2
    browser_context.connection.mark_lost()
    with pytest.raises(BrowserLostError):
        await evaluate(healthy, "1 + 1")


@on_both_transports
def test_each_scheme_takes_its_own_proxy_and_loopback_takes_none(site, new_site, crawl, monkeypatch):
    http_proxy, https_proxy = new_site(), new_site()
    http_proxy.otherwise = api()
    requests = ["http://plain.test/data", "https://secure.test/data", "/own"]
    site["/"] = html(script=f"for (const url of {requests}) fetch(url, {{ mode: 'no-cors' }}).catch(() => 0)")
    monkeypatch.setenv("HTTP_PROXY", http_proxy.origin)
    monkeypatch.setenv("HTTPS_PROXY", https_proxy.origin)

    crawl()

    assert "http://plain.test/data" in http_proxy.requested and "secure.test:443" not in http_proxy.requested
    assert "secure.test:443" in https_proxy.requested
    assert site.asked("/own")


@on_both_transports
def test_a_proxy_for_one_scheme_leaves_out_the_other_and_what_no_proxy_names(
    site, new_site, crawl, monkeypatch, tmp_path
):
    proxy = new_site()
    proxy.otherwise = api()
    port = site.origin.rpartition(":")[2]
    (tmp_path / "c.toml").write_text('[browser]\nargs = ["--host-resolver-rules=MAP *.test 127.0.0.1"]')
    requests = [
        "http://plain.test/data",
        f"https://secure.test:{port}/",
        f"http://www.direct.test:{port}/direct",
        "/own",
    ]
    site["/"] = html(script=f"for (const url of {requests}) fetch(url, {{ mode: 'no-cors' }}).catch(() => 0)")
    monkeypatch.setenv("HTTP_PROXY", proxy.origin)
    monkeypatch.setenv("NO_PROXY", "direct.test")

    crawl(config="c.toml")

    proxied = {target for target in proxy.requested if ".test" in target}
    assert proxied == {"http://plain.test/data", "http://plain.test/robots.txt"}
    assert site.asked("/direct") and site.asked("/own")
