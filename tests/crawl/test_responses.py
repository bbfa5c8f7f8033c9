"""What a crawl without a browser makes of unusual servers. Where it is stricter, it names the cause."""

import gzip

import pytest
import trustme
from support.site import Answer, html, plain, raw
from support.tls import http2_only_site, server_context, trust

from render_crawler import CrawlError

HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"


def test_each_failure_names_its_cause(site, crawl):
    causes = {
        "/chain": (Answer(gzip.compress(b"<p>"), headers={"Content-Encoding": "x-gzip"}), "'x-gzip'"),
        "/not-gzip": (Answer("<p>plain", headers={"Content-Encoding": "gzip"}), "cannot be decompressed"),
        "/cut": (raw(HEAD + b"Content-Length: 100\r\n\r\nshort"), "cut short"),
        "/bad-name": (raw(HEAD + b"a b: secret\r\n\r\n<p>"), "not valid HTTP (invalid header token)"),
        "/http2": (raw(b"\x00\x00\x00\x04\x00\x00\x00\x00\x00"), "only HTTP/2"),
        "/digest": (plain(status=401, headers={"WWW-Authenticate": 'Digest realm="r", nonce="n"'}), "Digest sign-in"),
    }
    site |= {path: route for path, (route, _) in causes.items()} | {"/": html(*causes)}

    pages = crawl(site.url().replace("//", "//ann:pw@"), retries=0).pages

    assert {path: pages[path].detail for path, (_, cause) in causes.items() if cause not in pages[path].detail} == {}


def test_harmless_oddities_need_no_browser(site, crawl):
    xhtml = '<html xmlns="http://www.w3.org/1999/xhtml"><head><title>A page</title><script src="a"/></head></html>'
    odd = {
        "/many-headers": html(headers={f"X-{n}": n for n in range(300)}),
        "/no-compression": html(headers={"Content-Encoding": "none"}),
        "/last-type-counts": html(content_type="text/plain, text/html"),
        "/unknown-type": html(content_type="unknown/unknown"),
        "/xhtml-as-xml": Answer(xhtml, content_type="application/xml"),
        "/noscript": html(head="<noscript><meta http-equiv=refresh content='0;/'></noscript>"),
    }
    site |= odd | {"/": html(*odd)}

    result = crawl()

    assert {path: result.pages[path].title for path in result.ok} == dict.fromkeys(["/", *odd], "A page")


@pytest.mark.parametrize("content_type", [b"Content-Type: text/xml\r\n", b""], ids=["xml", "untyped"])
def test_an_endless_body_that_does_not_begin_as_a_page_is_not_downloaded(site, crawl, content_type):
    site |= {"/": html("/data"), "/data": raw(b"HTTP/1.1 200 OK\r\n" + content_type + b"\r\n<data>", b"x" * 65536)}

    assert crawl().pages["/data"].outcome == "not_html"


def test_a_name_under_localhost_is_this_machine_and_gets_a_navigations_headers(site, crawl):
    site["/"] = html()

    assert len(crawl(site.url().replace("127.0.0.1", "app.localhost")).ok) == 1
    headers = site.asked("/")[0].headers
    assert (headers["Sec-Fetch-Mode"], headers["Sec-Fetch-Site"], headers["Referer"]) == ("navigate", "none", None)


def test_a_trusted_authority_and_an_old_cipher(new_site, crawl, tmp_path, monkeypatch):
    authority = trustme.CA()
    trust(authority, tmp_path, monkeypatch)
    site = new_site(tls=server_context(authority, "AES128-SHA"))
    site["/"] = html()

    assert len(crawl(site.url()).ok) == 1


def test_an_unknown_issuer_and_http2_are_named(new_site, crawl):
    authority = trustme.CA()

    with pytest.raises(CrawlError, match="intermediate certificate"):
        crawl(new_site(tls=server_context(authority)).url())
    with http2_only_site(authority, {}) as origin, pytest.raises(CrawlError, match="only HTTP/2"):
        crawl(origin, insecure=True, fresh=True)
