"""Pages that need what a fast tab leaves out. One crawl visits them all; each is then checked alone."""

import base64
import re
from importlib.resources import files

import pytest
from browser.ways import two_seconds_of_sound
from support.results import Result
from support.site import Answer, Site, html, javascript

from render_crawler import crawl_sync
from render_crawler._browser.page.doubts import Doubt

TEXT = "<p>Enough words to show that this page is not an empty shell.</p>"
SAY = "<script>const say = (...values) => { document.title = values.join() }</script>"
# 3 by 2 pixels, all red.
RED = base64.b64decode("R0lGODdhAwACAIAAAP8AAAAAACwAAAAAAwACAAACAoRfADs=")
PROBE = "const i = new Image(); i.onload = () => say(i.width, i.naturalHeight); i.onerror = () => say('failed');"
# How React listens to an image, and keeps its props.
REACT_IMAGE = """
function reactImage(src, props) {
  const i = Object.assign(document.createElement('img'), { '__reactProps$x': props });
  const dispatch = (name => props[name]?.());
  i.addEventListener('load', dispatch.bind(null, 'onLoad'));
  i.addEventListener('error', dispatch.bind(null, 'onError'));
  i.setAttribute('src', src);
  document.body.append(i);
}"""

# The markup, the script and the title that a visitor gets. OTHER is another origin.
SERVED = {
    "image-size": ("", f"{PROBE} i.src = '/red.gif'", "3,2"),
    "image-size-of-svg": ("", f"{PROBE} i.src = '/icon.svg'", "70,90"),
    "image-size-from-a-cdn": ("", f"{PROBE} i.src = 'OTHER/open.gif'", "3,2"),
    "image-size-of-a-blob": ("", f"{PROBE} fetch('/red.gif').then(r => r.blob()).then(b => i.src = URL.createObjectURL(b))", "3,2"),
    "image-size-at-load": ("<img id=i src=/red.gif>", "onload = () => say(i.naturalWidth)", "3"),
    "inline-image": ("", f"{PROBE} i.src = 'data:image/gif;base64,{base64.b64encode(RED).decode()}'", "3,2"),
    "broken-inline-image": ("", "const i = new Image(); i.src = 'data:image/avif,x'; i.decode().catch(e => say(e.name))", "EncodingError"),
    "pixels": (
        "<img id=i src=/red.gif>",
        "onload = () => { const c = document.createElement('canvas').getContext('2d'); c.drawImage(i, 0, 0); say(c.getImageData(0, 0, 1, 1).data) }",
        "255,0,0,255",
    ),
    "bitmap": ("<img id=i src=/red.gif>", "onload = () => createImageBitmap(i).then(b => say(b.width))", "3"),
    "image-that-is-there": ("<img src=/red.gif onerror=say()><img src=OTHER/red.gif onerror=say()>", "", "-"),
    "image-with-a-set-size": ("<img id=i src=/unread.gif width=30 height=20 style=height:auto>", "onload = () => say(i.offsetHeight)", "20"),
    "wrapper-of-a-set-size": ("<div id=d><img src=/unread.gif width=30 height=40></div>", "onload = () => say(d.offsetHeight >= 40)", "true"),
    "lazy-loader": (
        "<img id=i data-src=/unread.gif>",
        "for (const type of ['load', 'error']) i.addEventListener(type, () => say('done'));"
        "if (i.getBoundingClientRect().top < innerHeight) i.src = i.dataset.src",
        "done",
    ),
    "react-without-handlers": ("", f"{REACT_IMAGE} reactImage('/unread.gif', {{}})", "-"),
    "background-video": ("<video src=/unread.mp4 autoplay muted loop></video>", "", "-"),
    "analytics": ("<script src=/matomo.php></script>", "stats.track(() => say('tracked'))", "tracked"),
    "unlisted-beacon": ("", "const i = new Image(); i.onload = i.onerror = () => say('sent'); i.src = '/unread.gif?event=view'", "sent"),
    "frame-to-be-seen": ("<iframe src=OTHER/player></iframe>", "", "-"),
    "location": ("", "navigator.geolocation.getCurrentPosition(say, e => say(e.code === e.PERMISSION_DENIED))", "true"),
    "notifications": ("", "Notification.requestPermission().then(say)", "denied"),
    "camera": ("", "navigator.mediaDevices.getUserMedia({ video: true }).catch(e => say(e.name))", "NotAllowedError"),
    "devices": ("", "navigator.mediaDevices.enumerateDevices().then(() => navigator.storage.persist()).then(say)", "false"),
    "sensor": ("", "const s = new Accelerometer(); s.onerror = e => say(e.error.name); s.start()", "NotAllowedError"),
    "desktop": ("", "say(screen.width, matchMedia('(hover: hover) and (pointer: fine)').matches)", "1280,true"),
    "opaque": ("", "say(getComputedStyle(document.documentElement).opacity, document.body.checkVisibility({ opacityProperty: true }))", "1,true"),
    "first-paint": ("", "new PerformanceObserver(list => say(list.getEntries()[0].name)).observe({ type: 'paint' })", "first-paint"),
    "autofocus": ("<input autofocus onfocus=\"say('focused')\">", "", "focused"),
}  # fmt: skip

