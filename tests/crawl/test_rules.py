"""Order, limits, scope and politeness."""

import itertools
import threading

import pytest
from support.site import Answer, html, plain, redirect

from render_crawler import CrawlError
from render_crawler._http import robots_cache

TREE = {"/": html("/a", "/b"), "/a": html("/a1"), "/b": html("/b1"), "/a1": html("/a2"), "/b1": html(), "/a2": html()}


def test_breadth_first_and_depth_first_with_parent_and_depth(site, crawl):
    site |= TREE

    assert crawl(concurrency=1).order == ["/", "/a", "/b", "/a1", "/b1", "/a2"]
    result = crawl(concurrency=1, order="dfs")
    assert result.order == ["/", "/a", "/a1", "/a2", "/b", "/b1"]
    assert (result.pages["/a2"].depth, result.pages["/a2"].parent) == (3, site.url("/a1"))


def test_max_pages_is_exact_and_nothing_beyond_it_is_requested(site, crawl):
    pages = [f"/p{n}" for n in range(30)]
    site |= {"/": html("/gone", "/moved", *pages), "/moved": redirect("/p0")} | dict.fromkeys(pages, html(pause=0.02))

    result = crawl(max_pages=10)

    assert (len(result.ok), len(site.requested & set(pages)), result.reason) == (10, 9, "max_pages")


def test_max_time_leaves_what_was_under_way_in_the_queue(site, crawl):
    site |= {"/": html("/slow"), "/slow": html(pause=60)}

    result = crawl(max_time="1500ms")

    assert (result.ok, result.queued, result.reason) == ({"/"}, {"/slow"}, "max_time")


def test_a_redirect_adds_no_depth_and_a_shorter_way_brings_deep_pages_back(site, crawl):
    site |= {
        "/": html("/a", "/hop"),
        "/a": html("/b"),
        "/b": html("/c"),
        "/c": html("/d"),
        "/d": html("/e"),
        "/e": html(),
    }
    site["/hop"] = redirect("/c")

    result = crawl(max_depth=3, order="dfs", concurrency=1)

    assert (result.pages["/e"].depth, result.skipped) == (3, {})


def test_include_and_exclude_spare_the_start_url(site, crawl):
    site |= TREE

    result = crawl(include="/a", exclude=["2$", "/$"])

    assert (result.ok, result.skipped) == ({"/", "/a", "/a1"}, {"/b": "excluded", "/a2": "excluded"})


def test_own_pages_come_before_outside_ones_whose_robots_txt_is_read_too(site, new_site, crawl):
    outside = new_site(host="127.0.0.2")
    outside |= {"/": html("/no")}
    outside.robots("Disallow: /no")
    site |= TREE | {"/": html(outside.url(), "/a")}

    assert crawl().skipped == {outside.url(): "scope"} and not outside.visits
    result = crawl(scope="any", fresh=True)
    assert (result.order, result.skipped) == (["/", "/a", "/a1", "/a2", outside.url()], {outside.url("/no"): "robots"})


def test_a_start_url_that_redirects_takes_the_scope_along_but_not_the_secrets(site, new_site, crawl):
    old = new_site()
    old["/"] = redirect(site.url(), 301)
    site |= TREE

    assert crawl(old.url(), max_pages=1, header={"X-Key": "1"}).ok == {"/"}
    assert crawl(old.url()).ok == set(TREE)
    assert not any(visit.headers["X-Key"] for visit in site.visits)


@pytest.mark.parametrize(("status", "allowed"), [(404, True), (403, True), (429, False), (500, False)])
def test_what_the_status_of_robots_txt_allows(site, crawl, result, status, allowed):
    site |= {"/robots.txt": plain(status=status), "/": html()}

    if allowed:
        assert crawl().ok == {"/"}
    else:
        with pytest.raises(CrawlError, match=r"robots\.txt cannot be read"):
            crawl(retries=0)
        assert (result().skipped, site.asked("/")) == ({"/": "robots_unreachable"}, [])


def test_robots_agent_and_ignoring_robots_txt(site, crawl):
    site |= TREE | {"/robots.txt": plain("User-agent: Googlebot\nDisallow: /a\n\nUser-agent: *\nDisallow: /b")}

    assert crawl(robots_agent="Googlebot", user_agent="Mine/1").skipped == {"/a": "robots"}
    assert {visit.headers["User-Agent"] for visit in site.visits} == {"Mine/1"}
    assert crawl(ignore_robots_txt=True, fresh=True).ok == set(TREE)


