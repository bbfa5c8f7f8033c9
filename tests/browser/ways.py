"""Small pages, one for each way in which a link can appear without a click."""

import base64
import hashlib
import io
import json
import wave

from support.site import Answer, Site, api, html, javascript, never

SPACER = '<div style="height:9000px"></div>'
TEXT = "<p>Enough words to show that this page is not an empty shell.</p>"
PIXEL = base64.b64decode("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==")
FEED = f"document.body.insertAdjacentHTML('beforeend', {SPACER!r})"


def import_against_a_timeout(milliseconds):
    """A promise that fails only if the timeout is run early. On a busy machine the import can really take that long."""
    # A new file is dated by the real clock, which the page script does not move.
    return (
        "new Promise((pass, fail) => { const now = () => new File([], '').lastModified, began = now();"
        f" import('/late.js').then(pass); setTimeout(() => now() - began < {milliseconds} - 100 ? fail() : pass(), {milliseconds}) }})"
    )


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
    "import-against-a-timeout": {"script": f"setTimeout(() => {import_against_a_timeout(4000)}.then(go), 100)"},
    "script-tag": {"script": "const s = document.createElement('script'); s.src = '/late.js'; s.onload = go; document.head.append(s)"},
    "stylesheet": {
        "script": "const l = document.createElement('link'); l.rel = 'stylesheet'; l.href = '/late.css'; l.onload = go;"
        "document.head.append(l)"
    },
    "timers-in-a-row": {"script": "setTimeout(() => fetch('/fast').then(() => setTimeout(go, 4000)), 4000)"},
    "countdown": {"script": "const end = Date.now() + 3000; const t = setInterval(() => Date.now() >= end && (clearInterval(t), go()), 250)"},
    "frame-count": {"script": "let n = 0; (function f() { ++n < 50 ? requestAnimationFrame(f) : go() })()"},
    "frame-clock": {"script": "(function f(t) { t > 2500 ? go() : requestAnimationFrame(f) })(0)"},
    "idle": {"script": "requestIdleCallback(function f(d) { d.timeRemaining() ? go() : requestIdleCallback(f) })"},
    "message-channel": {
        "script": "const c = new MessageChannel(); c.port1.onmessage = e => e.data ? c.port2.postMessage(e.data - 1) : go();"
        "c.port2.postMessage(200)"
    },
    "post-task": {"script": "scheduler.postTask(go, { delay: 200, priority: 'background' })"},
    "polled-job": {
        # On a busy machine two polls can be under way at once, and both find the job done.
        "script": "let done; const t = setInterval(async () => {"
        " if (await (await fetch('/job')).json() && !done) { done = true; clearInterval(t); go() } }, 1000)",
    },
    "animation": {"body": "<style>@keyframes a{to{opacity:0}}</style><p id=p style='animation:a 2s'>x", "script": "p.onanimationend = go"},
    "animation-during-a-request": {
        "body": "<style>@keyframes a{to{opacity:0}}</style><p id=p>x",
        # Begun by the markup, it could end before a busy machine gets to the script.
        "script": "p.onanimationend = go; p.style.animation = 'a 50ms'; fetch('/medium')",
    },
    "transition": {
        "body": "<p id=p style='transition:opacity 1s'>x",
        "script": "p.addEventListener('transitionend', go); fetch('/slow').then(() => p.style.opacity = 0)",
    },
    "web-animation": {"script": "document.body.animate({ opacity: [0, 1] }, 1500).onfinish = go"},
    "view-transition": {"script": "document.startViewTransition(go)"},
    "resize-observer": {"script": "new ResizeObserver(([e]) => e.contentRect.width > 500 && go()).observe(document.body)"},
    "only-when-visible": {"script": "if (document.visibilityState === 'visible' && !document.hidden) go()"},
    "image": {"script": "const i = new Image(); i.onload = () => i.complete && i.naturalWidth && go(); i.src = '/a.png'"},
    "image-in-markup": {"body": "<img src=/a.png onload='setTimeout(() => go(), 1000)'>", "script": ";"},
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
    "observer-at-the-end-of-a-heard-page": {
        "body": f"{SPACER}<p id=p>x</p>",
        "script": "onscroll = () => {}; new IntersectionObserver(([e]) => e.isIntersecting && go()).observe(p)",
    },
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


def two_seconds_of_sound():
    sound = io.BytesIO()
    with wave.open(sound, "wb") as writer:
        writer.setparams((1, 1, 8000, 0, "NONE", ""))
        writer.writeframes(b"\x80" * 16000)
    return Answer(sound.getvalue(), content_type="audio/wav")


def site_of_all_ways():
    site = Site()
    site |= {
        "/": html(*(f"/way/{name}" for name in WAYS | BY_SCROLLING)),
        "/a.png": Answer(PIXEL, content_type="image/gif"),
        "/a.mp4": two_seconds_of_sound(),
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
    return site
