"""What a rendered page's record says."""

from browser.transports import on_both_transports
from support.site import Answer, api, html, javascript, plain, redirect, scripted

from render_crawler import compare


def test_each_link_says_on_which_side_it_is(site, crawl):
    body = "<a id=a href=/removed>x</a><noscript><a href=/fallback>x</a></noscript><a href=/both rel=nofollow>Both</a>"
    site["/"] = html(body=f"{body}<template><a href=/inert></a></template>", script="a.remove(); link('/added')")
    site.otherwise = html()

    result = crawl()

    sides = [(path, link.static, link.rendered) for path, link in result.links().items()]
    assert sides == [
        ("/removed", True, False),
        ("/fallback", True, False),
        ("/both", True, True),
        ("/added", False, True),
    ]
    assert (result.links()["/both"].text, result.links()["/both"].rel) == ("Both", "nofollow")
    assert (result.pages["/"].loaded, result.pages["/added"].loaded) == ("browser", "http")
    assert all(len(site.asked(path)) == 1 for path in result.ok)
    assert all("render-crawl/" in visit.headers["User-Agent"] for visit in site.visits)


def test_words_of_a_link_or_a_heading_end_where_a_block_does(site, crawl):
    card = "<style>b {}</style><h3>Bo<b>ots</b></h3><p>For rock<br>and bog</p><noscript><img src=a.png></noscript>"
    body = f"<h1>All<br>boots</h1><a id=a href=/served>{card}</a>"
    site["/"] = html(body=body, script="link('/added').innerHTML = a.innerHTML")
    site.otherwise = html()

    result = crawl()

    assert [link.text for link in result.links().values()] == ["Boots For rock and bog"] * 2
    assert result.pages["/"].served.h1 == result.pages["/"].live.h1 == "All boots"


@on_both_transports
def test_facts_before_and_after_scripts_with_errors_and_forbidden_requests(site, crawl):
    site.robots("Disallow: /api")
    site["/api"] = api()
    site["/"] = html(
        title="Before",
        head="<link rel=canonical href=/c><meta name=description content=Told>",
        body="<h1>One two</h1>",
        script="document.title = 'After'; document.body.append('three'); fetch('/api'); missing()",
        headers={"X-Robots-Tag": "noarchive"},
    )

    page = crawl().pages["/"]

    assert (page.served.title, page.live.title, page.title) == ("Before", "After", "After")
    assert (page.served.words, page.live.words, page.live.h1) == (2, 3, "One two")
    assert (page.live.canonical, page.live.description, page.live.robots) == (site.url("/c"), "Told", "noarchive")
    assert page.js_errors == ["Uncaught ReferenceError: missing is not defined"]
    assert page.blocked == [site.url("/api")]


@on_both_transports
def test_no_kind_of_redirect_reaches_what_robots_txt_forbids(site, new_site, crawl):
    outside = new_site()
    site.robots("Disallow: /no")
    site |= {
        "/http": redirect("/no/1"),
        "/header": html(headers={"Refresh": "0; url=/no/2"}),
        "/meta": html(head="<meta http-equiv=refresh content='1;URL=\"/no/3\"'>"),
        "/script": html("/kept", script="setTimeout(() => location.replace('/no/4'), 2000)"),
        "/added-meta": html(script="document.head.innerHTML += '<meta http-equiv=refresh content=3;/no/5>'"),
        "/away": html(script=f"location = '{outside.url()}'"),
    }
    site["/"] = html(*(path for path in site if path != "/robots.txt"))

    result = crawl()

    assert result.skipped == {**{f"/no/{n}": "robots" for n in range(1, 6)}, outside.url(): "scope"}
    assert not outside.visits and not [path for path in site.requested if path.startswith("/no")]
    assert {path: link.via for path, link in result.links("/script").items()} == {
        "/kept": "anchor",
        "/no/4": "script_redirect",
    }
    assert (result.pages["/script"].outcome, result.pages["/script"].redirect_to) == ("redirect", site.url("/no/4"))


def test_a_page_that_only_rewrites_its_address_is_ok(site, crawl):
    site |= {"/": html(script="history.replaceState(null, '', '/home'); link('a')"), "/home": html()}

    result = crawl()

    assert (result.pages["/"].outcome, result.pages["/"].final_url) == ("ok", site.url("/home"))
    assert result.links()["/home"].via == "script_redirect"


