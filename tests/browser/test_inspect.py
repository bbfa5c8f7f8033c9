"""`inspect` against real servers. tests/rules/test_inspection.py has its rules."""

import gzip
import json
import os
import threading
from collections import Counter
from pathlib import Path

import psutil
import pytest
from support.results import wait_until
from support.site import accept_socket, api, html, javascript, never, raw, redirect

from render_crawler import CrawlError
from render_crawler._engine.inspection.inspect_page import inspect_page
from render_crawler._inputs.config import Config
from render_crawler._inputs.request import make_request
from render_crawler._model import limits
from render_crawler._output.inspection import inspection_as_json, inspection_lines

STORY = "We set off at dawn in steady rain and reached the ridge by noon"
# A page with little text and a worker or a socket is waited for.
LONG_TEXT = f"<p>{STORY}." * 5
NOINDEX = "function noindex() { document.head.insertAdjacentHTML('beforeend', '<meta name=robots content=noindex>') }"


def app(script, main="", body=""):
    return html(body=f"<nav class=menu id=n></nav><main id=m>{main}</main>{body}", script=f"{NOINDEX}; {script}")


async def inspect(target, path=None, **options):
    return await inspect_page(make_request([target], options, Config()), path, lambda notice: None)


def needs_of(inspection, origin):
    needs = inspection_as_json(inspection)["needs"]
    return {
        need["operation"] or need["request"].removeprefix(origin): (
            [link.removeprefix(origin) for link in need["links"]],
            need["words"],
            need["noindex"],
        )
        for need in needs
    }


def reasons_of(inspection, origin):
    return {one.request.url.removeprefix(origin): one.reason for one in inspection.verdicts.not_judged}


def most_requests_for_one_address(site):
    return max(Counter(visit.target for visit in site.visits).values())


def test_the_command_names_what_scripts_change_and_leaves_no_file(site, cli, tmp_path):
    site["/old"] = redirect("/")
    site["/"] = app("", body="<article id=x><p>Please wait</article><script src=/app.js defer></script>")
    site["/app.js"] = javascript(gzip.compress(f"x.remove(); link('/a', n); m.append('{STORY}')".encode()), headers={"Content-Encoding": "gzip"})  # fmt: skip

    done = cli("inspect", site.url("/old"), "--json", "-H", "X-Key: 1", env={**os.environ, "TMPDIR": str(tmp_path)})

    result = json.loads(done.stdout)
    assert list(result) == ["url", "served", "live", "text", "links", "needs", "not_judged", "notes"]
    assert (result["url"], result["served"]["main_words"], result["live"]["main_words"]) == (site.url(), 2, 14)
    assert result["text"] == {"added": [STORY], "removed": ["Please wait"]}
    assert result["links"] == [{"url": site.url("/a"), "text": "on", "place": "nav.menu a"}]
    lost = {"links": [site.url("/a")], "words": 14, "noindex": False}
    assert result["needs"] == [{"request": site.url("/app.js"), "method": "GET", "operation": None, **lost}]
    assert result["notes"] == [f"Redirected: {site.url('/old')} -> {site.url()}"]
    assert (most_requests_for_one_address(site), site.probes) == (1, [])
    assert site.asked("/app.js")[0].headers["X-Key"] == "1"
    assert list(tmp_path.iterdir()) == []


async def test_queries_to_one_address_are_told_apart_and_both_kinds_of_failure_are_tried(site, new_site):
    other = new_site()
    cors = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}
    other["/graphql"] = lambda visit: api(STORY if b"Story" in visit.body else "/a", headers=cors)
    site["/"] = app(f"""
        const ask = (name) => fetch('{other.url("/graphql")}?t=' + Date.now(), {{method: 'POST', headers: {{'content-type': 'application/json'}},
            body: JSON.stringify({{query: `query ${{name}} {{a}}`, id: crypto.randomUUID()}})}});
        ask('Story').then(async (r) => r.ok ? m.append(await r.json()) : noindex(), () => fetch('/report', {{method: 'POST'}}));
        ask('Menu').then((r) => r.json()).then((href) => link(href, n))""")

    inspection = await inspect(site.url())

    assert needs_of(inspection, site.origin) == {"Story": ([], 14, True), "Menu": (["/a"], 0, False)}
    text = "\n".join(inspection_lines(inspection))
    assert "(Story) answers 503, the page sets noindex and loses 14 words." in text
    assert "(Story) gets no answer, the page loses 14 words." in text
    assert "instead of being sent: POST /report" in text
    assert [visit.method for visit in other.visits].count("POST") == 2
    assert not site.asked("/report")


