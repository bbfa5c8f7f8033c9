"""What a crawl records for `bots`, and --as."""

import json
import random

import pytest
from support.bot_sites import RUNS_SCRIPTS, BotSite
from support.results import verdicts_by_bot
from support.site import Answer, api, html, javascript, plain, redirect, scripted, web_socket

TALL = "<div style='height: 3000px'></div>"


def prose(seed, words=70):
    pick = random.Random(seed)
    return " ".join("".join(pick.choices("abcdefghiklmnoprstuw", k=6)) for _ in range(words))


def from_data(*addresses, **parts):
    script = f"""for (const address of {json.dumps(addresses)}) fetch(address).then(answer => answer.json())
        .then(data => {{ m.append(data.text ?? ''); data.links?.forEach(href => link(href)) }})"""
    return html(body="<main id=m></main>", script=script, **parts)


def with_scripts(*addresses):
    return "<main id=m></main>" + "".join(f"<script src={address}></script>" for address in addresses)


@pytest.fixture
def verdicts(log, site):
    return lambda: verdicts_by_bot(log, site.origin)


def serve(spec, path, site):
    with_sort = lambda *sorts: [target for target, sort in spec.links.items() if sort in sorts]  # noqa: E731
    tags = lambda rules: "".join(f'<meta name="{agent}" content="{rule}">' for agent, rule in rules)  # noqa: E731
    anchors = [f"<a href={target} rel=nofollow>on</a>" for target in with_sort("nofollow", "nofollow lifted")]
    script = f"""
        const anchor = href => document.querySelector(`a[href="${{href}}"]`);
        {with_sort("nofollow lifted")}.forEach(href => anchor(href).removeAttribute('rel'));
        {with_sort("nofollow added")}.forEach(href => anchor(href).rel = 'nofollow');
        {with_sort("scripted")}.forEach(href => link(href));
        document.head.insertAdjacentHTML('beforeend', {json.dumps(tags(spec.scripted_rules))});
        m.append({json.dumps(prose(path) if spec.text == "scripted" else "")});"""
    if with_sort("scroll"):
        script += (
            f"addEventListener('scroll', () => {with_sort('scroll')}.forEach(href => link(href)), {{once: true}});"
        )
    if with_sort("data"):
        site[f"/api{path}"] = api({"text": prose(path) if spec.text == "data" else "", "links": with_sort("data")})
        script += f"""fetch('/api{path}').then(answer => answer.json())
            .then(data => {{ m.append(data.text); data.links.forEach(href => link(href)) }})"""
    body = f"{''.join(anchors)}<main id=m>{prose(path) if spec.text == 'served' else ''}</main>{TALL}"
    site[path] = html(*with_sort("served", "nofollow added"), head=tags(spec.served_rules), body=body, script=script)


def test_a_crawl_of_a_random_site_gives_the_verdicts_of_the_oracle(site, crawl, verdicts):
    model = BotSite(seed=3, size=20)
    for path, spec in model.pages.items():
        if spec.redirect_to:
            site[path] = redirect(spec.redirect_to)
        else:
            serve(spec, path, site)
    site["/robots.txt"] = plain(model.robots_txt)
    listed = "".join(f"<url><loc>{site.url(path)}</loc></url>" for path in model.sitemap)
    site["/sitemap.xml"] = Answer(f"<urlset>{listed}</urlset>", content_type="application/xml")

    crawl(sitemaps=True)

    assert verdicts() == {bot: model.verdicts(bot) for bot in RUNS_SCRIPTS}


