"""Gestures other than a click, the views of routes, and forms that need scripts. One crawl visits every page."""

import pytest
from support.results import Result
from support.site import Site, html

from render_crawler import crawl_sync

BY_ADDRESS = "const draw = () => { v.innerHTML = location.pathname == '/view/one' ? '<a href=/a>a</a>' : '<button>Open</button>' };"

# Each: the page, and the links that exploring must add.
PAGES = {
    "focus": (html(body="<input id=i>", script="i.addEventListener('focus', () => link('/a'))"), ["/a"]),
    "delegated-focus": (html(body="<input id=i>", script="document.addEventListener('focusin', e => e.target === i && link('/a'))"), ["/a"]),
    "enter": (html(body="<div role=link tabindex=0 onkeydown=\"event.key == 'Enter' && location.assign('/a')\">Go</div>"), ["/a"]),
    "enter-by-code": (html(body="<input id=i>", script="onkeyup = e => e.keyCode == 13 && e.target === i && link('/a')"), ["/a"]),
    "double-click": (html(body="<p ondblclick=\"location = '/a'\">Row</p>"), ["/a"]),
    "delegated-double-click": (html(body="<table id=t><tr id=a><td>A<td>1<tr id=b><td>B</table>", script="t.addEventListener('dblclick', e => e.target.closest('tr') && link('/' + e.target.closest('tr').id))"), ["/a", "/b"]),
    "framework-double-click": (
        html(body="<div id=r><p id=p>Row</p></div>", script="p.__reactProps$x = { onDoubleClick: () => link('/a') }; r.addEventListener('volumechange', () => {});"
             "r.addEventListener('dblclick', e => e.target.__reactProps$x?.onDoubleClick())"),
        ["/a"],
    ),
    "menu-by-right-click": (html(body="<p id=p>File</p><p id=v></p>", script="p.oncontextmenu = e => { if (e.button == 2) v.innerHTML = '<button onclick=\"location = `/a`\">Open</button>' }"), ["/a"]),
    "long-press": (html(body="<p id=p>Hold</p>", script="let t; p.onmousedown = () => t = setTimeout(() => link('/a'), 700); p.onmouseup = () => clearTimeout(t)"), ["/a"]),
    "long-press-by-the-clock": (html(body="<p id=p>Hold</p>", script="let t; p.onpointerdown = () => t = Date.now(); p.onpointerup = () => Date.now() - t > 800 && link('/a')"), ["/a"]),
    "long-press-by-time-stamps": (html(body="<p id=p>Hold</p>", script="let t; p.onpointerdown = e => t = e.timeStamp; p.onpointerup = e => e.timeStamp - t > 800 && link('/a')"), ["/a"]),
    "double-click-by-count": (html(body="<p id=p>Row</p>", script="p.onclick = e => e.detail == 2 && link('/a')"), ["/a"]),
    "right-click-by-button": (html(body="<p id=p>Row</p>", script="p.addEventListener('mousedown', e => 2 === e.button && link('/a'))"), ["/a"]),
    "right-click-by-auxclick": (html(body="<p id=p>Row</p>", script="p.onauxclick = e => e.button == 2 && link('/a')"), ["/a"]),
    "ordinary-button": (html(body="<button id=b>Go</button>", script="b.onmousedown = e => { if (e.button === 2 || e.detail > 1) return; }; b.onmouseup = ({ button, detail }) => (button || detail > 1) && link('/a')"), []),
    "long-press-by-touch": (html(body="<p id=p>Hold</p>", script="p.addEventListener('touchstart', e => e.touches[0] && setTimeout(() => link('/a'), 500))"), ["/a"]),
    "delegated-long-press": (html(body="<button onclick=';'>Hold</button>", script="let t; onmousedown = () => t = setTimeout(() => link('/a'), 700); onmouseup = () => clearTimeout(t)"), ["/a"]),
    "view-by-address": (html(body="<p id=v></p>", script=BY_ADDRESS + "v.onclick = () => { history.pushState(0, '', '/view/one'); draw() }; draw()"), ["/view/one", "/a"]),
    "view-by-replacing": (html(body="<p id=v><button id=b>Go</button></p>", script="b.onclick = () => { history.replaceState(0, '', '/view/two'); v.innerHTML = '<a href=/a>a</a>' }"), ["/view/two", "/a"]),
    "view-by-hash": (html(body="<button onclick=\"location.hash = '/two'\">Go</button>", script="onhashchange = () => location.hash && link('/a')"), ["/page/view-by-hash#/two", "/a"]),
    "steps-with-addresses": (
        html(body="<p id=v><button>Begin</button></p>", script="let n = 0; v.onclick = () => { history.pushState(0, '', '/step/' + ++n); v.innerHTML = n < 2 ? '<button>Go on</button>' : '<a href=/a>a</a>'; if (n > 1) v.onclick = null }"),
        ["/step/1", "/step/2", "/a"],
    ),
    "form-filled-by-script": (html(body="<form action=/f><input type=hidden name=t id=t><select name=s id=s><option>1<option>2</select></form>", script="t.value = 'é'; s.value = 2"), ["/f?t=%C3%A9&s=2", "/f?t=%C3%A9&s=1"]),
    "form-with-a-handler": (html(body="<form id=f><input required><button>Next</button></form>", script="f.onsubmit = e => { e.preventDefault(); f.outerHTML = '<form action=/f><input name=action value=2></form>' }"), ["/f?action=2"]),
    "form-built-by-a-click": (html(body="<button id=b>Go</button>", script="b.onclick = () => { const f = document.createElement('form'); f.action = '/f'; f.innerHTML = '<input name=n value=1>'; f.submit() }"), ["/f?n=1"]),
    "form-that-buys": (html(body="<form id=f><button>Add to basket</button></form>", script="f.onsubmit = () => link('/a')"), []),
}  # fmt: skip


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    site, log = Site(), tmp_path_factory.mktemp("ways") / "log.jsonl"
    site["/"] = html(*(f"/page/{name}" for name in PAGES))
    site |= {f"/page/{name}": page for name, (page, _) in PAGES.items()}
    for _ in crawl_sync(site.url(), output=log, max_depth=1, click=True, forms=True):
        pass
    yield site, Result(log, site.origin)
    site.close()


@pytest.mark.parametrize("name", PAGES)
def test_exploring_adds_exactly_its_links(crawled, name):
    _, result = crawled

    assert [path for path, link in result.links(f"/page/{name}").items() if not link.static] == PAGES[name][1]
    assert result.pages[f"/page/{name}"].settled


def test_the_server_is_asked_for_each_page_once_and_for_nothing_else(crawled):
    site, _ = crawled

    assert sorted(visit.path for visit in site.visits) == sorted(["/", "/robots.txt", *(f"/page/{n}" for n in PAGES)])
