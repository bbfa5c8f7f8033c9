"""--previous with pages that are rendered: a record is reused only if nothing that it was made from has changed."""

import json
import time
from types import SimpleNamespace

import pytest
from browser.transports import on_both_transports
from msgspec.structs import replace
from support.site import Answer, api, html, javascript, redirect, scripted

APP = """fetch('/api' + location.pathname).then(answer => answer.json()).then(data => {
  document.title = data.title; data.links.forEach(href => link(href)) })"""
SHELL = html(script=";", body='<script src="/app.js" defer></script>')
ITEMS = [f"/item/{number}" for number in range(8)]


@pytest.fixture
def again(crawl, log):
    """Crawls once more, with the log as it stands for --previous."""
    return lambda **options: crawl(previous=log, **options)


def catalogue(site, app=APP):
    site["/app.js"] = javascript(app)
    site["/"] = SHELL
    site["/api/"] = api({"title": "Home", "links": ITEMS})
    for path in ITEMS:
        site[path] = SHELL
        site[f"/api{path}"] = api({"title": path, "links": ["/"]})


def reused(result):
    return {path for path, page in result.pages.items() if page.loaded == "previous"}


def lasting_parts(result):
    return {path: replace(page, time="", seconds=0, loaded="", sources=None) for path, page in result.pages.items()}


@on_both_transports
def test_an_unchanged_site_gives_the_same_records_crawl_after_crawl(site, crawl, again):
    catalogue(site)
    first = lasting_parts(crawl())

    for _ in range(2):
        result = again()
        assert reused(result) == {"/", *ITEMS}
        assert lasting_parts(result) == first


def test_changed_data_renders_only_its_page_and_each_source_is_asked_for_once(site, crawl, again, log):
    catalogue(site, f"fetch('/api/menu'); {APP}")
    site["/api/menu"] = api([])
    crawl()
    assert log.read_text().count('"/app.js"') == 1
    site["/api/item/5"] = api({"title": "Sold out", "links": ["/new"]})
    site["/new"] = html()
    site.visits.clear()

    result = again()

    assert reused(result) == {"/", *ITEMS} - {"/item/5"}
    assert (result.pages["/item/5"].title, "/new" in result.ok) == ("Sold out", True)
    assert [len(site.asked(path)) for path in ITEMS] == [1] * len(ITEMS)
    # Unlike ours, the browser's requests say what they are for.
    assert sum("Sec-Fetch-Dest" not in visit.headers for visit in site.asked("/api/menu")) == 1
    assert len([path for path in ITEMS if len(site.asked(f"/api{path}")) == 1]) == len(ITEMS) - 3


def test_a_change_in_any_kind_of_source_is_noticed(site, new_site, crawl, again):
    other = new_site()
    cors = {"Access-Control-Allow-Origin": "*"}
    uses_worker = "new Worker('/worker.js').onmessage = event => link(event.data)"
    pages = {
        "script": html(head='<script src="/a.js"></script>'),
        "module": html(head='<script type="module">import "/first.js"</script>'),
        "style": html(head='<link rel="stylesheet" href="/a.css">', script=";"),
        "frame": html(body='<iframe src="/inner.txt"></iframe>', script=";"),
        "redirect": html(script="fetch('/moved').then(answer => answer.text())"),
        "header": html(script="fetch('/list').then(answer => answer.text())"),
        "missing": html(script="fetch('/later').then(answer => answer.text())"),
        "foreign": html(script=f"fetch('{other.url('/data')}').then(answer => answer.text())"),
        "worker": html(script=uses_worker),
        "text": html(script="fetch('/words.txt').then(answer => answer.text())"),
    }
    site.update({f"/{name}": page for name, page in pages.items()})
    site["/"] = html(*pages)
    site["/first.js"] = javascript("import '/second.js'")
    site["/worker.js"] = javascript("importScripts('/library.js'); postMessage('/')")
    site["/one"] = site["/two"] = api()
    versions = {
        "/a.js": (javascript("'\u00e9\u4e2d'"), javascript("'\u00e9\u6587'")),
        "/second.js": (javascript("\ufeff1"), javascript("\ufeff2")),
        "/a.css": [Answer(f"a::after {{ content: '{sign}' }}", content_type="text/css") for sign in "\u2192\u2190"],
        "/inner.txt": [Answer(word, content_type="text/plain") for word in ("one", "two")],
        "/moved": (redirect("/one"), redirect("/two")),
        "/list": [api([], headers={"X-Total-Count": count}) for count in (1, 2)],
        "/later": (api(status=404), api()),
        "/library.js": (javascript("1"), javascript("2")),
        "/words.txt": [
            Answer(word, content_type="text/plain") for word in ("\u0441\u0443\u043f", "\u0441\u043e\u043a")
        ],
    }
    site.update({path: old for path, (old, _) in versions.items()})
    other["/data"] = api(headers=cors)
    crawl()
    assert reused(again()) == {"/", *(f"/{name}" for name in pages)}

    site.update({path: new for path, (_, new) in versions.items()})
    other["/data"] = api()

    assert reused(again()) == {"/"}


