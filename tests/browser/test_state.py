"""A page gets the cookies and storage of its chain of parents, and nothing that an unrelated page wrote."""

import itertools
import json

import pytest
from support.results import Result
from support.site import Answer, Site, api, html, javascript, redirect

from render_crawler import crawl_sync

OPEN_DATABASE = """const database = () => new Promise(done => {
  const opening = indexedDB.open('app');
  opening.onupgradeneeded = () => opening.result.createObjectStore('items');
  opening.onsuccess = () => done(opening.result) });
const store = async mode => (await database()).transaction('items', mode).objectStore('items');
const stored = key => store().then(items => new Promise(done => items.get(key).onsuccess = e => done(e.target.result)));"""

# How each kind of state is written, and how it is read.
KINDS = {
    "script-cookie": ("document.cookie = 'a=es; path=/'", "/a=(\\w+)/.exec(document.cookie)?.[1]"),
    "data-cookie": ("await fetch('/set-cookie')", "/b=(\\w+)/.exec(document.cookie)?.[1]"),
    "worker-cookie": ("await new Promise(done => new Worker('/fetcher.js').onmessage = done)", "/b=(\\w+)/.exec(document.cookie)?.[1]"),
    "local": ("localStorage.lang = 'es'", "localStorage.lang"),
    "session": ("sessionStorage.setItem('lang', 'es')", "sessionStorage.lang"),
    "database": (
        "(await store('readwrite')).put(new Map([['at', [new Date(0), new Uint8Array([7]), 'es']]]), 'lang')",
        "await stored('lang').then(map => map?.get('at')).then(at => at?.[0].getTime() === 0 && at[1][0] === 7 ? at[2] : null)",
    ),
    "database-by-worker": (
        "await new Promise(done => new Worker('/writer.js').onmessage = done)",
        "await stored('worker')",
    ),
}  # fmt: skip
NEVER_PASSED_ON = {
    "cache": (
        "await (await caches.open('a')).put('/x', new Response('es'))",
        "await (await caches.match('/x'))?.text()",
    )
}


def running(code, *links):
    return html(*links, script=f"{OPEN_DATABASE} (async () => {{ {code} }})()")


@pytest.fixture(scope="module", params=["render", "plain"])
def titles(request, tmp_path_factory):
    """In one tab, each reader that is no descendant of the writer comes straight after one that is."""
    kinds = KINDS | NEVER_PASSED_ON
    site, log = Site(), tmp_path_factory.mktemp("state") / "log.jsonl"
    site["/"] = html(*(f"/{name}/{page}" for name in kinds for page in ("writer", "unrelated")))
    site["/set-cookie"] = api(headers={"Set-Cookie": "b=es; Path=/"})
    site["/fetcher.js"] = javascript("fetch('/set-cookie').then(() => postMessage(0))")
    site["/writer.js"] = javascript(
        f"{OPEN_DATABASE} store('readwrite').then(items => items.put('es', 'worker').transaction.oncomplete = () => postMessage(0))"
    )  # fmt: skip
    for name, (write, read) in kinds.items():
        site[f"/{name}/writer"] = running(write, "between")
        site[f"/{name}/between"] = html("reader", script=";")
        site[f"/{name}/reader"] = site[f"/{name}/unrelated"] = running(f"document.title = ({read}) ?? 'none'")
    for _ in crawl_sync(
        site.url(), output=log, mode=request.param, order="dfs", concurrency=1 if request.param == "render" else 6
    ):
        pass
    site.close()
    return {path: page.title for path, page in Result(log, site.origin).pages.items()}


@pytest.mark.parametrize("name", KINDS)
def test_what_a_page_writes_reaches_its_descendants_alone(titles, name):
    assert (titles[f"/{name}/reader"], titles[f"/{name}/unrelated"]) == ("es", "none")


def test_a_cache_reaches_no_other_page(titles):
    assert (titles["/cache/reader"], titles["/cache/unrelated"]) == ("none", "none")


def cookies_of(visit):
    return dict(pair.split("=") for pair in (visit.headers["Cookie"] or "").split("; ") if pair)


def saved_state(tmp_path, site, cookies=(), **origin):
    saved = [{"name": name, "value": value, "domain": "127.0.0.1", "path": "/"} for name, value in cookies]
    (tmp_path / "state.json").write_text(json.dumps({"cookies": saved, "origins": [{"origin": site.origin, **origin}]}))
    return "state.json"


def test_a_renewed_sign_in_is_shared_but_a_changed_language_or_a_lost_sign_in_is_not(site, crawl, tmp_path):
    site["/"] = html("/renews", "/spanish", "/forgets", "/last")
    site["/renews"] = html(headers={"Set-Cookie": "member=b81f"})
    site["/spanish"] = html("/below", headers={"Set-Cookie": "lang=es"})
    site["/forgets"] = html(headers={"Set-Cookie": "member=; Max-Age=0"})
    site.otherwise = html()
    state = saved_state(tmp_path, site, [("member", "a47c"), ("lang", "en")])

    crawl(mode="static", concurrency=1, storage_state=state)

    assert cookies_of(site.asked("/last")[0]) == {"member": "b81f", "lang": "en"}
    assert cookies_of(site.asked("/below")[0]) == {"member": "b81f", "lang": "es"}


