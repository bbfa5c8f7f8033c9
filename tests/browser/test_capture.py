import base64
import json

import pytest
from support.site import Answer, api, html, javascript, one_after_another, plain, raw, redirect

from render_crawler import CrawlError
from render_crawler._analysis.slim_pages import PageSlimmer

JSON = "application/json"


def listed(page, site):
    return [(each.url.removeprefix(site.origin), each.status, each.body) for each in page.responses]


def test_bodies_are_parsed_unless_that_would_change_them(site, crawl, log):
    deep = "[" * 101 + "]" * 101
    abyss = "[" * 100_000 + "]" * 100_000
    exact = {
        "id": (
            Answer('{"id": 123456789012345678901234567890}', content_type=JSON),
            {"id": 123456789012345678901234567890},
        ),
        "mislabelled": (plain('{"a": "é"}'), {"a": "é"}),
        "marked": (Answer('\ufeff["é"]', content_type=JSON), ["é"]),
        "text": (plain("42"), "42"),
        "latin": (Answer(b"caf\xe9", content_type="text/plain; charset=iso-8859-1"), "café"),
        "empty": (Answer(status=204, content_type=JSON), ""),
        "missing": (api({"error": "no"}, status=404), {"error": "no"}),
    }
    as_text = {
        "nan": "[NaN]",
        "inf": "[1e999]",
        "long": "9" * 5000,
        "half": '["\\ud800"]',
        "deep": deep,
        "abyss": abyss,
    }
    site |= {f"/api/{name}": answer for name, (answer, _) in exact.items()}
    site |= {f"/api/{name}": Answer(text, content_type=JSON) for name, text in as_text.items()}
    site["/api/binary"] = Answer(b"\x00\xff", content_type="application/protobuf")
    site["/api/large"] = plain("x" * (16 * 1024 * 1024 + 1))
    names = [*exact, *as_text, "binary", "large"]
    site["/"] = html(script=f"for (const name of {json.dumps(names)}) fetch('/api/' + name).then((r) => r.blob())")

    page = crawl(capture="/api/").pages["/"]

    found = {each.url.rpartition("/")[2]: each for each in page.responses}
    assert {name: (found[name].body, found[name].detail) for name in exact} == {
        name: (body, None) for name, (_, body) in exact.items()
    }
    assert all(found[name].body == text and "kept as text" in found[name].detail for name, text in as_text.items())
    assert base64.b64decode(found["binary"].body) == b"\x00\xff" and "Base64" in found["binary"].detail
    assert found["large"].body is None and "16 MB" in found["large"].detail
    written = next(record for record in map(json.loads, log.read_bytes().splitlines()) if record["type"] == "page")
    assert {"url": site.url("/api/missing"), "status": 404, "body": {"error": "no"}} in written["responses"]
    assert PageSlimmer().slim(page).responses == []


@pytest.mark.parametrize("mode", ["render", "plain"])
def test_every_matching_data_request_is_listed_whoever_makes_it(site, crawl, mode):
    code = """(async () => {
        for (const url of ['/api/old', '/other', '/api/count', '/api/count', '/api/count', '/api/preloaded'])
            await (await fetch(url)).text();
        await fetch('/api/search', { method: 'POST', body: 'boots' });
        const waiting = new XMLHttpRequest(); waiting.open('GET', '/api/synchronous', false); waiting.send();
        await fetch('/api/blocked').catch(() => {});
        const worker = new Worker('/api/worker'); worker.onmessage = () => { worker.terminate(); link('/next') };
        button.onclick = () => fetch('/api/clicked');
    })()"""
    head = "<link rel=preload as=fetch crossorigin href=/api/preloaded>"
    site |= {
        "/": html(head=head, body="<iframe src=/frame></iframe><button id=button>More</button>", script=code),
        "/frame": html(script="fetch('/api/of-frame')"),
        "/api/worker": javascript("fetch('/api/of-worker').then((r) => r.text()).then(postMessage)"),
        "/api/old": redirect("/new"),
        "/api/count": one_after_another(api(1), api(2)),
        "/api/search": lambda visit: api(visit.body.decode()),
        "/api/synchronous": raw(b"HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\nat once"),
    }
    site.otherwise = lambda visit: api(visit.path)

    result = crawl(capture=["/api/", "unused"], block="blocked", mode=mode, click=mode == "render", max_depth=0)

    page = result.pages["/"]
    assert sorted(listed(page, site), key=str) == [
        ("/api/blocked", None, None),
        ("/api/count", 200, 1),
        ("/api/count", 200, 2),
        ("/api/of-frame", 200, "/api/of-frame"),
        ("/api/of-worker", 200, "/api/of-worker"),
        ("/api/old", 200, "/new"),
        ("/api/preloaded", 200, "/api/preloaded"),
        ("/api/search", 200, "boots"),
        ("/api/synchronous", 200, "at once"),
    ]
    assert [each.detail for each in page.responses if each.detail] == ["it was not sent: --block blocked"]
    assert bool(site.asked("/api/clicked")) == (mode == "render")


def test_a_page_with_a_service_worker_has_what_the_worker_answered(site, crawl):
    worker = """
        oninstall = (event) => event.waitUntil(fetch('/api/for-its-cache'));
        onactivate = () => clients.claim();
        onfetch = (event) => {
            if (event.request.url.endsWith('made-up')) event.respondWith(Response.json({ by: 'worker' }));
            if (event.request.url.endsWith('passed-on')) event.respondWith(fetch(event.request));
        };"""
    code = """navigator.serviceWorker.register('/sw.js');
        navigator.serviceWorker.oncontrollerchange = async () => {
            for (const name of ['made-up', 'passed-on', 'ignored']) await (await fetch('/api/' + name)).text();
        };"""
    site |= {"/": html(script=code), "/sw.js": javascript(worker)}
    site.otherwise = api("server")

    page = crawl(capture="/api/", mode="plain").pages["/"]

    assert listed(page, site) == [
        ("/api/made-up", 200, {"by": "worker"}),
        ("/api/passed-on", 200, "server"),
        ("/api/ignored", 200, "server"),
    ]


def test_no_shortcut_skips_a_request_and_one_log_has_one_capture(site, crawl, cli, log):
    paths = [f"/p/{number}" for number in range(9)]
    site |= {path: html(body="The same", script="fetch('/api' + location.pathname)") for path in paths}
    site["/"] = html(*paths)
    site.otherwise = lambda visit: api(visit.path)
    crawl(capture="/api/", max_pages=2)
    log.rename("old.jsonl")

    done = cli(
        site.url(), "-o", log, "--capture", "/api/", "--mode", "auto", "--previous", "old.jsonl", "--concurrency", 1
    )

    pages = [record for record in map(json.loads, log.read_bytes().splitlines()) if record["type"] == "page"]
    assert [each["body"] for page in pages for each in page["responses"]] == [f"/api{path}" for path in paths]
    assert "no shortcut with --capture" in done.stderr and "requests again for --capture" in done.stderr
    with pytest.raises(CrawlError, match="another --capture"):
        crawl(capture="/other/", retry_failed=True)
    with pytest.raises(CrawlError, match="--capture needs a browser"):
        crawl(capture="/api/", mode="static")