# The same, and the doubt for which the page is handed to plain mode.
HANDED_OVER = {
    "missing-image": ("<img src=/gone.gif onerror=\"say('failed')\">", "", "failed", Doubt.IMAGE_FAILED),
    "missing-image-of-a-cdn": ("<img src=OTHER/gone.gif onerror=\"say('failed')\">", "", "failed", Doubt.IMAGE_FAILED),
    "missing-image-in-react": ("", f"{REACT_IMAGE} reactImage('/gone.gif', {{ onError: () => say('failed') }})", "failed", Doubt.IMAGE_FAILED),
    "missing-image-that-seems-complete": (
        "", "const i = new Image(); i.src = '/gone.gif'; i.complete ? say('cached') : i.onerror = () => say('failed')", "failed", Doubt.IMAGE_FAILED,
    ),
    "captured-error": ("<script>addEventListener('error', () => say('failed'), true)</script><img src=/damaged.gif>", "", "failed", Doubt.IMAGE_FAILED),
    "closed-image": ("<img id=i src=OTHER/red.gif>", "onload = () => say(i.naturalWidth)", "3", Doubt.IMAGE_READ),
    "srcset": ("<img id=i srcset='/red.gif 0.5x'>", "onload = () => say(i.naturalWidth)", "6", Doubt.IMAGE_VARIANT),
    "layout": ("<img id=i src=/red.gif>", "onload = () => say(i.getBoundingClientRect().height)", "2", Doubt.IMAGE_LAYOUT),
    "wrapper": ("<div id=d><img src=/icon.svg></div>", "onload = () => say(d.offsetHeight >= 90)", "true", Doubt.IMAGE_WRAPPER),
    "box-of-a-wrapper": ("<p id=d><img src=/icon.svg></p>", "onload = () => say(d.getBoundingClientRect().height >= 90)", "true", Doubt.IMAGE_WRAPPER),
    "lazy-loader-that-adds-text": (
        "<img id=i data-src=/gone.gif>",
        "i.addEventListener('load', () => i.after('A caption')); i.addEventListener('error', () => say('failed')); i.src = i.dataset.src",
        "failed", Doubt.IMAGE_FAILED,
    ),
    "svg-image": ("<svg><image href=/red.gif onload=\"say('loaded')\" /></svg>", "", "loaded", Doubt.OTHER_IMAGE),
    "duration": ("", "const a = new Audio('/tone.wav'); a.onloadedmetadata = () => say(a.duration)", "2", Doubt.MEDIA),
    "missing-font": ("", "new FontFace('F', 'url(/gone.woff2)').load().catch(() => say('failed'))", "failed", Doubt.FONT),
    "frame-that-tells": ("<iframe src=OTHER/teller></iframe>", "addEventListener('message', e => say(e.data))", "told", Doubt.FOREIGN_FRAME),
    "shared-worker": ("", "new SharedWorker('/shared.js').port.onmessage = e => say(e.data)", "shared", Doubt.SHARED_WORKER),
}  # fmt: skip

EMBEDDED = {
    "embed": "<embed src=/menu.html>",
    "object": "<object data=/menu.html></object>",
    "svg-in-embed": "<embed src=/menu.svg type=image/svg+xml>",
    "svg-in-object": "<object data=/menu.svg type=image/svg+xml></object>",
}

ANALYTICS = """
window.stats = { track(done) {
  const report = '/matomo.php?idsite=1&rec=1';
  fetch(report); navigator.sendBeacon(report);
  document.head.append(Object.assign(document.createElement('script'), { src: report }));
  Object.assign(new Image(), { src: report, onload: done });
} }"""


