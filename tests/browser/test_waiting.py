"""Content that comes late, pages that never finish, animated text, and scripts that wait for a visitor."""

import json
import logging

import pytest
from support.results import Result
from support.site import Site, accept_socket, api, html, javascript, never

from render_crawler import crawl_sync

PROSE = "<p>" + "This paragraph is the part of the page that a reader came for. " * 6 + "</p>"
SPACER = '<div style="height:3000px"></div>'
STYLE = """<style>
    @keyframes turn { to { transform: rotate(1turn) } }
    .spinner, .a1 { width: 30px; height: 30px; animation: turn 1s infinite }
    .card-skeleton { height: 200px }
    </style>"""
SPINNER = "<div id=sign class=spinner></div>"
SOCKET = "new WebSocket(`ws://${location.host}/socket`)"
QUIET_SOCKET = "new WebSocket(`ws://${location.host}/quiet-socket`)"
ON_DATA = "e => e.data === 'data' && (window.sign?.remove(), go())"

# In scripts, `go()` adds the link.
LATE = {
    "spinner": (PROSE + SPINNER, f"{SOCKET}.onmessage = {ON_DATA}"),
    "label": (f"<header><b id=sign aria-label=Running...>R</b></header>{PROSE}", f"{SOCKET}.onmessage = {ON_DATA}"),
    "next-to-no-content": ("<h1>Totals</h1>", f"{SOCKET}.onmessage = {ON_DATA}"),
    "conversation": (PROSE, f"const s = {SOCKET}; s.onopen = () => s.send('hello'); s.onmessage = {ON_DATA}"),
    "question": (PROSE, f"const s = {QUIET_SOCKET}; s.onopen = () => s.send('get'); s.onmessage = {ON_DATA}"),
    "event-stream": (f"{PROSE}<p id=sign>Loading…</p>", f"new EventSource('/events').onmessage = {ON_DATA}"),
    "socket-in-a-worker": (PROSE + SPINNER, f"new Worker('/worker.js').onmessage = {ON_DATA}"),
    "against-a-time-limit": (
        SPINNER,
        f"const s = {SOCKET}, t = setTimeout(() => s.close(), 4900); s.onmessage = {ON_DATA}",
    ),
    "timeout-signal": (PROSE, "AbortSignal.timeout(900).onabort = go"),
    "canvas-blob": (PROSE, "document.createElement('canvas').toBlob(go)"),
    "polled-job": (
        PROSE + SPINNER,
        "let n = 0; setInterval(() => fetch('/fast').then(() => ++n === 9 && (sign.remove(), go())), 300)",
    ),
}

UNFINISHED = {
    "spinner": (f"<nav>{PROSE}</nav><main><h1>Orders</h1>{SPINNER}</main>", "it still shows a spinner"),
    "unnamed-spinner": ("<div class=a1></div>", "it still shows a spinner"),
    "overlay": (f"{PROSE}<div id=preloader style='position:fixed;inset:0'></div>", "it still shows a spinner"),
    "skeleton": (PROSE + "<div class=card-skeleton></div>" * 3, "it still shows a skeleton"),
    "busy": (f"{PROSE}<section aria-busy=true></section>", "it is still marked as busy"),
    "words": (f"{PROSE}<p>Loading your orders…</p>", "it still says that it is loading"),
    "bare-word": ("Loading", "it still says that it is loading"),
}

FINISHED = {
    "short": "<p>Thank you.",
    "about-loading": f"<h1>Loading</h1>{PROSE}<p>Show <code>Loading…</code> first.<p>Loading docks for hire",
    "short-about-loading": "<h1>Loading</h1><p>Lift with your knees.",
    "about-spinners": "<h1 id=spinner>Spinner</h1><p>A toy.</p>",
    "job-states": "<table><tr><td>Backup<td>Running</td></table>",
    "hidden": "<p>Done<div class=spinner hidden></div><div style=opacity:0><div class=spinner></div>Loading…</div>",
    "little-spinner": PROSE + SPINNER,
    "labelled-spinner": f"{PROSE}<div class=spinner><span>Loading...</span></div>",
    "example": f'{PROSE}<div class=card-skeleton></div><pre>&lt;div class="card-skeleton"></pre>',
    "example-in-words": f"{PROSE}<p>Loading…</p><pre>&lt;p>Loading…&lt;/p></pre>",
    "stopped": f"{PROSE}<script>stop()</script>",
    "post-by-script": "<form id=f method=post onsubmit='return false'></form><script>f.requestSubmit()</script>",
    "progress": "<p>Raised <progress value=3 max=9></progress><div role=progressbar style='width:80%;height:9px'></div>",
    "turning-logo": "<p>Welcome<div style='width:90px;height:90px;animation:turn 20s infinite'></div>",
    "class-on-content": "<div class=loading><p>Our opening hours</div>",
    "frame-that-leaves": "<p>Map</p><iframe srcdoc='<script>location = `http://127.0.0.1:1/`</script>'></iframe>",
    "end-of-a-feed": f"{PROSE}{SPACER}<p>Loading…</p>",
}

