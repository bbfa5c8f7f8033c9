"""The browser as an HTTP client keeps the rules that our own client does."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from support.site import Answer, html, never, one_after_another, plain, raw

from render_crawler._browser.fetching.client import browser_on_first_need
from render_crawler._http.cookies import CookieJar
from render_crawler._http.fetcher import Fetcher
from render_crawler._http.request import Purpose, Request
from render_crawler._model.options import Options
from render_crawler._model.settings import Settings

# Our own client cannot read an answer with this header.
ODD = {"a b": "c"}


@asynccontextmanager
async def fetcher_with_browser(refuse_private=False, **options):
    # The request that first needs the browser waits for its start too.
    settings = Settings(Options(retries=0, timeout=180, **options), (), refuse_private=refuse_private)
    fetcher = Fetcher(settings, print)
    try:
        async with browser_on_first_need(settings, fetcher, print):
            yield fetcher
    finally:
        await fetcher.close()


def request(url):
    return Request(url, Purpose.PAGE, body_limit=lambda status, headers: 5_000_000)


async def test_bytes_come_unchanged_and_never_from_a_cache_and_the_deadline_holds(site):
    bodies = [bytes(range(256)) * 999, "\ufeff\0\r\n".encode() + "€".encode() * 1_000_000]
    site["/odd"] = html(headers=ODD)
    site["/"] = one_after_another(*(Answer(body, headers={"Cache-Control": "max-age=99"}) for body in bodies))
    site["/silent"] = never

    async with fetcher_with_browser() as fetcher:
        await fetcher.fetch(request(site.url("/odd")))
        await fetcher.fetch(request(site.url("/odd")))
        first = await fetcher.fetch(request(site.url()))
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(fetcher.fetch(request(site.url("/silent"))), 0.5)
        second = await fetcher.fetch(request(site.url()))

    assert [first.body, second.body] == bodies
    assert [visit.headers["Sec-Fetch-Mode"] for visit in site.asked("/")] == ["navigate"] * 2


async def test_it_takes_the_proxy_with_its_password(site):
    challenge = plain(status=407, headers={"Proxy-Authenticate": 'Basic realm="proxy"'})
    site.otherwise = lambda visit: html(headers=ODD) if visit.headers["Proxy-Authorization"] else challenge

    async with fetcher_with_browser(proxy=site.origin.replace("//", "//ann:pw@")) as fetcher:
        response = await fetcher.fetch(request("http://shop.test/"))

    assert (response.status, response.body) == (200, html().body.encode())


async def test_it_refuses_a_private_address(site):
    async with fetcher_with_browser(refuse_private=True) as fetcher:
        failure = await fetcher.sender.browser.send(request(site.url()), CookieJar())

    assert (failure.error, site.visits) == ("private", [])


async def test_without_a_browser_ordinary_answers_work_and_the_rest_say_why_not(site, monkeypatch):
    monkeypatch.setenv("RENDER_CRAWL_BROWSER", "/no/such/browser")
    site |= {"/": html(), "/odd": html(headers=ODD), "/hang-up": raw(b"")}

    async with fetcher_with_browser() as fetcher:
        fine, odd, hang_up = [await fetcher.fetch(request(site.url(path))) for path in ("/", "/odd", "/hang-up")]

    assert (fine.status, "browser" in hang_up.detail) == (200, False)
    assert "not valid HTTP" in odd.detail and "/no/such/browser does not exist" in odd.detail
