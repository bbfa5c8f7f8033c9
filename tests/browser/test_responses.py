"""When rendering, whatever Chromium would show is a page."""

import gzip
import hashlib
import re

import pytest
import trustme
from browser.transports import on_both_transports
from support.results import Result
from support.site import Answer, Site, api, html, javascript, one_after_another, plain, raw, scripted
from support.tls import http2_only_site, server_context, trust

from render_crawler import CrawlError, crawl_sync

HEAD = b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: text/html\r\n"
PAGE = b"<!doctype html><html><title>Served</title><script>document.title = 'Live'</script></html>"
XHTML = """<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title>Served</title>
    <script src="/empty.js"/><script><![CDATA[ if (1 < 2) document.title = "Live" ]]></script></head>
    <body><noscript>No</noscript><textarea/><h1><![CDATA[a < b]]></h1></body></html>"""
ISOLATING = {"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp"}
# Each has the title "Live" once its script has run.
SHOWN = {
    "header-name": raw(HEAD + "‘x’: 1\r\nno colon\r\na b: c\r\n\r\n".encode() + PAGE),
    "huge-header": raw(HEAD + b"X-Big: " + b"x" * 100_000 + b"\r\n\r\n" + PAGE),
    "bare-line-feeds": raw(b"HTTP/1.1 200\nContent-Type: text/html\nX-Folded: a\n b\n\n" + PAGE),
    "two-lengths": raw(HEAD + b"Content-Length: %d\r\n" % len(PAGE) * 2 + b"\r\n" + PAGE),
    "length-too-long": raw(HEAD + b"Content-Length: 9000\r\n\r\n" + PAGE),
    "length-too-short": raw(HEAD + b"Content-Length: %d\r\n\r\n" % len(PAGE) + PAGE + b"<!-- more -->"),
    "no-last-chunk": raw(HEAD + b"Transfer-Encoding: chunked\r\n\r\n%x\r\n" % len(PAGE) + PAGE + b"\r\n"),
    "chained": Answer(gzip.compress(gzip.compress(PAGE)), headers={"Content-Encoding": "gzip, x-gzip"}),
    "no-type": Answer(PAGE, content_type=None),
    "any-type": Answer(PAGE, content_type="*/*"),
    "type-without-semicolon": Answer(PAGE, content_type="text/html charset=utf-8"),
    "two-types": raw(HEAD.replace(b"text/html", b"text/plain") + b"Content-Type: text/html\r\n\r\n" + PAGE),
    "named-file": Answer(PAGE, headers={"Content-Disposition": "filename=a.html"}),
    "xhtml": Answer(XHTML, content_type="application/xhtml+xml"),
    "xhtml-as-xml": Answer(XHTML, content_type="text/xml"),
    "isolated": html(script="if (crossOriginIsolated) document.title = 'Live'", headers=ISOLATING),
    "tab-in-policy": html(script="try { eval('1') } catch { document.title = 'Live' }", headers={"Content-Security-Policy": "script-src\t'unsafe-inline'"}),
}  # fmt: skip
FILES = {
    "nosniff": Answer(PAGE, content_type=None, headers={"X-Content-Type-Options": "nosniff"}),
    "unknown-disposition": Answer(PAGE, headers={"Content-Disposition": "form-data"}),
    "xslt": Answer('<?xml-stylesheet type="text/xsl" href="/a.xsl"?><item/>', content_type="text/xml"),
    "endless-film": raw(HEAD.replace(b"text/html", b"video/mp4") + b"a b: c\r\n\r\n", b"x" * 65536),
}
TEXTS = {
    "shift_jis": "今月は休館日が変わります。本を返す場所は正面入口の左側にあります。",
    "euc_jp": "今月は休館日が変わります。本を返す場所は正面入口の左側にあります。",
    "gbk": "本月图书馆的开放时间有所调整，还书处在正门入口的左侧。",
    "cp1251": "В этом месяце меняется расписание работы городской библиотеки.",
    "cp1252": "Tickets cost £5 at the door",
}
OTHERS = {
    "cut": raw(HEAD + b"Content-Length: 9000\r\n\r\n<title>Half</title><script>1</script><p>of a pa"),
    "not-gzip": Answer(PAGE, headers={"Content-Encoding": "gzip"}),
    "endless": raw(HEAD + b"a b: c\r\n\r\n", b"x" * 65536),
    "noscript": html(head="<noscript><img src=p><h1>Turn on</h1></noscript>", body="<h1>Boots</h1>"),
}


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    texts = {codec: Answer(f"<title>{text}</title><p>{text * 8}".encode(codec), content_type="text/html") for codec, text in TEXTS.items()}  # fmt: skip
    # The texts come first, since a recent good page is asked for again when another fails.
    routes = {f"/{name}": route for name, route in (texts | SHOWN | FILES | OTHERS).items()}
    site = Site()
    # With an ordinary page after each, so that no odd one is taken for the habit of its server.
    site |= routes | {"/": html(*(link for path in routes for link in (path, f"{path}-next")))}
    site["/empty.js"] = javascript("")
    log = tmp_path_factory.mktemp("responses") / "log.jsonl"
    list(crawl_sync(site.url(), output=log, retries=0, save="html", concurrency=1))
    site.close()
    return site, Result(log, site.origin)


