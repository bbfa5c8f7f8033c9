import base64
import gzip
import json
from pathlib import Path
from urllib.parse import quote

from browser.transports import on_both_transports
from support.archives import Archive
from support.site import Answer, api, html, javascript, one_after_another, plain, raw, redirect, web_socket

PIXEL = base64.b64decode("R0lGODlhAQABAIAAAP8AAAAAAAwAAAAAAQABAAACAkQBADs=")
CACHED = {"Cache-Control": "max-age=600"}
JAPANESE = "/* 日本語 */ window.word = '日本語'".encode("shift_jis")


def image(**answer):
    return Answer(PIXEL, content_type="image/gif", **answer)


def chunked(content_type, *parts, more=b"", **rest):
    head = f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\nTransfer-Encoding: chunked\r\n".encode() + more
    return raw(head + b"\r\n" + b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in parts), **rest)


@on_both_transports
def test_a_page_is_archived_with_all_that_it_loads_byte_for_byte(site, new_site, crawl, log):
    stranger = new_site()
    code = """
        for (const url of ['/api/moved', '/api/zipped', '/api/text']) fetch(url).then((r) => r.text());
        for (const id of '12') fetch('/api/search', { method: 'POST', body: id }).then((r) => r.text());
        fetch('/api/counter').then((r) => r.text()).then(() => fetch('/api/counter')).then((r) => r.text());
        fetch('/api/endless').then((r) => r.body.getReader().read());
        for (const body of ['bad', 'good']) fetch('/api/query', { method: 'POST', body }).then((r) => r.text());
        fetch('/tiles', { headers: { Range: 'bytes=2-3' } }).then((r) => r.text());
        new WebSocket(location.origin.replace('http', 'ws') + '/live');
        fetch('/api/huge'); fetch('/blocked'); new Image().src = '/by-script.gif'; new Worker('/worker.js');
        const sheet = document.head.appendChild(document.createElement('style')).sheet;
        sheet.insertRule('body { background: url(/by-rule.gif) }');"""
    body = f"""<img src=/a.gif srcset='/a.gif 1x, /a2.gif?utm_source=x 2x'><video src=/film.mp4></video><p>Text
        <iframe src=/frame></iframe><iframe src={stranger.url("/embed")}></iframe>
        <div style='height:9000px'></div><img src=/lazy.gif loading=lazy>"""
    head = "<link rel=stylesheet href=/site.css><script src=/old.js charset=shift_jis></script>"
    site |= {
        "/start": redirect("/", 301),
        "/": html(head=head, body=body, script=code),
        "/site.css": Answer("@font-face{font-family:f;src:url(f.woff2)} p{font-family:f}", content_type="text/css"),
        "/f.woff2": Answer(b"wOF2\xff", content_type="font/woff2"),
        "/old.js": Answer(JAPANESE, content_type="text/javascript; charset=shift_jis"),
        "/frame": html(script="fetch('/api/of-frame').then((r) => r.text())"),
        "/worker.js": javascript("fetch('/api/of-worker').then((r) => r.text()).then(postMessage)"),
        "/api/of-frame": api("frame"),
        "/api/of-worker": chunked("text/plain", b"worker", b""),
        "/api/moved": redirect("/api/item"),
        "/api/item": api({"name": "Kettle"}),
        "/api/zipped": chunked("application/json", gzip.compress(b"[1]"), b"", more=b"Content-Encoding: gzip\r\n"),
        "/api/text": chunked("text/plain; charset=latin-1", b"caf", b"\xe9", b""),
        "/api/endless": chunked("text/event-stream", b"data: 1\n\n", forever=b"1\r\n\n\r\n", pause=300),
        "/api/search": lambda visit: api(visit.body.decode()),
        "/api/counter": one_after_another(api(1), api(2)),
        "/api/huge": raw(b"HTTP/1.1 200 OK\r\nContent-Length: 99000000\r\n\r\n", forever=b"x", pause=5),
        "/api/query": lambda visit: api(1, status=500 if visit.body == b"bad" else 200),
        "/tiles": plain("23", status=206, headers={"Content-Range": "bytes 2-3/9"}),
        "/live": web_socket("Hello"),
        "/film.mp4": Answer(b"film", content_type="video/mp4"),
    }
    site.otherwise = image()

    pages = crawl(site.url("/start"), save="warc", block="/blocked", max_depth=0, retries=0).pages

    archive = Archive(log, site.origin)
    bodies = {
        "/": site["/"].body.encode(),
        "/old.js": JAPANESE,
        "/f.woff2": b"wOF2\xff",
        "/api/item": b'{"name": "Kettle"}',
        "/api/zipped": b"[1]",
        "/api/text": b"caf\xe9",
        "/api/of-frame": b'"frame"',
        "/api/of-worker": b"worker",
        "/api/endless": b"data: 1\n\n",
        **dict.fromkeys(["/a.gif", "/a2.gif?utm_source=x", "/lazy.gif", "/by-script.gif", "/by-rule.gif"], PIXEL),
    }
    assert {url: archive[url].body for url in bodies} == bodies
    assert {"/site.css", "/frame", "/worker.js"} <= archive.urls
    assert not archive.urls & {"/blocked", "/film.mp4", "/tiles"}
    assert [(archive[url].status, archive[url].headers["Location"]) for url in ("/start", "/api/moved")] == [
        (301, "/"),
        (302, "/api/item"),
    ]
    assert not {"Content-Encoding", "Transfer-Encoding"} & dict(archive["/api/zipped"].headers.headers).keys()
    searches = {(each.method, each.sent, each.body) for each in archive.all("/api/search")}
    assert searches == {("POST", b"1", b'"1"'), ("POST", b"2", b'"2"')}
    assert [each.body for each in archive.all("/api/counter")] == [b"1", b"2"]
    assert [each.url for each in archive.stored if each.is_truncated] == ["/api/endless"]
    gaps = {url.removeprefix(site.origin): reason for url, reason in pages["/"].archive_gaps.items()}
    of_other_origins = {stranger.url("/embed"), site.url("/live").replace("http", "ws")}
    assert gaps.keys() == {"/api/huge", "/api/endless", "/api/query", "/tiles", "/film.mp4", *of_other_origins}
    assert "32 MB" in gaps["/api/huge"] and "another origin" in gaps[stranger.url("/embed")]
    assert [log.parent / pages["/"].files["warc"]] == archive.files