@on_both_transports
def test_popups_frames_and_prefetching_do_not_get_round_the_rules(site, new_site, crawl):
    outside = new_site()
    rules = '{"prefetch": [{"urls": ["/no/%s"]}]}'
    site.robots("Disallow: /no")
    site |= {"/wait": api(pause=0.7), "/hop": redirect("/no/hop")}
    site["/"] = html(
        head=f"<link rel=prefetch href=/no/link><script type=speculationrules>{rules % 'served'}</script>",
        body=f"<iframe src=/no/frame></iframe><iframe src=/hop></iframe><iframe src={outside.url()}></iframe>"
        "<form action=/no/form target=_blank></form><object data=/no/object type=text/html></object>",
        script="open('/no/popup'); Object.assign(link('/no/blank'), { target: '_blank' }).click(); document.forms[0].submit();"
        "Object.assign(link('/no/file'), { download: 'a' }).dispatchEvent(new MouseEvent('click'));"
        "Object.assign(link('/no/tab'), { target: 'other' }).dispatchEvent(new MouseEvent('click'));"
        f"document.head.append(Object.assign(document.createElement('script'), {{ type: 'speculationrules', text: '{rules % 'added'}' }}));"
        "fetch('/wait')",
    )

    result = crawl()

    assert [path for path in site.requested if path.startswith("/no")] == [] and outside.visits == []
    assert (result.pages["/"].outcome, result.skipped["/no/popup"], result.links()["/no/frame"].via) == (
        "ok",
        "robots",
        "frame",
    )


@on_both_transports
def test_cookies_pass_both_ways_between_scripts_and_documents(site, crawl):
    site["/"] = html(
        script="document.cookie = 'page=2'; link('/' + document.cookie.slice(0, 8))", headers={"Set-Cookie": "served=1"}
    )
    site["/served=1"] = html(script="document.cookie = 'served=; max-age=0'; link('/fetches')")
    site["/fetches"] = html(script="fetch('/api').then(() => link('/last'))")
    site["/api"] = api(headers={"Set-Cookie": "api=3; HttpOnly"})

    crawl()

    assert site.asked("/served=1")[0].headers["Cookie"] == "served=1; page=2"
    assert site.asked("/last")[0].headers["Cookie"] == "page=2; api=3"


def test_a_page_that_sets_a_cookie_and_reloads_is_loaded_again(site, crawl):
    challenge = html(script="document.cookie = 'human=1'; location.reload()")
    site["/"] = lambda visit: html("/a") if visit.headers["Cookie"] else challenge

    result = crawl(max_depth=0)

    assert (result.order, list(result.links())) == (["/"], ["/a"])


def test_old_encodings_give_the_same_links_on_both_sides(site, crawl):
    page = "<meta charset=shift_jis><title>東京</title><a href='/駅?q=駅'>x</a><script>1</script>"
    site |= {"/": Answer(page.encode("shift_jis"), content_type="text/html")}

    result = crawl(max_depth=0)

    assert result.pages["/"].title == "東京"
    assert [(path, link.static, link.rendered) for path, link in result.links().items()] == [
        ("/%E9%A7%85?q=%89w", True, True)
    ]


def test_half_a_character_from_a_script_does_not_break_the_log(site, crawl):
    site["/"] = html(script="document.title = 'a\\ud83d'; link('/a').textContent = '\\udc00'; throw '\\ud800'")

    result = crawl(max_depth=0)

    assert (result.pages["/"].title, result.links()["/a"].text) == ("a\ufffd", "\ufffd")


@on_both_transports
def test_shared_scripts_come_from_the_cache(site, crawl):
    site |= {
        "/": html(*(f"/p{n}" for n in range(8))),
        "/app.js": javascript("", headers={"Cache-Control": "max-age=99"}),
    }
    site.otherwise = html(body="<script src=/app.js></script>")

    assert len(crawl(concurrency=1).ok) == 9
    assert len(site.asked("/app.js")) == 1