def test_what_cannot_be_asked_for_again_is_rendered_and_no_secret_is_recorded(site, crawl, again, log):
    scripts = {
        "post": "fetch('/api', { method: 'POST' })",
        "socket": "new WebSocket(`ws://${location.host}/socket`)",
        "events": "new EventSource('/events')",
        "token": "fetch('/api', { headers: { Authorization: 'Bearer ' + 'secret-one' } })",
        "stored": "localStorage.me = 'secret-two'; fetch('/api?who=' + localStorage.me)",
        "buster": "fetch('/api?_=' + Date.now())",
    }
    site.update({f"/{name}": html(script=script) for name, script in scripts.items()})
    site["/"] = html(*scripts)
    site["/api"] = api()
    crawl()

    assert "secret-" not in log.read_text()
    assert reused(again()) == {"/"}
    assert len(site.asked("/api")) == 2 * 4


def test_the_pages_own_headers_and_todays_are_sent(site, crawl, again):
    site["/"] = html(script="fetch('/api', { headers: { 'X-Edition': 'north' } }).then(r => r.json()).then(link)")
    site["/api"] = lambda visit: api(f"/{visit.headers['X-Edition']}-{visit.headers['X-Team']}")
    crawl(header={"X-Team": "red"})

    assert again(header={"X-Team": "red"}).pages["/"].sources is not None
    assert [visit.headers["X-Edition"] for visit in site.asked("/api")] == ["north"] * 3
    assert list(again(header={"X-Team": "blue"}).links()) == ["/north-blue"]


def test_pages_that_depend_on_chance_are_all_loaded(site, crawl, log, cli, result):
    catalogue(site, f"if (location.pathname != '/') document.body.append(String(Math.random()).slice(-5)); {APP}")
    crawl()

    done = cli(site.url(), "-o", log, "--previous", log)

    assert reused(result()) == {"/"}
    assert "the date or on chance" in done.stderr


def test_a_later_sample_that_disagrees_withdraws_the_pages_of_its_kind(site, crawl, again, monkeypatch):
    catalogue(site, f"if (location.pathname == '/item/6') link('/' + Math.random()); {APP}")
    crawl(concurrency=1)
    draws = iter([1, 1, 1, 1, 0])
    monkeypatch.setattr("render_crawler._engine.previous.samples._GREATEST_CHANCE", 1)
    chance = SimpleNamespace(random=lambda: next(draws, 1))
    monkeypatch.setattr("render_crawler._engine.previous.reuse.random", SimpleNamespace(Random=lambda: chance))

    result = again(concurrency=1)

    assert reused(result) == {"/"}
    assert result.ok == {"/", *ITEMS}


def test_children_of_a_changed_page_see_what_it_stores(site, crawl, again):
    site["/"] = html("/b", script="fetch('/api').then(r => r.json()).then(path => localStorage.next = path)")
    site["/b"] = html(script="link(localStorage.next)")
    site["/api"] = api("/old")
    crawl()
    site["/api"] = api("/new")

    assert list(again().links("/b")) == ["/new"]