def test_robots_txt_is_read_again_when_it_is_old(site, crawl, monkeypatch):
    monkeypatch.setattr(robots_cache, "LIFETIME_SECONDS", 0.5)

    def slow_page_that_changes_the_rules(_):
        site.robots("Disallow: /b")
        return html("/b", pause=0.6)

    site |= {"/": slow_page_that_changes_the_rules, "/b": html()}

    assert crawl().skipped == {"/b": "robots"}


@pytest.mark.parametrize(("rules", "options"), [("", {"delay": 0.3}), ("Crawl-delay: 0.3", {"delay": 0.01})])
def test_requests_are_spaced(site, crawl, rules, options):
    site |= TREE
    site.robots(rules)

    crawl(**options)

    times = [visit.time for visit in site.visits if visit.path in TREE]
    assert times[-1] - times[0] > 0.25 * (len(TREE) - 1)


def test_per_host_limit(site, crawl):
    pair, counts = threading.Barrier(2), {"now": 0, "most": 0}

    def counted(visit):
        counts["now"] += 1
        pair.wait(20)
        visit.closing.wait(0.05)
        counts["most"] = max(counts.values())
        pair.wait(20)
        counts["now"] -= 1
        return html()

    site["/"], site.otherwise = html(*(f"/p{n}" for n in range(8))), counted

    assert len(crawl(per_host=2).ok) == 9
    assert counts["most"] == 2


def test_files_and_errors_are_recorded_as_what_they_are(site, crawl):
    site |= {
        "/pdf": Answer("%PDF", content_type="application/pdf"),
        "/download": html(headers={"Content-Disposition": "attachment"}),
        "/empty": Answer(status=204),
        "/gone": Answer(status=410),
        "/untyped": Answer("<!DOCTYPE html>", content_type=None),
    }
    site["/"] = html(*itertools.islice(site, 1, None))

    pages = crawl().pages

    assert {path: (page.outcome, page.status) for path, page in pages.items()} == {
        "/": ("ok", 200),
        "/pdf": ("not_html", 200),
        "/download": ("not_html", 200),
        "/empty": ("not_html", 204),
        "/gone": ("http_error", 410),
        "/untyped": ("ok", 200),
    }


def test_a_cookie_bounce_is_no_loop_even_for_pages_that_share_the_gate(site, crawl):
    site["/gate"] = redirect("/a", Set_Cookie="in=1")
    site["/"] = html("/a", "/b", "/c")
    site.otherwise = lambda visit: html() if visit.headers["Cookie"] else redirect("/gate")

    assert crawl(max_pages=2, concurrency=1, order="dfs").ok == {"/", "/a"}
    assert crawl().ok == {"/", "/a", "/b", "/c"}
    assert crawl(fresh=True).ok == {"/", "/a", "/b", "/c"}


def test_sitemaps_add_orphans_and_one_bad_file_is_only_a_notice(site, cli, log, result):
    def listing(root, tag, *paths):
        entries = "".join(f"<{tag}><loc>{site.url(p)}</loc><lastmod>2026-01-05</lastmod></{tag}>" for p in paths)
        return Answer(f"<{root}>{entries}</{root}>", content_type="text/xml")

    site |= TREE | {"/orphan": html(), "/loop.xml": redirect("/index.xml")}
    site["/index.xml"] = listing("sitemapindex", "sitemap", "/loop.xml", "/missing.xml", "/no.xml", "/pages.xml")
    site["/pages.xml"] = listing("urlset", "url", "/a1", "/orphan", "/no")
    site.robots(f"Disallow: /no\nSitemap: {site.url('/index.xml')}")

    done = cli(site.url(), "-o", log, "--sitemaps", "--mode", "static", "--concurrency", 1)

    assert (result().ok, result().skipped) == ({*TREE, "/orphan"}, {"/no": "robots"})
    assert (result().pages["/a1"].depth, result().pages["/orphan"].parent) == (2, None)
    assert {result().short(r.url) for r in result().of("queued") if r.lastmod == "2026-01-05"} == {"/a1", "/orphan"}
    assert "missing.xml answered with status 404" in done.stderr and not site.asked("/no.xml")


def test_sitemaps_are_read_after_all_start_urls_in_either_order(site, crawl):
    site |= TREE | {"/sitemap.xml": plain(site.url("/orphan")), "/orphan": html()}

    result = crawl([site.url("/a"), site.url("/b")], sitemaps=True, order="dfs", concurrency=1, max_time=30)

    assert (result.order[:2], result.order[-1], result.reason) == (["/a", "/b"], "/orphan", "finished")


def test_a_refused_sitemap_does_not_stop_the_pages_whatever_wait_it_asks_for(site, crawl):
    site |= {"/": html("/a"), "/a": html(), "/sitemap.xml": plain(status=403, headers={"Retry-After": "3600"})}

    assert crawl(sitemaps=True).ok == {"/", "/a"}
