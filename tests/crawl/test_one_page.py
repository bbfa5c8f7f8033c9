"""What reading one page makes of soft 404s, redirects and pages in doubt."""

import asyncio

import psutil
import pytest
from support.site import api, html, redirect

from render_crawler import CrawlError
from render_crawler._browser.process import kept_browsers
from render_crawler._engine.reading.read_page import read_page
from render_crawler._inputs.config import Config
from render_crawler._inputs.request import make_request

ARTICLE = f"<h1>Boots</h1><p>{'These boots are made of leather. ' * 40}"


@pytest.fixture
def read(site):
    async def read_path(path, **options):
        request = make_request([site.url(path)], {"save": "html", "mode": "static", **options}, Config())
        return await read_page(request, None, print)

    site["/"] = html(body="<h1>Welcome</h1>")
    return read_path


@pytest.mark.parametrize(
    "missing",
    [
        html(body="<h1>Page not found</h1>"),
        html(body="<h1>Oops</h1><p>We have looked everywhere."),
        lambda visit: html(body=f"<h1>404</h1><p>Try shoe {'x' * len(visit.path)}"),
        redirect("/error"),
    ],
)
async def test_a_soft_404_is_an_error(site, read, missing):
    site |= {"/real": html(body="<p>A short page"), "/error": html(body="<h1>Not found</h1>")}
    site.otherwise = missing

    with pytest.raises(CrawlError, match="/absent is a soft 404"):
        await read("/absent")
    assert (await read("/real")).warnings == []


@pytest.mark.parametrize(
    ("otherwise", "path", "warning"),
    [
        (html(body="<h1>Welcome</h1>"), "/absent", "may not exist: it shows the start page"),
        (html(body="<h1>Welcome</h1>"), "/index.html", None),
        (redirect("/"), "/absent", "may not exist: it leads to"),
        (redirect("/login"), "/orders", "a sign-in page"),
        (html(body=ARTICLE), "/boots", "may not exist: it shows what a made-up address shows"),
        (html(status=404), "/errors/404", "may not exist: it is short"),
        (html(status=404), "/list?sort=new", None),
    ],
)
async def test_weaker_signs_give_a_warning_at_most(site, read, otherwise, path, warning):
    site |= {"/login": html(body="Sign in"), "/errors/404": html(body="<h1>Fixing a 404</h1>"), "/list": html(body="A")}
    site.otherwise = otherwise

    warnings = (await read(path)).warnings

    assert warning in warnings[-1] if warning else warnings == []


async def test_a_gap_in_the_content_is_told(site, read):
    site["/a"] = html(body="A")

    page = await read("/a", save="markdown", content="#absent")

    assert page.record.content == {"markdown": "A\n"}
    assert len(page.warnings) == 1 and "--content matched nothing" in page.warnings[0]


async def test_made_up_addresses_keep_to_robots_txt_and_wait_for_no_long_delay(site, read):
    site["/a"] = html(body="A")
    for rules in ("Allow: /a$\nDisallow: /", "Crawl-delay: 200"):
        site.robots(rules)
        async with asyncio.timeout(60):
            assert (await read("/a")).warnings == []
    assert site.probes == []


async def test_an_app_and_a_browser_that_is_closed_when_idle(site, read, monkeypatch):
    views = (
        "({ '/boots': 'Boots', '/list': 'List' })[location.pathname] ?? `There is no such page as ${location.pathname}`"
    )
    site.otherwise = html(script=f"document.body.append({views}); if (location.pathname == '/list') fetch('/data')")
    site["/data"] = api(status=503)
    monkeypatch.setattr(kept_browsers, "_IDLE_SECONDS", 0)
    browsers = kept_browsers.KeptBrowsers(print)
    before = _children()

    with browsers.in_use():
        assert (await read("/boots", mode="render")).warnings == []
        assert "may be incomplete" in (await read("/list", mode="render", retries=0)).warnings[0]
        with pytest.raises(CrawlError, match="soft 404"):
            await read("/absent", mode="render")
        assert _children() - before

    async with asyncio.timeout(60):
        while _children() - before:
            await asyncio.sleep(0.02)
    await browsers.close()


def _children():
    return set(psutil.Process().children())
