"""Ways in which a link can appear without a click. One crawl visits them all; each is then checked alone."""

import asyncio
import base64
import hashlib
import json

import pytest
from browser.transports import TRANSPORTS, on_both_transports, using
from support.results import Result, wait_until
from support.site import Answer, Site, api, html, javascript, never, plain

from render_crawler import crawl_sync
from render_crawler._browser.page.script_calls import ScriptCalls

SPACER = '<div style="height:9000px"></div>'
TEXT = "<p>Enough words to show that this page is not an empty shell.</p>"
PIXEL = base64.b64decode("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==")
FEED = f"document.body.insertAdjacentHTML('beforeend', {SPACER!r})"

# In scripts, `go()` adds the link; in markup, GOAL is its address.
WAYS = {
    "inline": {"script": "go()"},
    "dialogs": {"script": "alert(1); if (confirm('Over 18?') && prompt('Name', 'x')) go()"},
    "svg": {"script": "document.body.insertAdjacentHTML('beforeend', `<svg><a xlink:href=${goal}><text>x</text></a>`)"},
    "area": {"script": "document.body.insertAdjacentHTML('beforeend', `<map name=m><area href=${goal}></map>`)"},
    "waterfall": {"script": "(async () => { for (let n = 0; n < 12; n++) await fetch('/fast?' + n); go() })()"},
    "slow-answer": {"script": "fetch('/slow').then(go)"},
    "slow-body": {"script": "fetch('/trickle').then(r => r.text()).then(go)"},
    "streamed-body": {"script": "fetch('/trickle').then(async r => { for await (const _ of r.body); go() })"},
    "piped-body": {"script": "fetch('/trickle').then(r => r.body.pipeTo(new WritableStream())).then(go)"},
    "xhr": {"script": "const x = new XMLHttpRequest(); x.open('GET', '/medium'); x.onload = go; x.send()"},
    "import": {"script": "import('/outer.js').then(go)"},
    "import-against-a-timeout": {
        "script": "setTimeout(() => Promise.race([import('/late.js'), new Promise((_, no) => setTimeout(no, 4000))])"
        ".then(go), 100)"
    },
    "script-tag": {"script": "const s = document.createElement('script'); s.src = '/late.js'; s.onload = go; document.head.append(s)"},
    "stylesheet": {
        "script": "const l = document.createElement('link'); l.rel = 'stylesheet'; l.href = '/late.css'; l.onload = go;"
        "document.head.append(l)"
    },
    "timers-in-a-row": {"script": "setTimeout(() => fetch('/fast').then(() => setTimeout(go, 4000)), 4000)"},
    "countdown": {"script": "const end = Date.now() + 3000; const t = setInterval(() => Date.now() >= end && go(), 250)"},
    "frame-count": {"script": "let n = 0; (function f() { ++n < 50 ? requestAnimationFrame(f) : go() })()"},
    "frame-clock": {"script": "(function f(t) { t > 2500 ? go() : requestAnimationFrame(f) })(0)"},
    "idle": {"script": "requestIdleCallback(d => d.timeRemaining() && go())"},
    "message-channel": {
        "script": "const c = new MessageChannel(); c.port1.onmessage = e => e.data ? c.port2.postMessage(e.data - 1) : go();"
        "c.port2.postMessage(200)"
    },
    "post-task": {"script": "scheduler.postTask(go, { delay: 200, priority: 'background' })"},
    "polled-job": {"script": "const t = setInterval(async () => (await (await fetch('/job')).json()) && go(), 1000)"},
    "animation": {"body": "<style>@keyframes a{to{opacity:0}}</style><p id=p style='animation:a 2s'>x", "script": "p.onanimationend = go"},
    "animation-during-a-request": {
        "body": "<style>@keyframes a{to{opacity:0}}</style><p id=p style='animation:a 50ms'>x",
        "script": "p.onanimationend = go; fetch('/medium')",
    },
    "transition": {
        "body": "<p id=p style='transition:opacity 1s'>x",
        "script": "p.addEventListener('transitionend', go); fetch('/medium').then(() => p.style.opacity = 0)",
    },
    "web-animation": {"script": "document.body.animate({ opacity: [0, 1] }, 1500).onfinish = go"},
    "view-transition": {"script": "document.startViewTransition(go)"},
    "resize-observer": {"script": "new ResizeObserver(([e]) => e.contentRect.width > 500 && go()).observe(document.body)"},
    "only-when-visible": {"script": "if (document.visibilityState === 'visible' && !document.hidden) go()"},
    "image": {"script": "const i = new Image(); i.onload = () => i.complete && i.naturalWidth && go(); i.src = '/a.png'"},
    "image-in-markup": {"body": "<img src=/a.png onload='setTimeout(go)'>", "script": ";"},
    "image-that-nobody-reads": {"body": "<img src=/unread.png><video src=/unread.mp4></video>", "script": "onload = go"},
    "image-decode": {"script": "const i = new Image(); i.src = '/a.png'; i.decode().then(go)"},
    "font": {"script": "new FontFace('F', 'url(/a.woff2)').load().then(go, go)"},
    "fonts-ready": {"body": "<style>@font-face{font-family:F;src:url(/a.woff2)}p{font-family:F}</style>", "script": "document.body.offsetWidth; document.fonts.ready.then(go)"},
    "video": {"script": "const v = document.createElement('video'); v.oncanplaythrough = go; v.src = '/a.mp4'; v.load()"},
    "indexeddb": {"script": "indexedDB.open('a').onsuccess = go"},
    "cache-storage": {"script": "caches.open('a').then(c => c.match('/x')).then(go)"},
    "crypto": {"script": "crypto.subtle.digest('SHA-256', new Uint8Array(9e6)).then(go)"},
    "lock": {"script": "navigator.locks.request('leader', () => (go(), new Promise(() => {})))"},
    "file-reader": {"script": "const r = new FileReader(); r.onload = go; r.readAsText(new Blob(['x']))"},
    "worker": {"script": "const w = new Worker('/worker.js'); w.onmessage = go; w.postMessage(0)"},
    "socket": {"script": "new WebSocket(`ws://${location.host}/socket`).onmessage = e => e.data === 'b' && go()"},
    "named-event": {"script": "new EventSource('/events').addEventListener('news', go)"},
    "service-worker-first": {"script": "navigator.serviceWorker.register('/sw.js').then(() => navigator.serviceWorker.ready).then(go)"},
    "beside-beacons": {"script": "setInterval(() => fetch('/beacon', { method: 'POST' }), 100); setTimeout(go, 3000)"},
    "beside-an-animation-loop": {"script": "(function f() { requestAnimationFrame(f) })(); setTimeout(go, 4500)"},
    "carousel": {"script": "setTimeout(() => { const a = go(); setTimeout(() => a.remove(), 2000) }, 2000)"},
    "closed-shadow": {"body": "<p id=p>", "script": "link(goal, p.attachShadow({ mode: 'closed' }))"},
    "closed-declarative-shadow": {"body": "<p><template shadowrootmode=closed><a href=GOAL>x</a></template>", "script": ";"},
    "frame-told-by-parent": {"body": "<iframe src=/frame onload='this.contentWindow.postMessage(goal)'></iframe>", "script": ";"},
    "written-frame": {
        "script": "const f = document.body.appendChild(document.createElement('iframe'));"
        "f.contentDocument.write(`<a href=${goal}>x</a>`); f.contentDocument.close()"
    },
    "sandboxed-frame": {
        "script": "const f = document.createElement('iframe'); f.sandbox = ''; f.srcdoc = `<a href=${goal}>x</a>`;"
        "document.body.append(f)"
    },
    "replaced-builtins": {
        "script": "go(); Array.prototype.toJSON = JSON.stringify = Array.from = () => 0; document.querySelectorAll = null;"
        "window.Promise = window.Map = window.Set = window.URL = window.eval = window.setTimeout = undefined"
    },
}  # fmt: skip