POSTS = {
    "at-once": "f.submit()",
    "requested": "f.requestSubmit()",
    "by-its-button": "f.method = 'get'; f.firstChild.click()",
    "to-the-top": "f.target = '_top'; f.submit()",
    "when-parsed": "addEventListener('DOMContentLoaded', () => f.submit())",
    "when-loaded": "onload = () => f.submit()",
    "unheard": "f.onsubmit = e => e.stopPropagation(); go(); f.requestSubmit()",
}
HAND_OFF = "<p>Please wait…</p><form id=f method=post action=/posted><button formmethod=post>Go</button></form>"

COUNT_BY_FRAMES = """const count = (element, ms) => { let began; requestAnimationFrame(function step(now) {
    const part = Math.min(1, (now - (began ??= now)) / ms); element.textContent = Math.round(430 * part);
    part < 1 && requestAnimationFrame(step) }) };"""
IN_VIEW = "new IntersectionObserver(([e], o) => e.isIntersecting && (o.disconnect(), start())).observe(n);"
# Each ends by writing 430 into `n`.
ANIMATIONS = {
    "frames-in-view": f"{COUNT_BY_FRAMES} const start = () => count(n, 4000); {IN_VIEW}",
    "many-at-once": f"{COUNT_BY_FRAMES} for (let i = 0; i < 20; i++) count(n.parentNode.appendChild(new Text()), 3000);"
    "count(n, 3000)",
    "counted-frames": "let i = 0; (function f() { n.firstChild.data = ++i; i < 430 && requestAnimationFrame(f) })()",
    "interval": "let i = 0; const t = setInterval(() => (n.textContent = ++i) === 430 && clearInterval(t), 20)",
    "shared-ticker": "let began; (function f() { if (began) n.textContent = Math.min(430, (Date.now() - began) >> 3);"
    f"requestAnimationFrame(f) }})(); const start = () => began = Date.now(); {IN_VIEW}",
    "typewriter": "const rest = [...'a long line, and then a pause. '.repeat(4), ...'430'];"
    "(function f() { const c = rest.shift(); n.append(c); rest.length && setTimeout(f, c === '.' ? 900 : 60) })()",
}

LOAD = "document.head.append(Object.assign(document.createElement('script'), { src: '/held.js' }))"
GATES = {
    **{
        event: f"addEventListener('{event}', () => {LOAD}, {{ once: true }})"
        for event in ("mouseover", "pointermove", "wheel", "scroll", "touchstart", "keydown", "mousedown", "click")
    },
    **{
        f"trusted-{event}": f"document.addEventListener('{event}', e => e.isTrusted && {LOAD})"
        for event in ("mousemove", "wheel", "keydown", "click")
    },
    "second-move": f"let moves = 0; addEventListener('mousemove', () => ++moves === 2 && {LOAD})",
    "activation": f"addEventListener('keydown', () => navigator.userActivation.hasBeenActive && {LOAD})",
    "property": f"document.onkeydown = () => {LOAD}",
    "import": "addEventListener('keydown', () => import('/held.js'))",
    "one-by-one": "addEventListener('mousemove', async () => { for (let i = 0; i < 9; i++) {"
    "await new Promise(requestAnimationFrame); await import('/empty.js?' + i) } setTimeout(go, 3000) }, { once: true })",
    "behind-a-preloader": f"document.body.insertAdjacentHTML('beforeend', '<p id=sign>Loading…'); setTimeout(go, 9000);"
    f"addEventListener('mousemove', () => (sign.remove(), {LOAD}), {{ once: true }})",
}

# Each fetches /activated if the input reaches it.
COVER = "style='position:fixed;inset:0;width:100%;height:100%'"
CONTROLS = {
    "button": f"<button {COVER} autofocus onclick=hit() onmouseover=hit() onblur=hit()>Buy</button>",
    "form": "<form onsubmit='hit(); return false'><input autofocus></form>",
    "dialog": "<div role=dialog>Details</div><script>document.onmousedown = () => hit()</script>",
    "exit-intent": "<script>document.onmouseout = e => e.relatedTarget || hit()</script>",
}


def socket(visit, greeting=b"\x81\x02hi"):
    accept_socket(visit, greeting)
    visit.closing.wait(2.3)
    visit.socket.sendall(b"\x81\x04data")
    visit.socket.sendall(b"\x88\x00")


def events(visit):
    visit.socket.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\ndata: hi\n\n")
    visit.closing.wait(1)
    visit.socket.sendall(b"data: data\n\n")
    never(visit)