@on_both_transports
def test_block_and_trackers_and_strict_robots(site, new_site, crawl):
    cdn = new_site()
    cdn.robots("Disallow: /")
    site.robots("Disallow: /api")
    wanted = ["/api", "/matomo.php", "/chat", cdn.url("/lib")]
    site["/"] = html(script=f"for (const url of {wanted}) fetch(url).catch(() => 0); navigator.sendBeacon('/beacon')")
    site.otherwise = plain()

    page = crawl(block="chat", strict_robots=True).pages["/"]

    assert (site.requested, cdn.requested) == ({"/robots.txt", "/"}, {"/robots.txt"})
    assert set(page.blocked) == {site.url("/api"), cdn.url("/lib")}
    crawl(allow_trackers=True, fresh=True)
    assert {"/api", "/matomo.php", "/chat", "/beacon"} <= site.requested


@on_both_transports
def test_browser_settings_reach_the_page(site, crawl, tmp_path):
    (tmp_path / "c.toml").write_text(
        '[browser]\nviewport = { width = 400, height = 700 }\nlocale = "de-DE"\ntimezone_id = "Asia/Tokyo"\ncolor_scheme = "dark"'
    )
    shown = "innerWidth, navigator.language, new Date().getTimezoneOffset(), matchMedia('(prefers-color-scheme: dark)').matches"
    site["/"] = scripted(script=f"document.title = [{shown}]")

    assert crawl(config="c.toml").pages["/"].title == "400,de-DE,-540,true"


def test_a_page_that_renames_itself_on_every_load_is_not_copied_for_ever(site, crawl):
    site["/"] = html(script="history.replaceState(null, '', '?t=' + Math.random())")

    result = crawl(max_pages=10)

    assert (len(result.ok), list(result.skipped.values())) == (2, ["trap"])


def test_a_page_that_insists_on_a_dropped_parameter_is_read_with_it(site, crawl):
    site["/"] = html(script="location.search ? link('/php') : location.replace('?utm_source=x')")
    site |= {"/php": redirect("/php?PHPSESSID=1"), "/php?PHPSESSID=1": html()}

    assert crawl().ok == {"/", "/php"}


def test_a_prefix_scope_holds_for_frames_and_the_probe(site, crawl):
    site |= {"/docs": redirect("/docs/"), "/docs/": html(body="<iframe src=/outside></iframe>", script=";")}

    assert crawl(site.url("/docs"), scope="prefix").skipped == {"/outside": "scope"}
    assert not site.asked("/outside") and site.probes[0].path.startswith("/docs/")


def test_a_cookie_header_joins_the_cookies_that_the_page_sets(site, crawl):
    site["/"] = html(script="document.cookie = 'xsrf=2'; fetch('/api')")

    crawl(header="Cookie: sid=1")

    assert site.asked("/api")[0].headers["Cookie"] == "sid=1; xsrf=2"


def test_a_missing_script_is_named_before_the_errors_that_it_causes(site, crawl):
    site["/"] = html(body="<script src=/jquery.js></script>", script="$()")

    assert crawl().pages["/"].js_errors == [
        f"The script {site.url('/jquery.js')} answered with status 404",
        "Uncaught ReferenceError: $ is not defined",
    ]


def test_a_dead_hash_route_is_a_soft_404(site, crawl, log):
    show = "m.textContent = { '': 'Welcome', '#/a': 'All about A' }[location.hash] ?? 'No such page'"
    site["/"] = html("#/a", "#/dead", body="<main id=m></main>", script=show)

    crawl()

    assert [finding.url for finding in compare(log).findings if finding.kind == "soft_404"] == [site.url("/#/dead")]


def test_a_frame_that_include_leaves_out_is_not_requested(site, crawl):
    site["/"] = html(body="<iframe src=/other></iframe><iframe src=/docs/frame></iframe>", script=";")
    site.otherwise = html()

    result = crawl(include="/docs")

    assert result.skipped == {"/other": "excluded"}
    assert site.requested == {"/robots.txt", "/", "/docs/frame"}


def test_strict_robots_holds_back_a_script_whose_origin_answers_robots_txt_with_429(site, new_site, crawl):
    cdn = new_site()
    cdn["/robots.txt"] = plain(status=429)
    cdn["/lib.js"] = javascript("")
    site["/"] = html(body=f"<script src={cdn.url('/lib.js')}></script>")

    page = crawl(strict_robots=True, retries=0).pages["/"]

    assert cdn.requested == {"/robots.txt"}
    assert page.blocked == [cdn.url("/lib.js")]
