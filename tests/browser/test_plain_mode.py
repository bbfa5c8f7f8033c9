"""Plain mode is an ordinary tab in which the crawl's rules still hold, and fast tabs hand pages to it."""

import pytest
from support.results import Result
from support.site import Site, api, html, javascript, redirect

from render_crawler import crawl_sync
from render_crawler._browser.page.handover import CHECK_EVERY, Handover, Suspicion

TEXT = "<p>Enough words to show that this page is not an empty shell.</p>"
TAKES_CONTROL = "oninstall = () => skipWaiting(); onactivate = event => event.waitUntil(clients.claim());"
ONCE_CONTROLLED = "navigator.serviceWorker.register('/sw.js'); navigator.serviceWorker.oncontrollerchange = () =>"


def requesting(*urls):
    return f"Promise.allSettled({list(urls)}.map(url => fetch(url, {{ mode: 'no-cors' }})))"


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    site, other, log = Site(), Site(host="127.0.0.2"), tmp_path_factory.mktemp("plain") / "log.jsonl"
    site.robots("Disallow: /private")
    other.robots("Disallow: /private")
    site.otherwise = other.otherwise = api()
    own_requests = requesting(
        "/by-worker", "/private/precached", "/excluded", "/blocked", "/logout", "/matomo.php", other.url("/by-worker")
    )
    site |= {
        "/": html("/worker", "/shared-worker", "/frames", "/reloads", "/corner"),
        "/corner": html(body=f"<div style='position:fixed;inset:0' onmouseover='document.title = 1'>{TEXT}</div>"),
        "/worker": html(
            body=TEXT,
            script=f"{ONCE_CONTROLLED} {{ fetch('/private/data').then(() => link('/after'));"
            "document.body.appendChild(document.createElement('iframe')).src = '/private/frame' }",
        ),
        "/sw.js": javascript(
            f"{TAKES_CONTROL} addEventListener('install', event => event.waitUntil({own_requests}));"
            "onfetch = event => event.respondWith(fetch(event.request))"
        ),
        "/shared-worker": html(body=TEXT, script="new SharedWorker('/shared.js').port.onmessage = () => link('/after')"),
        "/shared.js": javascript(
            f"onconnect = e => {requesting('/by-shared', '/blocked')}.then(() => e.ports[0].postMessage(0))"
        ),
        "/reloads": html(
            body=TEXT,
            script=f"if (navigator.serviceWorker.controller) link('/after'); else {{ {ONCE_CONTROLLED} location.reload() }}",
        ),
        "/frames": html(
            body=TEXT
            + "".join(f"<iframe src={other.url(path)}></iframe>" for path in ("/frame", "/private", "/excluded", "/hop")),
            script="onmessage = event => link(event.data)",
        ),
        "/inner": html(script="fetch('/by-inner-frame')"),
    }  # fmt: skip
    other["/frame"] = html(
        body=f"<iframe src={site.url('/inner')}></iframe>",
        script=f"{requesting(site.url('/by-frame'), '/blocked')}.then(() => parent.postMessage('/after', '*'))",
    )
    other["/hop"] = redirect(site.url("/by-redirect"))
    options = {"header": "X-Key: secret", "exclude": "/excluded", "block": "/blocked", "max_depth": 1}
    for _ in crawl_sync(site.url(), output=log, mode="plain", **options):
        pass
    yield site, other, Result(log, site.origin)
    site.close()
    other.close()


@pytest.mark.parametrize("path", ["/worker", "/shared-worker", "/frames", "/reloads"])
def test_workers_and_foreign_frames_run(crawled, path):
    site, _, result = crawled
    page = result.pages[path]

    assert "/after" in result.links(path)
    assert (page.loaded, page.plain, page.settled) == ("browser", "--mode plain", True)
    assert len(site.asked(path)) == 1


def test_no_pointer_rests_on_the_page(crawled):
    _, _, result = crawled
    assert result.pages["/corner"].title == "A page"


def test_the_rules_reach_workers_and_foreign_frames(crawled):
    site, other, _ = crawled
    refused = {"/private", "/private/precached", "/private/frame", "/excluded", "/blocked", "/logout", "/matomo.php"}

    assert not (site.requested | other.requested) & refused
    # What the page itself needs is let through, as it is without a service worker.
    assert site.asked("/private/data")


