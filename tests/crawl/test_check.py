"""--check: what is asked, how often and how politely, and what counts as dead."""

from collections import Counter
from itertools import pairwise

import pytest
from support.site import Answer, html, never, plain, redirect

from render_crawler import CrawlError, compare

IMAGE = Answer(b"GIF89a", content_type="image/gif")


@pytest.fixture
def far(new_site):
    return new_site(host="127.0.0.2")


@pytest.fixture
def found(log, site):
    """The sources of each finding of a kind."""

    def short(url):
        return url.removeprefix(site.origin)

    return lambda kind: {short(f.url): list(map(short, f.sources)) for f in compare(log).findings if f.kind == kind}


def test_an_outside_link_is_dead_only_if_it_is_so_for_everybody(site, far, new_site, crawl, found):
    closed = new_site()
    closed.close()
    far |= {f"/{status}": plain(status=status) for status in (200, 400, 401, 403, 404, 410, 429, 500, 503, 999)}
    far |= {"/moved": redirect("/200"), "/moved-away": redirect("/404"), "/loop": redirect("/loop"), "/slow": never}
    far["/picky.pdf"] = lambda visit: plain(status=405 if visit.method == "HEAD" else 200)
    site["/"] = html(*(far.url(path) for path in far if path != "/robots.txt"), closed.url(), "/out")
    site["/out"] = redirect(far.url("/missing"))

    result = crawl(check="external", retries=0, timeout=2)

    dead = [far.url(path) for path in ("/404", "/410", "/500", "/moved-away", "/missing")]
    assert set(found("broken_external_link")) == {*dead, closed.url()}
    assert found("broken_external_link")[far.url("/missing")] == ["/", "/out"]
    assert result.ok == {"/"}
    assert Counter(visit.target for visit in far.visits).most_common(2) == [("/picky.pdf", 2), ("/robots.txt", 1)]


def test_another_site_gets_its_pace_its_rules_and_no_secret(site, far, crawl, tmp_path):
    far.robots("Disallow: /private\nCrawl-delay: 0.2")
    far.otherwise = html("/deeper")
    far["/detour"] = redirect("/private/too")
    links = [far.url(path) for path in ("/a", "/a#part", "/b", "/private", "/detour", "/excluded", "/logout")]
    site |= {"/": html("/other", *links), "/other": html(*links)}
    cookie = '{"name": "s", "value": "secret", "domain": "127.0.0.2", "path": "/"}'
    (tmp_path / "state.json").write_text(f'{{"cookies": [{cookie}]}}')

    crawl(check="external", exclude="excluded", header="X-Token: secret", storage_state="state.json")

    asked = far.visits[1:]
    assert [visit.target for visit in asked] == ["/a", "/b", "/detour"]
    assert all(later.time - earlier.time > 0.1 for earlier, later in pairwise(asked))
    assert not any("secret" in str(visit.headers) for visit in far.visits)


def test_a_host_that_keeps_turning_us_away_is_left_alone(site, far, crawl, found):
    far.otherwise = plain(status=429)
    site["/"] = html(*(far.url(f"/{number}") for number in range(20)))

    result = crawl(check="external", retries=0)

    assert len(far.visits) == 4
    assert ({record.outcome for record in result.of("checked")}, found("broken_external_link")) == ({"unknown"}, {})


def test_assets_are_followed_through_style_sheets_and_asked_for_once(site, crawl, found):
    body = "<img src=/fine.gif><img src=/gone.gif alt=Boots><img src=/blocked.gif><img src=/count?page=%s>"
    page = html("/other", head="<link rel=stylesheet href=/css/a.css>", body=body)
    site |= {path: Answer(page.body % site.url(path)) for path in ("/", "/other")} | {"/fine.gif": IMAGE}
    site["/css/a.css"] = Answer("@import 'b.css'; p { background: url(../fine.gif) }", content_type="text/css")
    site["/css/b.css"] = Answer("@import 'a.css'; @font-face { src: url(gone.woff2) }", content_type="text/css")

    crawl(check="assets", block="blocked")

    assert found("broken_asset") == {"/gone.gif": ["/", "/other"], "/css/gone.woff2": ["/css/b.css"]}
    assert set(Counter(visit.target for visit in site.visits).values()) == {1}
    assert not site.asked("/blocked.gif") and not site.asked("/count")


def test_canonical_and_hreflang_targets_are_read_but_not_crawled(site, far, crawl, found):
    site["/"] = html("/a", "/b", head=f"<link rel=alternate hreflang=de href={far.url('/de')}>")
    site |= {"/a": html(head="<link rel=canonical href=/hidden>"), "/b": html(head="<link rel=canonical href=/a>")}
    site["/hidden"] = html("/deeper", headers={"X-Robots-Tag": "googlebot: noindex"})
    far["/de"] = html()

    assert crawl(check="canonicals").ok == {"/", "/a", "/b"}

    assert (list(found("canonical_invalid")), list(found("hreflang_invalid"))) == (["/a"], ["/"])
    assert (len(site.asked("/a")), site.asked("/deeper")) == (1, [])


def test_a_check_that_is_added_later_covers_earlier_pages_or_says_that_it_cannot(site, far, cli, log, found):
    site |= {"/": html("/a", far.url("/gone"), body="<img src=/gone.gif>"), "/a": html()}
    command = site.url(), "-o", log, "--mode", "static"
    cli(*command, "--max-pages", 1)

    done = cli(*command, "--check", "all")

    assert "--check assets cannot cover those pages" in done.stderr
    assert list(found("broken_external_link")) == [far.url("/gone")]
    assert set(compare(log).not_checked) >= {"broken_asset", "broken_anchor"}


def test_checks_that_run_out_of_time_go_on_in_the_next_run(site, far, crawl, log, found):
    far |= {"/first": html(), "/second": never}
    site["/"] = html(far.url("/first"), far.url("/second"))

    assert crawl(check="external", max_time=2).reason == "max_time"
    assert "stopped before" in compare(log).not_checked["broken_external_link"]

    del far["/second"]
    assert crawl(check="external").reason == "finished"
    assert list(found("broken_external_link")) == [far.url("/second")]
    assert (len(site.asked("/")), len(far.asked("/first"))) == (1, 1)


def test_a_kind_that_there_is_not_is_refused(crawl):
    with pytest.raises(CrawlError, match="--check must be one of assets, anchors, external, canonicals, all"):
        crawl(check="assets,images")


def test_the_log_knows_every_url_that_a_sitemap_lists_and_says_so_once(site, crawl, found):
    site |= {"/": html("/hidden", "/b"), "/hidden": html(head="<meta name=robots content=noindex>"), "/b": html()}
    entries = "".join(f"<url><loc>{site.url(path)}</loc></url>" for path in ("/", "/hidden"))
    site["/sitemap.xml"] = Answer(f"<urlset>{entries}</urlset>", content_type="text/xml")
    crawl(sitemaps=True, max_pages=2)

    result = crawl(sitemaps=True)

    assert [list(map(result.short, record.pages)) for record in result.of("listed")] == [["/", "/hidden"]]
    assert list(found("sitemap_conflict")) == ["/hidden"]


def test_the_log_says_that_a_sitemap_has_hreflang(site, crawl):
    entry = f'<url><loc>{site.url()}</loc><xhtml:link rel="alternate" hreflang="de" href="/de"/></url>'
    site |= {"/": html(), "/sitemap.xml": Answer(f"<urlset>{entry}</urlset>", content_type="text/xml")}

    assert any(record.has_hreflang for record in crawl(sitemaps=True).of("listed"))