BY_SCROLLING = {
    "observer": {"body": f"{SPACER}<p id=p>x</p>{SPACER}", "script": "new IntersectionObserver(([e]) => e.isIntersecting && go()).observe(p)"},
    "sentinel": {
        "body": f"<div id=d>{SPACER}</div><p id=p>x",
        "script": "let n = 0; new IntersectionObserver(([e]) => e.isIntersecting && fetch('/fast').then(() => {"
        f"if (++n > 5) return go(); d.insertAdjacentHTML('beforeend', {SPACER!r}) }})).observe(p)",
    },
    "debounced-feed": {
        "body": SPACER,
        "script": "let t, n = 0; addEventListener('scroll', () => { clearTimeout(t); t = setTimeout(() => {"
        f"if (scrollY + innerHeight > document.body.scrollHeight - 50) ++n > 3 ? go() : {FEED} }}, 300) }})",
    },
    "debounce-beside-a-ticker": {
        "body": SPACER,
        "script": "setInterval(() => document.title = Date.now(), 200); let t;"
        "onscroll = () => { clearTimeout(t); t = setTimeout(() => scrollY > 5000 && fetch('/medium').then(go), 200) }",
    },
    "virtual-list": {
        "body": f"<div id=d style='height:200px;overflow:auto'>{SPACER}</div><p id=p>",
        "script": "d.addEventListener('scroll', () => requestAnimationFrame(() => { p.textContent = '';"
        "if (Math.abs(d.scrollTop - 6000) < 110) link(goal, p) }))",
    },
    "first-sign-of-a-person": {"script": "addEventListener('mousemove', () => import('/late.js').then(go), { once: true })"},
    "sideways": {
        "body": "<div id=d style='overflow:auto'><p style='width:9000px'>x</div>",
        "script": "document.addEventListener('scroll', () => d.scrollLeft > 7000 && go(), true)",
    },
}  # fmt: skip