def test_secrets_go_with_the_sites_own_workers_but_not_with_what_a_stranger_asks_for(crawled):
    site, other, _ = crawled

    def key_of(path):
        return {visit.headers["X-Key"] for visit in site.asked(path)}

    # The browser may ask again by itself, to check for an update.
    assert site.asked("/sw.js")[0].headers["X-Key"] == "secret"
    assert key_of("/by-worker") == key_of("/by-shared") == {"secret"}
    assert key_of("/by-frame") == key_of("/inner") == key_of("/by-inner-frame") == key_of("/by-redirect") == {None}
    assert other.asked("/by-worker") and not any(visit.headers["X-Key"] for visit in other.visits)
    assert all("render-crawl/" in visit.headers["User-Agent"] for visit in site.visits + other.visits)


def test_a_page_is_handed_over_with_its_reason_and_the_summary_counts_it(site, cli, log, result):
    site["/"] = html("/mocked", "/simple", "/stuck", body=TEXT)
    site["/stuck"] = html(body="Loading", script=";")
    site["/mocked"] = html(body=TEXT, script=f"{ONCE_CONTROLLED} fetch('/api').then(r => r.json()).then(link)")
    site["/sw.js"] = javascript(f"{TAKES_CONTROL} onfetch = event => event.respondWith(Response.json('/after'))")
    site["/simple"] = html(body=TEXT, script=";")

    done = cli(site.url(), "-o", log, "--max-depth", 1)

    pages = result().pages
    assert (pages["/mocked"].plain, pages["/simple"].plain) == ("it uses a service worker", None)
    assert "/after" in result().links("/mocked") and len(site.asked("/mocked")) == 1
    assert "2 pages loaded in plain mode, which is slower: " in done.stderr
    assert "it uses a service worker (1)" in done.stderr and "it looked unfinished (1)" in done.stderr
    assert f"One is {site.url('/stuck')} (it still says that it is loading)" in done.stderr


def test_a_page_that_leaves_for_want_of_a_frame_is_handed_over_too(site, new_site, crawl):
    other = new_site(host="127.0.0.2")
    other["/silent"] = html(script="parent.postMessage('/inside', '*')")
    site["/"] = html(
        body=f"{TEXT}<iframe src={other.url('/silent')}></iframe>",
        script="const giveUp = setTimeout(() => location = '/login', 4000);"
        "onmessage = event => { clearTimeout(giveUp); link(event.data) }",
    )

    result = crawl(max_depth=0)

    assert (result.pages["/"].outcome, "/inside" in result.links()) == ("ok", True)


def test_wait_gives_real_time_beyond_the_timeout(site, crawl):
    site["/"] = html(body=TEXT, script="setTimeout(() => link('/late'), 5500)")

    page = crawl(wait="6s", timeout=4, max_depth=0).pages["/"]

    assert ([link.url for link in page.links], page.settled) == ([site.url("/late")], True)


def test_a_suspicion_is_set_aside_for_a_kind_of_page_until_a_check_differs():
    notices = []
    handover = Handover(notices.append)
    suspicion = Suspicion("https://a.test", ("it uses a service worker",), frozenset(), is_certain=False)
    for number in range(3):
        assert handover.needs_plain_mode(f"https://a.test/item/{number}", suspicion)
        handover.learn(f"https://a.test/item/{number}", suspicion, agreed=True)

    checked = [handover.needs_plain_mode("https://a.test/item/x", suspicion) for _ in range(CHECK_EVERY)]

    assert checked == [False] * (CHECK_EVERY - 1) + [True]
    assert handover.needs_plain_mode("https://a.test/news/x", suspicion)
    assert handover.needs_plain_mode("https://a.test/item/x", suspicion._replace(circumstances=frozenset({"an error"})))
    handover.learn("https://a.test/item/x", suspicion, agreed=False)
    assert handover.needs_plain_mode("https://a.test/item/y", suspicion)
    assert "Up to 20 others were read without it" in notices[0]


def test_a_service_worker_of_a_build_folder_runs_under_its_public_address(crawl, tmp_path):
    build = tmp_path / "dist"
    build.mkdir()
    (build / "index.html").write_text(html(body=TEXT, script=f"{ONCE_CONTROLLED} link('/after')").body)
    (build / "sw.js").write_text("importScripts('/more.js')")
    (build / "more.js").write_text(TAKES_CONTROL)

    page = crawl("./dist", base_url="https://shop.example", max_depth=0).pages["https://shop.example/"]

    assert ([link.url for link in page.links], page.js_errors) == (["https://shop.example/after"], [])
