"""A sitemap that is given as a start URL."""

import gzip

import pytest
from support.site import Answer, hang_up, html, one_after_another, plain, redirect, scripted

from render_crawler import CrawlError
from render_crawler._analysis.analysis import Analysis
from render_crawler._analysis.crawl_index import CrawlIndex
from render_crawler._output.export.sitemap import Sitemap
from render_crawler._output.sentences import caveats
from render_crawler._output.why import explain


def listing(*urls, root="urlset", tag="url"):
    entries = "".join(f"<{tag}><loc>{url}</loc></{tag}>" for url in urls)
    return Answer(f"<{root}>{entries}</{root}>", content_type="text/xml")


def index(*urls):
    return listing(*urls, root="sitemapindex", tag="sitemap")


@pytest.fixture
def site(site):
    site |= {"/a": html("/linked"), "/b": html(), "/linked": html()}
    site["/maps/pages"] = listing(site.url("/a"), site.url("/b"))
    return site


PAGES = {"/a", "/b", "/linked"}


@pytest.mark.parametrize("content_type", ["text/xml", "text/html", "application/octet-stream", None])
def test_under_any_content_type(site, crawl, content_type):
    xml = site["/maps/pages"].body
    bodies = {
        "/xml": f'<br><b>Notice</b>: from PHP\n<?xml version="1.0"?><?xml-stylesheet href="a.xsl"?>{xml}',
        "/zipped": gzip.compress(xml.encode("utf-16")),
        "/lines": f"{site.url('/a')}\r\n{site.url('/b')}\r\n",
        "/feed": '<feed><entry><link href="/a"/></entry><entry><link href="/b"/></entry></feed>',
    }
    for path, body in bodies.items():
        site[path] = Answer(body, content_type=content_type)
        assert crawl(site.url(path), fresh=True).ok == PAGES, path


@pytest.mark.parametrize("mode", ["render", "auto", "plain"])
def test_with_a_browser(site, crawl, mode):
    site["/b"] = scripted("/c")
    site["/c"] = html()
    site["/s.xml.gz"] = Answer(gzip.compress(site["/maps/pages"].body.encode()), content_type="application/gzip")

    assert crawl(site.url("/s.xml.gz"), mode=mode, concurrency=1).ok == {*PAGES, "/c"}


def test_an_index_behind_a_redirect_that_lists_a_sitemap_as_a_page(site, crawl):
    site |= {"/old": redirect("/index"), "/index": index("/more"), "/more": listing("/maps/pages")}

    assert crawl(site.url("/old"), sitemaps=True).ok == PAGES


def test_a_redirect_to_a_storage_service(site, new_site, crawl):
    storage = new_site(host="127.0.0.2")
    storage["/1"] = site["/maps/pages"]
    site["/sitemap.xml"] = redirect(storage.url("/1"))

    assert crawl(site.url("/sitemap.xml")).ok == PAGES


def test_a_linked_sitemap_and_a_file_that_is_none_are_not_read(site, crawl):
    site |= {"/": html("/maps/pages"), "/notes": plain(f"{site.url('/a')}\nand so on\n{site.url('/b')}\n")}

    assert crawl([site.url(), site.url("/notes")]).ok == {"/"}
    assert len(site.asked("/notes")) == 1


def test_the_scope_goes_along_within_the_domain_only(site, new_site, crawl, log):
    same_domain, foreign = new_site(), new_site(host="127.0.0.2")
    same_domain["/s"] = listing(site.url("/a"), site.url("/b"), foreign.url("/c"))

    result = crawl(same_domain.url("/s"), exclude="/b")

    assert result.ok == {"/a", "/linked"}
    assert result.skipped == {"/b": "excluded", foreign.url("/c"): "scope"}
    [pieces] = Sitemap(CrawlIndex(log)).files(None).values()
    assert site.url("/linked") in "".join(pieces)


def test_include_judges_the_listed_pages_and_not_the_sitemap(site, crawl):
    assert crawl(site.url("/maps/pages"), include="/b$").ok == {"/b"}


def test_a_prefix_scope_is_the_folder_of_the_listed_pages(site, crawl):
    site |= {"/maps/docs": listing("/docs/one", "/docs/old/two"), "/docs/one": html("/docs/three", "/b")}
    site |= {"/docs/old/two": html(), "/docs/three": html()}

    assert crawl(site.url("/maps/docs"), scope="prefix").skipped == {"/b": "scope"}