@pytest.mark.parametrize("name", SHOWN)
def test_what_chromium_shows_is_a_page(crawled, name):
    page = crawled[1].pages[f"/{name}"]

    assert (page.outcome, page.title, page.settled, page.detail) == ("ok", "Live", True, None)


@pytest.mark.parametrize("name", FILES)
def test_what_it_does_not_show_is_a_file(crawled, name):
    assert crawled[1].pages[f"/{name}"].outcome == "not_html"


@pytest.mark.parametrize("codec", TEXTS)
def test_an_undeclared_charset_is_found_without_a_second_request(crawled, codec):
    site, result = crawled

    assert (result.pages[f"/{codec}"].title, len(site.asked(f"/{codec}"))) == (TEXTS[codec], 1)


def test_xml_is_read_as_xml_on_both_sides(crawled):
    _, result = crawled
    xhtml = result.pages["/xhtml"]

    assert (xhtml.served.h1, xhtml.live.h1) == ("a < b", "a < b")
    assert "XSLT" in result.pages["/xslt"].detail


def test_a_broken_body_is_never_a_clean_page(crawled):
    pages = crawled[1].pages

    assert (pages["/cut"].title, pages["/cut"].settled, pages["/cut"].detail) == (
        "Half",
        False,
        "the body was cut short",
    )
    assert (pages["/not-gzip"].error, pages["/endless"].error) == ("connection", "too_large")


def test_noscript_is_no_part_of_the_live_or_the_saved_page(crawled):
    _, result = crawled
    page = result.pages["/noscript"]

    assert (page.served.h1, page.live.h1) == ("Turn on", "Boots")
    assert "Turn on" not in (result.log.parent / page.files["html"]).read_text()


def test_an_odd_server_is_not_asked_everything_twice_and_gets_its_secrets_and_cookies(site, crawl):
    site["/"] = site.otherwise = html("/a", "/b", headers={"a b": "c", "Set-Cookie": "seen=1"})
    site["/robots.txt"] = plain("User-agent: *\nDisallow: /b", headers={"a b": "c"})

    assert crawl(header=["X-Key: 1", "Cookie: sid=1"]).ok == {"/", "/a"}
    [headers] = [visit.headers for visit in site.asked("/a")]
    assert (headers["X-Key"], headers["Cookie"], "render-crawl" in headers["User-Agent"]) == (
        "1",
        "sid=1; seen=1",
        True,
    )