def svg(content):
    source = f'<svg xmlns="http://www.w3.org/2000/svg" width="70" height="90">{content}</svg>'
    return Answer(source, content_type="image/svg+xml")


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    site, other, log = Site(), Site(host="127.0.0.2"), tmp_path_factory.mktemp("stand-ins") / "log.jsonl"
    red = Answer(RED, content_type="image/gif")
    other |= {
        "/red.gif": red,
        "/open.gif": Answer(RED, content_type="image/gif", headers={"Access-Control-Allow-Origin": "*"}),
        "/teller": html(script="parent.postMessage('told', '*')"),
    }
    site |= {
        "/": html(*(f"/{name}" for name in SERVED | HANDED_OVER | EMBEDDED)),
        "/red.gif": red,
        "/damaged.gif": Answer(b"not an image", content_type="image/gif"),
        "/icon.svg": svg(""),
        "/menu.svg": svg('<a href="/inside"><text>on</text></a>'),
        "/menu.html": html("/inside"),
        "/tone.wav": two_seconds_of_sound(),
        "/matomo.php": javascript(ANALYTICS),
        "/shared.js": javascript("onconnect = e => e.ports[0].postMessage('shared')"),
    }
    for name, (markup, script, *_expected) in (SERVED | HANDED_OVER).items():
        body, script = (part.replace("OTHER", other.origin) for part in (markup, script))
        site[f"/{name}"] = html(title="-", head=SAY, body=TEXT + body, script=f"{script};")
    for name, markup in EMBEDDED.items():
        site[f"/{name}"] = html(body=TEXT + markup, script=";")
    for _ in crawl_sync(site.url(), output=log, max_depth=1):
        pass
    yield site, Result(log, site.origin)
    site.close()
    other.close()


@pytest.mark.parametrize("name", SERVED)
def test_a_fast_tab_gives_what_a_visitor_gets(crawled, name):
    _, result = crawled
    page = result.pages[f"/{name}"]
    _markup, _script, title = SERVED[name]

    assert (page.title, page.plain, page.js_errors) == (title, None, [])


@pytest.mark.parametrize("name", HANDED_OVER)
def test_a_page_that_a_fast_tab_cannot_serve_is_loaded_in_plain_mode(crawled, name):
    _, result = crawled
    page = result.pages[f"/{name}"]
    _markup, _script, title, doubt = HANDED_OVER[name]

    assert (page.title, page.plain) == (title, doubt)


@pytest.mark.parametrize("name", EMBEDDED)
def test_an_embedded_document_is_read_with_its_page(crawled, name):
    _, result = crawled

    assert "/inside" in result.links(f"/{name}")


def test_what_no_script_looks_at_is_not_downloaded(crawled):
    site, _ = crawled

    assert site.asked("/unread.gif") + site.asked("/unread.mp4") == []


def test_an_analytics_library_loads_and_its_reports_are_not_sent(crawled):
    site, _ = crawled

    assert {visit.target for visit in site.asked("/matomo.php")} == {"/matomo.php"}


def test_a_trackers_socket_is_refused_and_a_page_that_fails_without_ads_gets_their_script(site, crawl, tmp_path):
    (tmp_path / "c.toml").write_text('[browser]\nargs = ["--host-resolver-rules=MAP * 127.0.0.1"]')
    port = site.origin.rpartition(":")[2]
    site["/ads.js"] = javascript("window.ads = { show() {} }")
    site["/"] = html(
        head=f"<script src=http://pagead2.googlesyndication.com:{port}/ads.js></script>",
        body=TEXT,
        script=f"new WebSocket('ws://ws.hotjar.com:{port}/recording'); ads.show(); link('/next')",
    )

    result = crawl(config="c.toml", max_depth=0)

    assert (list(result.links()), result.pages["/"].plain) == (["/next"], Doubt.AD_SCRIPT)
    assert not site.asked("/recording")


def test_the_page_script_has_the_same_words_for_doubts():
    source = (files("render_crawler._browser") / "js/stand-ins/doubts.js").read_text("utf-8")

    assert dict(re.findall(r'^  ([A-Z_]+): "(.+)",$', source, re.MULTILINE)) == {d.name: d.value for d in Doubt}