def test_a_changed_page_gets_what_reused_pages_above_it_would_have_written(site, crawl, again, monkeypatch):
    monkeypatch.setattr("render_crawler._engine.previous.samples.FIRST_SAMPLES", 0)
    site["/"] = html("/section", script="document.cookie = 'region=eu'; localStorage.visitor = Date.now()")
    site["/section"] = html("/between", "/file", script="sessionStorage.shop = 'north'")
    site["/between"] = html("/same", "/changed", script=";")
    site["/file"] = api()
    product = html(script="document.title = sessionStorage.shop + ' ' + document.cookie")
    site["/same"] = site["/changed"] = product
    crawl()

    assert reused(again()) == {"/", "/section", "/between", "/same", "/changed"}
    assert len(site.asked("/section")) == 2

    site["/changed"] = html("/walled", script="document.title = sessionStorage.shop + '! ' + document.cookie")
    site["/walled"] = lambda visit: html(status=200 if visit.headers["Cookie"] else 403)
    result = again()
    assert result.pages["/changed"].title == "north! region=eu" and "/walled" in result.ok
    assert reused(result) == {"/", "/section", "/between", "/same"}

    assert reused(again()) == {"/", "/section", "/between", "/same", "/changed", "/walled"}


@pytest.mark.parametrize(
    ("before", "after", "is_reused"),
    [
        ("document.cookie = 'offer=v1'", "document.cookie = 'offer=v2'", False),
        ("localStorage.offer = 'v1'", ";", False),
        ("localStorage.id = 'u' + Math.random()", "localStorage.id = 'v' + Math.random()", True),
    ],
)
def test_a_page_is_loaded_if_it_comes_with_other_state(before, after, is_reused, site, crawl, again, monkeypatch):
    monkeypatch.setattr("render_crawler._engine.previous.samples.FIRST_SAMPLES", 0)
    site |= {"/": html("/child", script=before), "/child": html(script=";")}
    crawl()
    site["/"] = html("/child", script=after)

    assert reused(again()) == ({"/child"} if is_reused else set())


def test_answers_that_differ_by_page_and_the_bodies_of_errors_count(site, crawl, again, monkeypatch):
    monkeypatch.setattr("render_crawler._engine.previous.samples.FIRST_SAMPLES", 0)
    version = "one"

    def for_page(visit):
        return version if visit.headers["Referer"].endswith("/b") else "one"

    show = "fetch('{}').then(answer => answer.text()).then(text => document.title = text.slice(0, 5))"
    site["/"] = html("/vary/a", "/vary/b", "/code/a", "/code/b", "/gone/a", "/gone/b", "/cookie")
    site |= dict.fromkeys(["/vary/a", "/vary/b"], html(script=show.format("/banner")))
    site |= dict.fromkeys(["/code/a", "/code/b"], html(body="<script src=/title.js></script>"))
    site |= {f"/gone/{name}": html(script=show.format(f"/error?{name}")) for name in "ab"}
    site["/cookie"] = lambda _: html(
        script="document.title = document.cookie", headers={"Set-Cookie": f"a={version}; Path=/cookie"}
    )
    site["/banner"] = lambda visit: Answer(for_page(visit), headers={"Vary": "Referer"})
    site["/title.js"] = lambda visit: javascript(f"document.title = '{for_page(visit)}'", headers={"Vary": "Referer"})
    site["/error"] = lambda visit: Answer(f"{for_page(visit)} at {time.time_ns()}", status=404)
    crawl(concurrency=1)
    version = "two"

    assert reused(again(concurrency=1)) == {"/", "/vary/a", "/code/a", "/gone/a"}


def test_todays_robots_txt_and_scope_apply(site, crawl, again):
    catalogue(site)
    site["/item/2"] = html(body='<iframe src="/inner"></iframe>', script=";")
    site["/inner"] = html()
    crawl()
    site.robots("Disallow: /item/1\nDisallow: /inner\nUser-agent: Googlebot\nDisallow: /api/item/3")
    site.visits.clear()

    result = again(exclude="/item/0")

    assert not site.requested & {"/item/0", "/api/item/0", "/item/1", "/api/item/1", "/inner"}
    assert reused(result) == {"/", *ITEMS[3:]}
    assert list(result.pages["/item/3"].audit.blocked_for_google) == [site.url("/api/item/3")]


