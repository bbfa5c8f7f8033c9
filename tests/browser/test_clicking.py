import json

import pytest
from browser.transports import TRANSPORTS, on_both_transports, using
from support.results import Result
from support.site import Site, api, html

from render_crawler import crawl_sync

ROUTER = """
const views = { '/card/one': '/only-in-another-view' };
function show(path) {
  v.textContent = '';
  if (path.startsWith('/card/')) return link(views[path] ?? '/also-elsewhere', v);
  for (const name of ['one', 'two', 'three']) {
    const card = v.appendChild(Object.assign(document.createElement('div'), { textContent: name }));
    card.addEventListener('click', () => { history.pushState(null, '', '/card/' + name); show('/card/' + name) });
  }
}
show(location.pathname);
"""
CARDS = ["/card/one", "/card/two", "/card/three"]
IN_VIEWS = ["/only-in-another-view", "/also-elsewhere"]

# Each: the page, and the links that clicking must add.
CONTROLS = {
    "button": (html(body="<button onclick=\"location = '/a'\">Go</button>"), ["/a"]),
    "popup": (html(body="<a href='javascript:;' onclick=\"open().location = '/a'\">Go</a>"), ["/a"]),
    "row": (html(body="<table><tr id=r style='cursor:pointer'><td>Row</table>", script="onclick = e => e.target.closest('tr') && location.assign('/a')"), ["/a"]),
    "select": (html(body="<select onchange='location = this.value'><option value=/a>A<option value=/b>B</select>"), ["/a", "/b"]),
    "hover": (html(body="<nav><ul><li id=i><a href=/>Shop</a></ul></nav>", script="i.onmouseover = () => setTimeout(() => link('/a', i), 300)"), ["/a"]),
    "delegated-hover": (html(body="<nav><ul><li><a id=i href=/>Shop</a></ul></nav>", script="document.addEventListener('mouseover', e => e.target === i && link('/a'))"), ["/a"]),
    "shown-by-a-class": (html(body="<button onclick=\"b.className = ''\">Open</button><style>.x{display:none}</style><button id=b class=x onclick=\"location = '/a'\">Go</button>"), ["/a"]),
    "tabs": (html(body="<p role=tab>a</p><p role=tab>b</p><p id=v>", script="onclick = e => { v.textContent = ''; fetch('/api').then(() => link('/' + e.target.textContent, v)) }"), ["/a", "/b"]),
    "load-more": (
        html(body="<p id=v>", script="let n = 0; (function draw() { v.innerHTML = n < 8 ? '<button>More</button>' : '';"
             "v.firstChild?.addEventListener('click', () => { link('/n' + n++); draw() }) })()"),
        [f"/n{n}" for n in range(8)],
    ),
    "menu-that-closes": (
        html(body="<button id=b>Menu</button><p id=v></p>", script="b.onclick = () => { v.innerHTML = v.innerHTML ? '' : '<button>a</button><button>b</button>' };"
             "v.onclick = e => { if (e.target !== v) { location = '/' + e.target.textContent; v.innerHTML = '' } }"),
        ["/a", "/b"],
    ),
    "shadow": (html(body="<p id=p>", script="const r = p.attachShadow({ mode: 'closed' }); r.innerHTML = '<button>Go</button>'; r.firstChild.onclick = () => link('/a', r)"), ["/a"]),
    "behind-an-overlay": (html(body="<button onclick=\"location = '/a'\">Go</button><div style='position:fixed;inset:0'>We use cookies</div>"), ["/a"]),
    "graphql": (html(body="<button id=b>Show</button>", script="b.onclick = () => fetch('/api', { method: 'POST', body: '{\"query\": \"query { a }\"}' }).then(() => link('/a'))"), ["/a"]),
    "router": (html(body="<p id=v></p>", script=ROUTER + "onpopstate = () => show(location.pathname)"), CARDS + IN_VIEWS),
    "router-without-a-way-back": (html(body="<p id=v></p>", script=ROUTER), CARDS + IN_VIEWS),
}  # fmt: skip


@pytest.fixture(scope="module", params=TRANSPORTS)
def crawled(request, tmp_path_factory):
    site, log = Site(), tmp_path_factory.mktemp("controls") / "log.jsonl"
    site |= {"/": html(*(f"/page/{name}" for name in CONTROLS)), "/api": api(pause=0.1)}
    site |= {f"/page/{name}": page for name, (page, _) in CONTROLS.items()}
    with using(request.param):
        for _ in crawl_sync(site.url(), output=log, max_depth=1, click=True):
            pass
    yield site, Result(log, site.origin)
    site.close()


@pytest.mark.parametrize("name", CONTROLS)
def test_the_control_reveals_exactly_its_links(crawled, name):
    site, result = crawled

    assert [path for path, link in result.links(f"/page/{name}").items() if link.via == "click"] == CONTROLS[name][1]
    assert len(site.asked(f"/page/{name}")) == 1


def test_no_navigation_that_a_click_attempts_is_performed(crawled):
    site, _ = crawled
    assert not site.requested & {"/a", "/b", *CARDS}


@on_both_transports
def test_nothing_changes_on_the_server_or_for_later_pages(site, crawl):
    writes = {
        "Save": "fetch('/write', { method: 'PUT' })",
        "Later": "setTimeout(() => navigator.sendBeacon('/write'), 20000); addEventListener('pagehide', () => fetch('/write'))",
        "Like": "fetch('/write', { method: 'POST', body: JSON.stringify({ query: 'mutation { like }' }) })",
        "Log out": "fetch('/write')",
        "Konto löschen": "fetch('/write')",
        "Bye": "fetch('/session/logout')",
        "X": "location = '/items/1/delete'",
        "Sure": "confirm('Really?') && fetch('/write')",
        "Send": "document.forms[0].submit()",
        "Deutsch": "document.cookie = 'lang=de'; localStorage.lang = 'de'; localStorage.setItem('lang', 'de')",
    }
    buttons = "".join(f"<button>{label}</button>" for label in writes)
    site["/"] = html(
        "/next",
        body=f"{buttons}<form action=/write><button>Search</button></form><i class=icon-trash onclick=\"fetch('/write')\">x</i>",
        script=f"onclick = e => eval({json.dumps(writes)}[e.target.textContent] ?? '')",
    )
    site["/next"] = html(script="document.title = document.cookie || localStorage.lang || 'untouched'")

    result = crawl(click=True, allow_trackers=True, concurrency=1)

    assert {visit.path for visit in site.visits} == {"/robots.txt", "/", "/next"}
    assert result.pages["/next"].title == "untouched"


def test_a_menu_that_is_the_same_everywhere_is_not_opened_on_every_page(site, crawl):
    site |= {"/": html(*(f"/p{n}" for n in range(10))), "/menu": api("/listed"), "/listed": html()}
    site.otherwise = html(
        body="<header><button id=b>Menu</button></header>",
        script="b.onclick = () => { b.onclick = null; fetch('/menu').then(r => r.json()).then(link) }",
    )

    result = crawl(click=True, concurrency=1)

    assert all(list(result.links(f"/p{n}")) == ["/listed"] for n in range(10))
    assert len(site.asked("/menu")) == 3


def test_a_control_that_hangs_does_not_lose_the_page(site, crawl):
    site["/"] = html(body="<button onclick=\"link('/a')\">A</button><button onclick='for (;;);'>B</button>", script=";")

    result = crawl(click=True, timeout=5, max_depth=0)

    assert (result.ok, list(result.links()), result.pages["/"].settled) == ({"/"}, ["/a"], False)