def pages():
    """The body and the script of each page, by path."""
    listens = "onclick = onkeydown = onmousemove = () => {}"
    hit = "<script>const hit = () => fetch('/activated?' + location.pathname)</script>"
    return {
        **{f"/late/{name}": page for name, page in LATE.items()},
        **{f"/unfinished/{name}": (body, ";") for name, (body, _) in UNFINISHED.items()},
        **{f"/finished/{name}": (body, ";") for name, body in FINISHED.items()},
        **{f"/animation/{name}": (f"{SPACER}<p><b id=n>0</b>", code) for name, code in ANIMATIONS.items()},
        **{f"/post/{name}": (HAND_OFF, f"{code}</script><script>go()") for name, code in POSTS.items()},
        "/endless": (f"{PROSE}<b id=n></b>", "setInterval(() => n.textContent = Math.random(), 30)"),
        **{f"/gate/{name}": (PROSE, code) for name, code in GATES.items()},
        **{f"/control/{name}": (hit + PROSE + body, listens + f" // {name}") for name, body in CONTROLS.items()},
    }


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    site, log = Site(), tmp_path_factory.mktemp("waiting") / "log.jsonl"
    site |= {
        "/": html(*pages()),
        "/fast": api(),
        "/socket": socket,
        "/quiet-socket": lambda visit: socket(visit, greeting=b""),
        "/events": events,
        "/worker.js": javascript(f"{SOCKET}.onmessage = e => postMessage(e.data)"),
        "/held.js": javascript("go()"),
        "/empty.js": javascript(""),
    }
    for path, (body, code) in pages().items():
        script = f"const go = () => link({json.dumps(f'/goal{path}')}); {code}"
        site[path] = html(head=STYLE, body=body, script=script)
    saved = {
        page.url.removeprefix(site.origin): page.files.get("html")
        for page in crawl_sync(site.url(), output=log, max_depth=1, save=["html"])
    }
    yield site, Result(log, site.origin), lambda path: (log.parent / saved[path]).read_text()
    site.close()


@pytest.mark.parametrize("name", LATE)
def test_late_content_is_waited_for(crawled, name):
    _, result, _ = crawled
    assert (list(result.links(f"/late/{name}")), result.pages[f"/late/{name}"].settled) == (
        [f"/goal/late/{name}"],
        True,
    )


@pytest.mark.parametrize("name", UNFINISHED)
def test_a_page_that_looks_unfinished_is_not_settled(crawled, name):
    page = crawled[1].pages[f"/unfinished/{name}"]
    assert (page.settled, page.detail) == (False, UNFINISHED[name][1])


@pytest.mark.parametrize("path", [*(f"/finished/{name}" for name in FINISHED), "/endless"])
def test_a_finished_page_is_settled(crawled, path):
    page = crawled[1].pages[path]
    assert (page.settled, page.detail) == (True, None)


@pytest.mark.parametrize("name", POSTS)
def test_a_page_that_leaves_by_a_post_is_read_where_it_stands(crawled, name):
    site, result, _ = crawled
    page = result.pages[f"/post/{name}"]

    assert (page.settled, page.plain) == (False, None)
    assert page.detail == "it tried to submit a form by POST, which was not sent"
    assert list(result.links(f"/post/{name}")) == [f"/goal/post/{name}"]
    assert not site.asked("/posted")


@pytest.mark.parametrize("name", ANIMATIONS)
def test_animated_text_is_read_at_its_end(crawled, name):
    _, _, saved_html = crawled
    assert "430</b>" in saved_html(f"/animation/{name}")


@pytest.mark.parametrize("name", GATES)
def test_scripts_that_wait_for_a_visitor_are_run(crawled, name):
    _, result, _ = crawled
    links = result.links(f"/gate/{name}")
    assert {path: link.via for path, link in links.items()} == {f"/goal/gate/{name}": "scroll"}


def test_links_that_come_and_go_during_a_fixed_wait_are_kept(site, crawl):
    site["/"] = html(
        body=PROSE,
        script="new Worker('/clock.js').onmessage = ({ data }) => data === 'show' ? window.shown = link('/passing')"
        ": data === 'hide' ? (shown.remove(), setTimeout(() => link('/last'), 4000)) : 0",
    )
    site["/clock.js"] = javascript(
        "postMessage(0); setTimeout(() => postMessage('show'), 700); setTimeout(() => postMessage('hide'), 2700)"
    )

    assert set(crawl(wait=3.5, max_depth=0).links()) == {"/passing", "/last"}


def test_a_worker_that_has_answered_does_not_hold_up_a_page_with_content(site, crawl, caplog):
    caplog.set_level(logging.DEBUG, logger="render_crawler")
    site["/"] = html(body=PROSE, script="new Worker('/search.js').onmessage = e => link('/a').append(e.data)")
    site["/search.js"] = javascript("postMessage('Type to start searching')")

    assert list(crawl(max_depth=0).links()) == ["/a"]
    assert "content from an open connection" not in caplog.text


def test_the_input_activates_nothing(crawled):
    site, _, _ = crawled
    assert [visit.target for visit in site.asked("/activated")] == []