def test_a_session_from_a_header_is_replaced_by_its_renewal(site, crawl):
    site |= {"/": html("/renews", "/last"), "/renews": html(headers={"Set-Cookie": "sid=new"}), "/last": html()}

    crawl(mode="static", concurrency=1, header="Cookie: sid=old")

    assert site.asked("/last")[0].headers["Cookie"] == "sid=new"


def test_a_saved_state_gives_its_databases_and_a_token_that_one_page_renews_reaches_all(site, crawl, tmp_path):
    records = [
        {"key": "plain", "value": "Ada"},
        {"keyEncoded": {"d": "2020-01-01T00:00:00.000Z"}, "valueEncoded": ["o", "since", ["a", {"bi": "1815"}]]},
        {"key": "older", "valueEncoded": {"o": [{"k": "tags", "v": {"a": [{"v": "NaN"}], "id": 2}}], "id": 1}},
    ]
    database = {"name": "app", "version": 3, "stores": [{"name": "items", "autoIncrement": False, "records": records}]}
    state = saved_state(tmp_path, site, localStorage=[{"name": "token", "value": "first"}], indexedDB=[database])
    site["/"] = html("/renews", "/last")
    site["/renews"] = html(script="localStorage.token = 'second'")
    site["/last"] = running(
        "document.title = [localStorage.token, await stored('plain'),"
        "(await stored(new Date('2020-01-01'))).since[0], (await stored('older')).tags[0]]"
    )

    assert crawl(concurrency=1, storage_state=state).pages["/last"].title == "second,Ada,1815,NaN"


def test_cookies_do_not_pile_up_along_a_chain_and_its_session_stays(site, crawl):
    def photo(visit):
        number = int(visit.path[1:])
        if len(visit.headers["Cookie"]) > 8190 or "visit" not in cookies_of(visit):
            return Answer(status=400)
        return html(f"/{number + 1}" if number < 60 else "/", headers={"Set-Cookie": f"seen_{number}={'a' * 400}"})

    site["/"] = html("/1", headers={"Set-Cookie": "visit=1"})
    site.otherwise = photo

    assert len(crawl(mode="static", no_traps=True).ok) == 61
    assert "seen_59" in cookies_of(site.asked("/60")[0])


def test_a_gate_that_sends_everybody_to_one_page_is_passed(site, crawl):
    site["/"] = html("/a", "/b", "/c")
    site["/gate"] = redirect("/welcome", Set_Cookie="age=ok")
    site["/welcome"] = html()
    site.otherwise = lambda visit: html() if visit.headers["Cookie"] else redirect("/gate")

    for concurrency in (1, 8):
        assert crawl(mode="static", concurrency=concurrency, fresh=True).ok == {"/", "/a", "/b", "/c", "/welcome"}


def test_a_further_attempt_has_the_cookie_of_the_first(site, crawl):
    site["/"] = lambda visit: html() if visit.headers["Cookie"] else Answer(status=500, headers={"Set-Cookie": "try=2"})

    assert crawl(mode="static").ok == {"/"}


def test_the_parent_is_the_referrer_even_across_a_redirect(site, crawl):
    site |= {"/": html("/list?page=2"), "/list": html("/old"), "/old": redirect("/new")}
    site["/new"] = html(script="document.title = document.referrer")

    result = crawl()

    assert site.asked("/")[0].headers["Referer"] is None
    assert site.asked("/new")[0].headers["Referer"] == result.pages["/new"].title == site.url("/list?page=2")


def test_auto_mode_moves_no_app_that_remembers_a_choice_but_does_not_mind_a_counter(site, crawl):
    paths = [f"/item/{number}" for number in range(24)]
    paths.insert(14, "/item/spanish")
    names = ["".join(letters) for letters in itertools.product("abcde", repeat=2)]
    site.otherwise = html(
        body="<main id=view></main>",
        script=f"""const paths = {json.dumps(paths)}, names = {json.dumps(names)}; let lang = localStorage.lang ?? 'en';
        function show() {{
          if (location.pathname.endsWith('spanish')) localStorage.lang = lang = 'es';
          document.cookie = `seen=${{location.pathname}}; path=/`;
          view.textContent = document.title = `${{lang}} ${{names[paths.indexOf(location.pathname)]}}`;
          if (location.pathname === '/') for (const path of paths) link(path, view);
        }}
        show(); onpopstate = show""",
    )

    pages = crawl(mode="auto", concurrency=1).pages

    assert [path for path, page in pages.items() if page.title.startswith("es")] == ["/item/spanish"]
    assert any(page.loaded == "route" for page in pages.values())