def test_routes_of_an_app_depend_on_what_it_loaded_before(site, crawl, again):
    items = [f"/item/{number}" for number in range(14)]
    site.otherwise = SHELL
    site["/app.js"] = javascript("""
        const menu = fetch('/menu').then(answer => answer.json());
        async function show() {
          const data = await (await fetch('/api' + location.pathname)).json();
          const links = [...await menu, ...data];
          document.body.replaceChildren(document.title = 'Page ' + location.pathname);
          links.forEach(href => link(href));
        }
        addEventListener('popstate', show); show();""")
    site["/menu"] = api(["/"])
    site["/api/"] = api(items)
    site.update({f"/api{path}": api([]) for path in items})
    routed = {path for path, page in crawl(mode="auto", concurrency=1).pages.items() if page.loaded == "route"}
    assert routed

    site["/api/item/0"] = api(["/item/1"])
    assert reused(again(mode="auto")) >= routed - {"/item/0"}
    assert not reused(again()) & routed
    site["/menu"] = api(["/", "/item/2"])
    assert not reused(again(mode="auto"))


def test_a_page_from_plain_mode_depends_on_its_images(site, crawl, again):
    def picture(width):
        return Answer(
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="9"/>', content_type="image/svg+xml"
        )

    site["/"] = html(body='<img src="/a.svg">', script="onload = () => link('/w' + document.images[0].width)")
    site["/a.svg"] = picture(20)
    crawl(mode="plain")
    assert reused(again(mode="plain")) == {"/"}

    site["/a.svg"] = picture(30)

    assert list(again(mode="plain").links()) == ["/w30"]


def test_a_fragment_that_is_new_is_tried_and_an_old_route_is_kept(site, crawl, again):
    views = {"one": "The first view, with its own words.", "two": "Another view that says something else."}
    router = f"onhashchange = onload = () => main.textContent = {json.dumps(views)}[location.hash.slice(1)] ?? 'Start'"
    site["/app"] = html(body='<main id="main"></main>', script=router)
    site["/"] = scripted("/app#one")
    assert "/app#one" in crawl().ok
    assert reused(again()) == {"/", "/app", "/app#one"}

    site["/"] = scripted("/app#one", "/app#two")

    assert again().ok == {"/", "/app", "/app#one", "/app#two"}


def test_a_build_folder_is_reused_with_its_saved_files_at_todays_address(cli, tmp_path):
    build = tmp_path / "dist"
    build.mkdir()
    (build / "app.js").write_text("document.body.insertAdjacentHTML('beforeend', '<p>See <a href=b.html>more</a>')")
    for name in ("index", "b"):
        (build / f"{name}.html").write_text(f"<title>{name}</title><p>Page {name}</p><script src=app.js></script>")
    cli(build, "-o", "old/a.jsonl", "--save", "markdown")
    (build / "b.html").write_text("<title>Changed</title>")

    done = cli(build, "-o", "new/a.jsonl", "--save", "markdown", "--previous", "old/a.jsonl")

    records = map(json.loads, (tmp_path / "new/a.jsonl").read_text().splitlines())
    home, changed = (record for record in records if record["type"] == "page")
    assert (home["loaded"], changed["title"], home["links"][0]["url"]) == ("previous", "Changed", changed["url"])
    assert changed["url"] in (tmp_path / "new" / home["files"]["markdown"]).read_text()
    assert "Reused 1 of 2 pages" in done.stderr


def test_odd_values_among_the_old_sources_only_cost_a_full_load(site, crawl, again, log):
    odd_sources = [
        "no such digest",
        {"digest": "x", "target": "/\0 é"},
        {"digest": "x", "target": "http://["},
        {"digest": "x", "target": "file:///nothing"},
        {"digest": "x", "target": "/api", "kind": "unknown"},
        {"digest": "x", "target": "/api", "headers": {"a\n": "b\r\n"}},
        {"digest": "x", "target": "/api", "etag": "é\n"},
    ]
    paths = [f"/{number}" for number in range(len(odd_sources))]
    site |= {"/": html(*paths)} | dict.fromkeys(paths, html(script="link('/')"))
    crawl()
    records = [json.loads(line) for line in log.read_text().splitlines()]
    pages = [record for record in records if record["type"] == "page" and record["url"] != site.url()]
    for page, source in zip(pages, odd_sources, strict=True):
        page["sources"]["requests"] = [source]
    log.write_text("".join(json.dumps(record) + "\n" for record in records))

    result = again()

    assert result.ok == {"/", *paths} and reused(result) == {"/"}