async def test_after_a_failure_new_code_is_downloaded_once_and_new_data_is_not_asked_for(site):
    site["/"] = app("""
        const get = (path) => fetch(path).then((r) => r.ok ? r.json() : Promise.reject());
        get('/story').catch(() => get('/story?retry=1')).then((text) => m.append(text), () => import('/error-view.js'));
        get('/menu').catch(() => get('/spare-menu')).then((href) => link(href, n))""")
    site |= {"/story": api(STORY), "/menu": api("/a"), "/error-view.js": javascript("noindex()")}

    inspection = await inspect(site.url())

    assert needs_of(inspection, site.origin) == {"/story": ([], 14, True)}
    assert "asks for /spare-menu, which was not sent" in reasons_of(inspection, site.origin)["/menu"]
    assert sorted(visit.target for visit in site.visits) == ["/", "/error-view.js", "/menu", "/robots.txt", "/story"]


async def test_workers_redirects_cookies_and_streamed_text_are_replayed(site, monkeypatch):
    monkeypatch.setattr(limits, "TRIED_REQUESTS", 0)
    site["/"] = app("""
        new Worker('/worker.js').onmessage = (event) => { link(event.data, n); event.target.terminate() };
        fetch('/old').then((r) => r.text()).then((href) => document.cookie == 'a=1' && link(href, n))""", LONG_TEXT)  # fmt: skip
    site["/worker.js"] = javascript("postMessage('/a')")
    site["/old"] = redirect("/new", Set_Cookie="a=1")
    site["/new"] = raw("HTTP/1.1 200 OK\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n/é".encode())

    inspection = await inspect(site.url())

    assert len(inspection.script_links) == 2
    assert inspection.notes == ["The trials stopped at their limit of 0 requests, with 2 not tried."]
    assert list(reasons_of(inspection, site.origin)) == ["/old", "/worker.js"]
    assert most_requests_for_one_address(site) == 1


async def test_a_socket_is_not_opened_again_and_leaves_its_page_unjudged(site):
    site["/"] = app("""
        fetch('/ticket').then(() => new WebSocket('/socket').onmessage = (event) => link(event.data, n))""", LONG_TEXT)  # fmt: skip
    site |= {"/ticket": api(), "/socket": lambda visit: accept_socket(visit, b"\x81\x01a\x88\x00")}

    inspection = await inspect(site.url())

    assert [link.url for link in inspection.script_links] == [site.url("/a")]
    assert (inspection.verdicts.needs, inspection.verdicts.not_needed) == ([], [])
    assert "replays lack 1 link" in inspection.notes[0]
    assert len(site.asked("/socket")) == 1


async def test_a_page_that_goes_to_plain_mode_sends_its_write_once(site, monkeypatch):
    monkeypatch.setattr(limits, "TRIED_REQUESTS", 0)
    site["/"] = app("navigator.serviceWorker.register('/sw.js'); fetch('/view', {method: 'POST', body: crypto.randomUUID()}).then(() => link('/a', n))", LONG_TEXT)  # fmt: skip
    site |= {"/sw.js": javascript(""), "/view": api()}

    inspection = await inspect(site.url())

    assert inspection.notes[0] == "Loaded in plain mode: it uses a service worker."
    assert (len(inspection.script_links), len(inspection.notes)) == (1, 2)
    assert most_requests_for_one_address(site) == 1


async def test_a_route_of_a_build_folder():
    Path("dist").mkdir()
    Path("dist/index.html").write_text(app("m.append(location.href)").body)

    inspection = await inspect("./dist", "/shop/about", spa=True, base_url="https://shop.test/shop/")

    assert inspection.text_added == ["https://shop.test/shop/about"]


@pytest.mark.parametrize(
    ("path", "reason"),
    [("/private", "is forbidden by robots.txt"), ("/gone", "answered with status 404"), ("/data", "is not HTML")],
)
async def test_an_address_that_gives_no_good_page(site, path, reason):
    site.robots("Disallow: /private")
    site["/data"] = api()

    with pytest.raises(CrawlError, match=f"^{site.url(path)} {reason}") as raised:
        await inspect(site.url(path))

    assert raised.value.exit_code == 1


async def test_a_page_without_scripts(site):
    site["/"] = html("/a", title="\x1b[2J")

    lines = list(inspection_lines(await inspect(site.url())))

    assert "runs no JavaScript" in lines[-1] and "\x1b" not in "".join(lines)
    assert not site.asked("/a")


@pytest.mark.parametrize(("path", "options"), [(None, {"mode": "static"}), ("/about", {})])
async def test_bad_input(site, path, options):
    with pytest.raises(CrawlError) as raised:
        await inspect(site.url(), path, **options)

    assert (raised.value.exit_code, site.visits) == (2, [])


def test_a_signal_during_the_trials_leaves_no_browser(site, start):
    in_a_trial = threading.Event()
    site["/"] = app("fetch('/data').catch(() => import('/never.js'))")
    site["/data"] = api()
    site["/never.js"] = lambda visit: in_a_trial.set() or never(visit)
    inspecting = start("inspect", site.url())
    wait_until(in_a_trial.is_set)
    children = psutil.Process(inspecting.pid).children(recursive=True)

    inspecting.terminate()

    assert inspecting.wait(60) == 143 and children
    wait_until(lambda: not any(map(is_alive, children)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