def trickle(visit):
    visit.socket.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\nCache-Control: no-store\r\n\r\na")
    visit.closing.wait(0.6)
    visit.socket.sendall(b"b")


def socket(visit):
    digest = hashlib.sha1(f"{visit.headers['Sec-WebSocket-Key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11".encode()).digest()
    head = b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: %s\r\n\r\n"
    visit.socket.sendall(head % base64.b64encode(digest) + b"\x81\x01a")
    visit.closing.wait(0.05)
    visit.socket.sendall(b"\x81\x01b")
    never(visit)


def events(visit):
    visit.socket.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
    visit.closing.wait(0.3)
    visit.socket.sendall(b"event: news\ndata: x\n\n")
    never(visit)


@pytest.fixture(scope="module", params=TRANSPORTS)
def crawled(request, tmp_path_factory):
    site, log = Site(), tmp_path_factory.mktemp("ways") / "log.jsonl"
    site |= {
        "/": html(*(f"/way/{name}" for name in WAYS | BY_SCROLLING)),
        "/a.png": Answer(PIXEL, content_type="image/gif"),
        "/fast": api(),
        "/beacon": api(),
        "/medium": api(pause=0.4),
        "/slow": api(pause=3),
        "/trickle": trickle,
        "/job": lambda _: api(len(site.asked("/job")) >= 3),
        "/outer.js": javascript("import '/late.js'", pause=0.3),
        "/late.js": javascript("", pause=0.5),
        "/late.css": Answer(content_type="text/css", pause=0.5),
        "/worker.js": javascript("onmessage = () => setTimeout(() => postMessage(0), 300)"),
        "/sw.js": javascript(""),
        "/socket": socket,
        "/events": events,
        "/frame": html(script="onmessage = e => setTimeout(() => link(e.data), 2000)"),
    }
    for name, way in (WAYS | BY_SCROLLING).items():
        goal = f"/goal/{name}"
        script = f"const goal = {json.dumps(goal)}, go = () => link(goal); {way['script']}"
        site[f"/way/{name}"] = html(body=TEXT + way.get("body", "").replace("GOAL", goal), script=script)
    with using(request.param):
        for _ in crawl_sync(site.url(), output=log, max_depth=1):
            pass
    yield site, Result(log, site.origin)
    site.close()


@pytest.mark.parametrize("name", WAYS | BY_SCROLLING)
def test_the_link_is_found(crawled, name):
    _, result = crawled
    link = result.links(f"/way/{name}").get(f"/goal/{name}")

    assert link is not None, result.pages[f"/way/{name}"]
    assert (link.rendered, link.via) == (True, "scroll" if name in BY_SCROLLING else "anchor")
    assert result.pages[f"/way/{name}"].settled


def test_images_and_media_that_no_script_looks_at_are_not_downloaded(crawled):
    site, _ = crawled
    assert not site.requested & {"/unread.png", "/unread.mp4", "/a.mp4"}


def test_a_strict_content_security_policy_does_not_stop_the_reading(site, crawl):
    policy = "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'"
    site["/"] = html(body="<script src=/app.js></script>", headers={"Content-Security-Policy": policy})
    site["/app.js"] = javascript(
        "setTimeout(() => { document.body.appendChild(document.createElement('a')).href = '/a' }, 900)"
    )

    assert list(crawl().links()) == ["/a"]