def test_a_log_that_is_cut_anywhere_continues(site, new_site, crawl, log):
    entrance = new_site()
    entrance |= {"/old": redirect("/index"), "/index": index(site.url("/maps/pages"))}
    crawl(entrance.url("/old"))
    lines = log.read_bytes().splitlines(keepends=True)

    for cut in range(len(lines)):
        log.write_bytes(b"".join(lines[:cut]))
        assert crawl(entrance.url("/old")).ok == PAGES, f"cut after line {cut}"


def test_the_page_limit_leaves_the_listed_pages_for_the_next_run(site, crawl):
    site["/"] = html()
    starts = [site.url("/maps/pages"), site.url()]

    assert crawl(starts, max_pages=1).reason == "max_pages"
    assert crawl(starts).ok == {"/", *PAGES}
    assert len(site.asked("/")) == 1


def test_a_part_of_an_index_that_is_down_at_first_is_tried_as_a_page_is(site, crawl):
    site |= {"/c": html(), "/part": one_after_another(plain(status=500), listing("/c"))}
    site["/index"] = index("/part", "/maps/pages")

    assert crawl(site.url("/index"), retries=0).ok == {*PAGES, "/c"}


def test_a_part_of_an_index_that_never_answers_leaves_the_crawl_incomplete(site, crawl, log):
    site |= {"/c": html(), "/part": hang_up, "/index": index("/part", "/maps/pages")}

    assert crawl(site.url("/index"), retries=0).ok == PAGES
    assert not Analysis(log).coverage.complete

    site["/part"] = listing("/c")
    assert crawl(site.url("/index"), retry_failed=True).ok == {*PAGES, "/c"}


def test_one_that_answers_only_the_request_that_recognises_it(site, crawl, log):
    sitemap = site["/maps/pages"]
    site["/"] = html()
    starts = [site.url("/maps/pages"), site.url()]

    site["/maps/pages"] = one_after_another(sitemap, plain(status=500), sitemap)
    assert crawl(starts, retries=0).ok == {"/", *PAGES}

    site["/maps/pages"] = one_after_another(sitemap, plain(status=500), sitemap, plain(status=500))
    assert crawl(starts, retries=0, fresh=True).pages["/maps/pages"].outcome == "failed"
    assert not Analysis(log).coverage.complete


def test_one_that_an_earlier_run_loaded_as_a_linked_file(site, crawl):
    site |= {"/": html("/maps/pages", "/b", "/linked")}
    crawl(max_pages=2, per_host=1)

    assert crawl(site.url("/maps/pages")).ok == {"/", *PAGES}


def test_max_depth_counts_from_each_listed_page_though_they_link_to_each_other(site, crawl):
    site |= {"/a": html("/b"), "/b": html("/linked")}

    assert crawl(site.url("/maps/pages"), max_depth=1, per_host=1).ok == PAGES


def test_the_page_limit_does_not_hide_what_the_sites_own_sitemap_lists(site, crawl):
    site |= {"/": html(), "/sitemap.xml": site["/maps/pages"]}

    result = crawl(sitemaps=True, max_pages=1)

    assert (result.reason, result.queued) == ("max_pages", {"/a", "/b"})


def test_when_no_page_comes_of_it_the_error_says_why(site, new_site, crawl):
    foreign = new_site(host="127.0.0.2")
    site |= {"/empty": listing(), "/foreign": listing(foreign.url("/a")), "/broken": listing("/later")}
    messages = {"/empty": "leads to none", "/foreign": f"give {foreign.url()} as a start", "/broken": "later answered"}
    for path, words in messages.items():
        with pytest.raises(CrawlError, match=words):
            crawl(site.url(path), fresh=True)

    site["/later"] = html()
    assert crawl(site.url("/broken")).ok == {"/later"}


def orphans(analysis):
    return {analysis.index.short_url(finding.url) for finding in analysis.findings if finding.kind == "orphan"}


def test_without_a_home_page_no_page_is_called_an_orphan(site, crawl, log):
    crawl(site.url("/maps/pages"), sitemaps=True)
    analysis = Analysis(log)

    assert not orphans(analysis) and analysis.why_unjudged("orphan")
    assert any("each listed page counts as reached" in caveat for caveat in caveats(analysis))
    assert f"  {site.url('/a')}  (in the sitemap)" in explain(log, "/linked")
    assert "Read as a sitemap." in explain(log, "/maps/pages")


@pytest.mark.parametrize("more_starts", [[], ["/"]])
def test_orphans_are_judged_from_the_home_page(site, crawl, log, more_starts):
    site |= {"/": html("/a"), "/linked": html("/")}
    crawl([site.url(path) for path in ["/maps/pages", *more_starts]])
    analysis = Analysis(log)

    assert orphans(analysis) == {"/b"} and not analysis.why_unjudged("orphan")