def test_a_forbidden_request_is_blamed_only_with_evidence(site, new_site, crawl, verdicts, log):
    other = new_site(host="127.0.0.2")
    other.robots("Disallow: /")
    shared = {"Access-Control-Allow-Origin": "*"}
    other |= {"/story": api({"text": prose("other")}, headers=shared), "/chat": api({}, headers=shared)}
    site["/robots.txt"] = plain("User-agent: Googlebot\nDisallow: /closed/\nUser-agent: bingbot\nDisallow: /none")
    site["/closed/story"] = api({"text": "Überall blühen Veilchen, während Vögel fröhlich zwitschern. " * 9})
    site |= {"/closed/ping": api({}), "/open/story": api({"text": prose("open")})}
    site["/closed/app.js"] = javascript(f"m.append('{prose('app')}')")
    site["/closed/look.css"] = Answer("", content_type="text/css")
    site["/socket"] = web_socket(prose("socket", words=15))
    expected = {
        "/needs": (from_data("/closed/story", "/open/none"), "content", "readable"),
        "/may-need": (from_data("/closed/ping", "/open/story"), "unknown", "readable"),
        "/styled": (
            from_data("/open/story", head="<link rel=stylesheet href=/closed/look.css>"),
            "readable",
            "readable",
        ),
        "/bundle": (html(body="<main id=m></main><script src=/closed/app.js></script>"), "content", "readable"),
        "/served": (html(body=prose("served"), script="fetch('/closed/ping')"), "readable", "readable"),
        "/foreign": (from_data(other.url("/story")), "content", "content"),
        "/widget": (from_data(other.url("/chat"), "/open/story"), "readable", "readable"),
        "/live": (
            html(
                body="<main id=m></main>", script="new WebSocket('/socket').onmessage = event => m.append(event.data)"
            ),
            "content",
            "readable",
        ),
    }
    site["/open/none"] = api({})
    down = new_site(host="127.0.0.3")
    down |= {"/robots.txt": plain(status=503), "/story": other["/story"]}
    other["/app.js"] = javascript(f"m.append('{prose('app')}')")
    site |= {"/closed/slight.js": javascript(";"), "/open/slight.js": javascript(";")}
    site["/open/app.js"] = other["/app.js"]
    site["/closed/index"] = site["/open/story"]
    site["/worker.js"] = javascript("fetch('/closed/story').then(answer => answer.json()).then(postMessage)")
    site["/closed/leave.js"] = javascript("location.replace('/landing')")
    site |= {"/leaves": html(head="<script src=/closed/leave.js></script>"), "/landing": html(body=prose("landing"))}
    doubtful_for_google = {
        "/twice": from_data("/closed/index", "/open/story"),
        "/inline": html(body=with_scripts("/closed/slight.js"), script=f"m.append('{prose('inline')}')"),
        "/beside": html(body=with_scripts("/closed/slight.js", "/open/app.js")),
        "/worker": html(body=with_scripts(), script="new Worker('/worker.js').onmessage = e => m.append(e.data.text)"),
    }
    expected |= {path: (page, "unknown", "readable") for path, page in doubtful_for_google.items()}
    expected["/cdn"] = (html(body=with_scripts("/open/slight.js", other.url("/app.js"))), "unknown", "unknown")
    expected["/down"] = (from_data(down.url("/story")), "unknown", "unknown")
    site |= {path: page for path, (page, _google, _bing) in expected.items()}
    site["/"] = html(*expected, "/leaves")

    for options in ({}, {"previous": log}):
        crawl(**options)

        table = verdicts()
        assert {path: (table["googlebot"][path], table["bingbot"][path]) for path in expected} == {
            path: row[1:] for path, row in expected.items()
        }
        assert table["applebot"]["/needs"] == "content"
        assert (table["googlebot"]["/landing"], table["bingbot"]["/landing"]) == ("links", "readable")


def test_a_page_that_an_app_routes_to_depends_on_the_apps_scripts(site, crawl, verdicts):
    texts = {f"/item/{number}": prose(number) for number in range(12)}
    site["/robots.txt"] = plain("User-agent: bingbot\nDisallow: /app.js")
    site["/app.js"] = javascript(
        f"const texts = {json.dumps(texts)}; (onpopstate = () => m.textContent = texts[location.pathname] ?? 'Home')()"
    )
    shell = html(*texts, body="<main id=m></main><script src=/app.js></script>")
    site |= dict.fromkeys(["/", *texts], shell)

    result = crawl(mode="auto", concurrency=1)

    assert "route" in {page.loaded for page in result.pages.values()}
    assert {verdicts()["bingbot"][path] for path in texts} == {"content"}


def test_googlebot_has_a_tall_window_and_neither_scrolls_nor_remembers(site, crawl, verdicts):
    site["/"] = html(
        "/on-scroll",
        "/in-view",
        "/next",
        script="localStorage.seen = document.cookie = 'seen=1'; new WebSocket('/socket').onmessage = () => link('/sent')",
    )
    wide = "<meta name=viewport content='width=device-width'>"
    site["/on-scroll"] = html(head=wide, body=TALL * 5, script="onscroll = () => link('/scrolled')")
    observer = "new IntersectionObserver(([seen]) => seen.isIntersecting && link('/seen')).observe(end)"
    site["/in-view"] = html(head=wide, body=f"{TALL}<p id=end>End", script=observer)
    site["/next"] = html(script="if (localStorage.seen || document.cookie || document.referrer) link('/remembered')")
    site["/socket"] = web_socket("hello")
    site |= {path: html(title=path) for path in ("/scrolled", "/seen", "/remembered", "/sent")}

    assert len(crawl().ok) == 8
    table = verdicts()
    assert [table["googlebot"][path] for path in ("/scrolled", "/seen")] == ["links", "unknown"]

    site.visits.clear()
    assert crawl(as_="Googlebot").ok == {"/", "/on-scroll", "/in-view", "/next", "/seen"}
    assert not site.asked("/socket")
    assert all("Googlebot/2.1" in visit.headers["User-Agent"] for visit in site.visits)


def test_a_bot_that_renders_makes_no_forbidden_request(site, crawl):
    site["/robots.txt"] = plain("User-agent: Googlebot\nDisallow: /api\nDisallow: /b\nUser-agent: *\nDisallow: /a$")
    site |= {"/": scripted("/a", "/b", script="fetch('/api').then(() => link('/c'))"), "/api": api()}
    site |= {"/a": html(), "/b": html(), "/c": html()}

    assert crawl(as_="applebot").ok == {"/", "/a"}
    assert not site.asked("/api")