def test_what_a_tab_has_cached_for_a_page_that_was_not_archived_is_there_once(site, crawl, log):
    """Only a script names the file, so nothing but the tab can tell that the page needs it."""
    load = "document.head.appendChild(document.createElement('script')).src = '/part.js'; new Image().src = '/i.gif'"
    site |= {"/": html("/lost", "/a", "/b"), "/lost": html(body="<div id=app></div>", script=load, status=404)}
    site |= {"/a": html(script=load), "/b": html(script=load), "/i.gif": image(headers=CACHED)}
    site["/part.js"] = javascript("document.title = 'Loaded'", headers=CACHED)

    result = crawl(save="warc", concurrency=1, mode="auto")

    archive = Archive(log, site.origin)
    assert result.pages["/lost"].outcome == "http_error" and result.pages["/b"].title == "Loaded"
    assert (archive["/part.js"].body, archive["/i.gif"].body) == (b"document.title = 'Loaded'", PIXEL)
    assert len(site.asked("/part.js")) == 1


def test_supplied_secrets_and_their_renewals_are_masked_wherever_they_are_repeated(site, crawl, log):
    secrets = ["header/s3cret", "pass-w0rd", "cookie-0ne", "cookie-tw0", "stored-0ne", "stored-tw0", "in-mem0ry"]
    code = """
        const { token } = JSON.parse(localStorage.auth);
        fetch('/api/me?key=' + encodeURIComponent('header/s3cret'), { method: 'POST', body: token })
            .then((r) => r.json())
            .then((me) => {
                localStorage.auth = JSON.stringify({ token: me.next });
                return fetch('/api/orders', { headers: { Authorization: 'Bearer ' + me.bearer } });
            })
            .then((r) => r.text());"""

    def me(visit):
        answer = {"echo": dict(visit.headers), "next": "stored-tw0", "bearer": "in-mem0ry", "sid": "cookie-tw0"}
        return api(answer, headers={"Set-Cookie": "sid=cookie-tw0; Path=/; HttpOnly"})

    site |= {"/": html(body="pass-w0rd, in /products, for Deutschland", script=code), "/api/me": me}
    site["/api/orders"] = api(["Kettle"])
    stored = {"auth": '{"token": "stored-0ne"}', "last": "/products", "country": "Deutschland"}
    state = {
        "cookies": [{"name": "sid", "value": "cookie-0ne", "domain": "127.0.0.1", "path": "/"}],
        "origins": [{"origin": site.origin, "localStorage": [{"name": k, "value": v} for k, v in stored.items()]}],
    }
    Path("state.json").write_text(json.dumps(state))
    start = site.url().replace("//", "//ann:pass-w0rd@")

    result = crawl(start, save="warc", capture="/api/", header="X-Key: header/s3cret", storage_state="state.json")

    page = result.pages["/"]
    archive = Archive(log, site.origin)
    written = archive.raw + log.read_bytes()
    spellings = [*secrets, quote(secrets[0], safe=""), base64.b64encode(b"ann:pass-w0rd").decode()]
    assert [secret for secret in spellings if secret.encode() in written] == []
    assert site.asked("/api/orders")[0].headers["Authorization"] == "Bearer in-mem0ry"
    assert b"in /products, for Deutschland" in archive["/"].body and archive["/api/orders"].body == b'["Kettle"]'
    assert list(page.archive_gaps.values()) == ["a secret in it is masked"] * 2
    assert [(each.body == ["Kettle"], each.detail) for each in page.responses] == [
        (False, "a secret in it is masked"),
        (True, None),
    ]


def test_plain_mode_archives_foreign_frames_and_a_build_under_its_public_address(new_site, crawl, log):
    stranger = new_site()
    stranger |= {"/embed": html(script="fetch('/data').then((r) => r.text())"), "/data": plain("theirs")}
    Path("dist").mkdir()
    code = "navigator.serviceWorker.register('sw.js').then(() => fetch('menu.json')).then((r) => r.text())"
    Path("dist/index.html").write_text(html(body=f"<iframe src={stranger.url('/embed')}></iframe>", script=code).body)
    Path("dist/menu.json").write_text("[1]")
    Path("dist/sw.js").write_text("// empty")

    crawl("./dist", base_url="https://shop.example/app/", save="warc", mode="plain")

    archive = Archive(log, "https://shop.example")
    assert (archive["/app/menu.json"].body, archive["/app/sw.js"].body) == (b"[1]", b"// empty")
    assert archive[stranger.url("/data")].body == b"theirs" and "/app/" in archive.urls