def test_long_timers_never_fire_early(site, crawl):
    site["/"] = html(
        script="setTimeout(() => location = '/expired', 9000); let idle = 0;"
        "setInterval(() => ++idle > 25 && link('/idle'), 1000); setTimeout(() => link('/a'), 5000)"
    )

    assert list(crawl().links()) == ["/a"]


def test_a_long_poll_is_given_up_and_the_page_counts_as_settled(site, crawl):
    site["/"] = html(body=TEXT, script="fetch('/poll'); setTimeout(() => link('/a'), 100)")
    site["/poll"] = never

    result = crawl()

    assert (list(result.links()), result.pages["/"].settled) == (["/a"], True)


def test_a_page_that_never_gets_what_it_seems_to_wait_for_is_not_settled(site, crawl):
    site |= {"/": html("/menu", body=TEXT, script="fetch('/content').then(() => link('/a'))"), "/content": never}

    assert crawl(max_depth=0).pages["/"].settled is False


def test_an_endless_feed_is_bounded(site, crawl):
    more = f"const more = () => {{ link('/item/' + document.links.length); {FEED} }}; more();"
    site["/"] = html(script=f"{more} onscroll = () => scrollY + 2000 > document.body.scrollHeight && more()")

    result = crawl(max_depth=0)

    assert 40 < len(result.links()) < 60
    assert result.pages["/"].settled


def test_wait_for_holds_the_reading_until_the_selector_matches(site, crawl):
    site["/"] = html(body=TEXT, script="setTimeout(() => link('/late').className = 'done', 5500)")

    assert list(crawl(wait_for="a.done", max_depth=0).links()) == ["/late"]


def test_a_selector_that_never_matches_leaves_the_page_unsettled(site, crawl):
    site["/"] = html("/a", script=";")

    page = crawl(wait_for="#never", timeout=4, max_depth=0).pages["/"]

    assert (page.outcome, page.settled, page.detail) == ("ok", False, "--wait-for #never never matched")


@on_both_transports
def test_hash_routes_are_pages_that_do_not_leak_into_each_other(site, crawl):
    views = {"": ["#/a", "#!/b", "#top"], "#/a": ["#/a?id=usage", "#/a#usage", "#/item?id=9"]}
    site["/"] = html(
        script="if (location.hash === '#/a') document.body.id = 'usage';"
        f"for (const href of {json.dumps(views)}[location.hash] ?? []) link(href)"
    )

    result = crawl(concurrency=1)

    assert result.ok == {"/", "/#/a", "/#!/b", "/#/item?id=9"}
    assert (list(result.links("/#/a")), result.links("/#!/b")) == (["/#/a", "/#/item?id=9"], {})


def test_an_app_shell_served_with_404_is_told_from_a_missing_page(site, crawl):
    shell = (
        "const text = { '/real': 'The real thing' }[location.pathname]; document.body.append(text ?? `No ${location}`)"
    )
    site |= {"/": html("/real", "/missing", "/file"), "/file": plain(status=404)}
    site.otherwise = html(script=shell, status=404)

    result = crawl()

    outcomes = {path: (page.outcome, page.status) for path, page in result.pages.items() if path != "/"}
    assert outcomes == {"/real": ("ok", 404), "/missing": ("http_error", 404), "/file": ("http_error", 404)}
    assert len(site.probes) == 1


def test_a_timeout_is_not_fast_forwarded_past_an_import_that_began_between_two_calls(site, crawl, monkeypatch):
    """On a busy machine, a timer runs in real time while the call to fast-forward it is still on its way."""
    fast_forward = ScriptCalls.fast_forward

    async def late_fast_forward(self):
        await asyncio.to_thread(wait_until, lambda: site.asked("/late.js"))
        return await fast_forward(self)

    monkeypatch.setattr(ScriptCalls, "fast_forward", late_fast_forward)
    site["/late.js"] = javascript("", pause=0.5)
    site["/"] = html(
        script="setTimeout(() => Promise.race([import('/late.js'), new Promise((_, fail) => setTimeout(fail, 4900))])"
        ".then(() => link('/found')), 500)"
    )

    assert "/found" in crawl(max_pages=1).links()