def test_every_kind_of_cookie(site, crawl):
    kept = [b"nameless", b"utf8=Jos\xc3\xa9", b"latin1=Jos\xe9", b"part=1; Secure; Partitioned", b"year=1; Expires=1 Jan 68 0:0:0"]  # fmt: skip
    dropped = [b"__Host-a=1", b"old=1; Expires=Thursday, 1 January 1970 0:0:1 UTC"]
    lines = b"".join(b"Set-Cookie: %s\r\n" % line for line in kept + dropped)
    site |= {"/": raw(HEAD + lines + b"\r\n<a href=/next>on</a>"), "/next": html()}

    crawl()

    sent = dict(site.asked("/next")[0].headers.raw_items())["Cookie"].encode("latin-1", "surrogateescape")
    assert (set(sent.split(b"; ")), len(site.asked("/"))) == ({line.split(b";")[0] for line in kept}, 1)


def digest_guard(answer):
    def md5(*parts):
        return hashlib.md5(":".join(parts).encode()).hexdigest()

    def route(visit):
        fields = dict(re.findall(r'(\w+)="([^"]*)"', visit.headers["Authorization"] or ""))
        if fields.get("response") == md5(md5("ann", "shop", "pw"), "n", md5(visit.method, visit.target)):
            return answer
        return plain(status=401, headers={"WWW-Authenticate": 'Digest realm="shop", nonce="n"'})

    return route


def test_digest_sign_in_reaches_pages_and_their_scripts(site, crawl):
    # Chromium has the whole origin to itself before the first challenge comes.
    site["/robots.txt"] = raw(b"HTTP/1.1 302 Found\r\na b: c\r\nLocation: /moved.txt\r\n\r\n")
    site["/moved.txt"] = one_after_another(plain(headers={"a b": "c"}), plain())
    site["/"] = digest_guard(html(body="<script src=/app.js></script>", script="1"))
    site |= {"/app.js": digest_guard(javascript("onload = () => link('/a')")), "/a": digest_guard(html())}

    assert crawl(site.url().replace("//", "//ann:pw@")).ok == {"/", "/a"}
    with pytest.raises(CrawlError, match="401"):
        crawl(site.url().replace("//", "//ann:wrong@"), fresh=True)


@on_both_transports
def test_a_server_that_speaks_only_http2(crawl):
    pages = {
        "/robots.txt": ("text/plain", "User-agent: *\nDisallow: /private"),
        "/sitemap.xml": ("text/xml", "<urlset><url><loc>/listed</loc></url></urlset>"),
        "/": ("text/html", scripted("/a", "/private").body),
        "/a": ("text/html", "<p>A"),
        "/listed": ("text/html", "<p>Listed"),
    }
    with http2_only_site(trustme.CA(), pages) as origin:
        assert crawl(origin, insecure=True, sitemaps=True).ok == {f"{origin}{path}" for path in ("/", "/a", "/listed")}


def test_an_authority_that_only_the_system_trusts(new_site, crawl, tmp_path, monkeypatch):
    authority = trustme.CA()
    trust(authority, tmp_path, monkeypatch)
    site, forged = new_site(tls=server_context(authority)), new_site(tls=server_context(trustme.CA()))
    app = "fetch('/api', {method: 'POST', body: 'q'}).then(r => r.json()).then(link)"
    scripts = f"<script src=/app.js defer></script><script src={forged.url('/a.js')}></script>"
    site["/"] = html(body=scripts, script="1", headers={"Set-Cookie": "a=1"})
    site |= {"/app.js": javascript(app), "/api": api("/next", headers={"Set-Cookie": "b=2"}), "/next": html()}

    [error] = crawl(site.url(), header="X-Key: 1").pages[site.url()].js_errors

    [post] = site.asked("/api")
    assert (post.body, post.headers["Cookie"], post.headers["X-Key"]) == (b"q", "a=1", "1")
    assert site.asked("/next")[0].headers["Cookie"] == "a=1; b=2"
    assert (forged.url("/a.js") in error, "bad certificate" in error, forged.visits) == (True, True, [])
