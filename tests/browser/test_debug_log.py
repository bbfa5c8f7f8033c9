"""The debug log says what each page waited for and what it was refused."""

import logging
import re

import pytest
from support.site import Answer, api, html, javascript, never

from render_crawler._browser.observers import pending_loads


@pytest.fixture
def lines(caplog, site):
    """The lines about one page, without its URL, with the site's URLs as paths and with N for each duration."""
    caplog.set_level(logging.DEBUG, logger="render_crawler")

    def about(path="/"):
        records = [record for record in caplog.records if record.name.startswith("render_crawler._browser")]
        assert {record.levelno for record in records} == {logging.DEBUG}
        messages = [record.getMessage().replace(site.origin, "") for record in records]
        own = [message.removeprefix(f"{path}: ") for message in messages if message.startswith(f"{path}: ")]
        return [re.sub(r"\d+ ms", "N ms", line) for line in own]

    return about


def test_each_refused_or_stubbed_request_is_named_with_its_rule(site, new_site, crawl, lines):
    cdn = new_site()
    cdn.robots("Disallow: /")
    site.robots("Disallow: /api")
    requests = ["/api", "/chat%20now", "/matomo.php", cdn.url("/lib")]
    site["/"] = html(
        body="".join(
            f"<style>@font-face{{font-family:{name};src:url(/{name}.woff2)}}</style><p style=font-family:{name}>x"
            for name in "abc"
        ),
        script=f"for (const url of {requests}) fetch(url).catch(() => 0); document.body.offsetWidth",
    )

    crawl(block="chat", strict_robots=True)

    assert sorted(line for line in lines() if line.startswith(("refused", "stubbed"))) == [
        "refused /api (XHR): robots.txt, Disallow: /api",
        "refused /chat%20now (XHR): --block chat",
        f"refused {cdn.url('/lib')} (XHR): the robots.txt of its origin, Disallow: /",
        "stubbed /matomo.php (XHR): a tracker; see --allow-trackers",
        "stubbed requests (3 Font): not needed to read the page",
    ]


def test_each_wait_is_named_with_how_it_ended(site, crawl, lines):
    site["/"] = html(
        body="<link rel=stylesheet href=/site.css><script src=/app.js></script><iframe src=/frame></iframe>"
        "<button onclick=\"link('/clicked')\">Go</button>",
        script="fetch('/api'); setTimeout(() => link('/late').id = 'late', 5500)",
    )
    site |= {"/site.css": Answer(content_type="text/css"), "/app.js": javascript(""), "/frame": html()}
    site["/api"] = api()

    crawl(wait_for="#late", click=True, max_depth=0)

    assert set(lines()) >= {
        "fetching the document took N ms",
        "waited N ms for the style sheet /site.css: finished",
        "waited N ms for the script /app.js: finished",
        "waited N ms for the frame /frame: finished",
        "waited N ms for GET /api: finished",
        "waited N ms for --wait-for #late",
        "loading took N ms",
        "scrolling and reading took N ms",
        "clicking took N ms (clicks: 2, new links: 1)",
    }


def test_a_load_that_is_given_up_is_named(site, new_site, crawl, lines, monkeypatch):
    monkeypatch.setattr(pending_loads, "_FRAME_OR_THIRD_PARTY_SECONDS", 0.2)
    cdn = new_site()
    cdn["/stuck.js"] = never
    site["/"] = html(script=f"onload = () => import('{cdn.url('/stuck.js')}')")

    crawl()

    assert f"waited N ms for the script {cdn.url('/stuck.js')}: gave up" in lines()


def test_a_deadline_is_named_with_what_was_pending(site, crawl, lines):
    site["/"] = html("/stuck", "/loop", "/no-match", body="<p id=ready>", script=";")
    site["/stuck"] = html(body="<script src=/stuck.js></script>")
    site["/stuck.js"] = never
    site["/loop"] = html(script="for (;;);")
    site["/no-match"] = html(script=";")

    crawl(timeout=6, retries=0, wait_for="#ready", concurrency=3)

    assert "the deadline cut off the waiting after N ms; pending: the script /stuck.js" in lines("/stuck")
    assert "the deadline cut off the waiting after N ms; --wait-for #ready never matched" in lines("/no-match")
    assert lines("/loop")[-1].startswith("the deadline passed before the page could be read; pending: ")


def test_shortcuts_are_named(site, crawl, lines):
    paths = [f"/item/{number}" for number in range(10)]
    site["/"] = html(*paths)
    site |= dict.fromkeys(paths, html("/", script=";"))

    result = crawl(mode="auto", concurrency=1)

    shortened = next(path for path in paths if result.pages[path].loaded == "http")
    assert "the served HTML agrees with the full load" in lines(paths[0])
    assert "took a shortcut: the served HTML, without a tab" in lines(shortened)


def test_no_secret_is_logged(site, crawl, lines, caplog):
    with_login = site.origin.replace("//", "//ann:pass-word@")
    site["/"] = html(
        body=f"<script src={with_login}/app.js></script><script src='data:text/javascript,/*inline-body*/'></script>",
        script=f"const request = new XMLHttpRequest(); request.open('POST', '{with_login}/chat'); request.send('sent-body')",
        headers={"Set-Cookie": "sid=crumbs"},
    )
    site |= {"/app.js": javascript(""), "/chat": api()}

    crawl(f"{with_login}/", header="X-Key: open-sesame", block="chat")

    assert "refused /chat (XHR): --block chat" in lines()
    for secret in ("pass-word", "sesame", "crumbs", "sent-body", "inline-body"):
        assert secret not in caplog.text
