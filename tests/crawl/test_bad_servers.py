import gzip

import pytest
from support.site import Answer, hang_up, html, never, one_after_another, plain, raw

from render_crawler import CrawlError
from render_crawler._engine import outages

HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
BAD = {
    "endless": (raw(HEAD + b"\r\n", b"x" * 65536), "too_large"),
    "bomb": (Answer(gzip.compress(b" " * 100_000_000, 1), headers={"Content-Encoding": "gzip"}), "too_large"),
    "huge-header": (html(headers={"X-Big": "x" * 100_000}), "too_large"),
    "too-many-links": (html(*(f"/{n}" for n in range(50_001))), "too_large"),
    "trickle": (raw(HEAD + b"\r\n", b"x", pause=0.1), "timeout"),
    "silent": (never, "timeout"),
    "cut": (raw(HEAD + b"Content-Length: 100\r\n\r\nshort"), "connection"),
    "not-gzip": (Answer("plain", headers={"Content-Encoding": "gzip"}), "connection"),
    "garbled": (raw(b"\x00\x01 hello\r\n\r\n"), "other"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_answer_fails_its_page_alone(site, crawl, name):
    route, error = BAD[name]
    site |= {"/": html("/bad", "/good"), "/bad": route, "/good": html(headers={"X-Big": "x" * 30_000})}

    result = crawl(timeout=2 if error == "timeout" else 30, retries=0)

    assert (result.ok, result.pages["/bad"].error) == ({"/", "/good"}, error)
    assert error != "too_large" or "limit" in result.pages["/bad"].detail


def test_an_endless_file_is_not_downloaded(site, crawl):
    site |= {"/": html("/film"), "/film": raw(b"HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\n\r\n", b"x" * 65536)}

    assert crawl().pages["/film"].outcome == "not_html"


def test_what_may_pass_is_retried_and_retry_failed_tries_once_more(site, crawl):
    site |= {"/": html("/flaky", "/dead", "/gone"), "/flaky": one_after_another(plain(status=502), html())}
    site["/dead"] = plain(status=500)

    assert crawl().ok == {"/", "/flaky"}
    assert (len(site.asked("/dead")), len(site.asked("/gone"))) == (3, 1)
    site["/dead"] = html()
    assert crawl(retry_failed=True).ok == {"/", "/flaky", "/dead"}
    assert len(site.asked("/gone")) == 1


def test_retry_after_pauses_the_whole_host(site, crawl):
    site |= {
        "/": html("/a", "/b"),
        "/a": one_after_another(plain(status=429, headers={"Retry-After": 1}), html()),
        "/b": html(),
    }

    assert len(crawl(concurrency=1).ok) == 3
    assert site.asked("/b")[0].time - site.asked("/a")[0].time >= 1


def test_a_long_retry_after_leaves_the_urls_for_the_next_run(site, crawl, result):
    site["/"], site.otherwise = html("/a", "/b"), plain(status=503, headers={"Retry-After": 3600})

    with pytest.raises(CrawlError, match="60 minutes"):
        crawl(concurrency=1)
    assert (result().queued, result().reason) == ({"/a", "/b"}, "error")


@pytest.mark.parametrize("trouble", [hang_up, plain(status=502), plain(status=403)], ids=["down", "502", "403"])
def test_an_outage_keeps_the_queue(site, crawl, result, monkeypatch, trouble):
    monkeypatch.setattr(outages, "OUTAGE_PAUSES", (0.1, 0.1))
    home = html(*(f"/p{n}" for n in range(100)))
    site["/"], site.otherwise = one_after_another(home, trouble), trouble

    with pytest.raises(CrawlError, match="stays down or keeps refusing"):
        crawl()
    assert len(result().queued) > 90


def test_a_short_outage_costs_no_page(site, crawl):
    def back_at_the_third_inquiry(_):
        if len(site.asked("/")) > 3:
            site.otherwise = html()
            return html()
        return plain(status=502)

    site["/"] = one_after_another(html(*(f"/p{n}" for n in range(40))), back_at_the_third_inquiry)
    site.otherwise = plain(status=502)

    assert len(crawl().ok) == 41


def test_a_section_of_broken_pages_is_no_outage(site, crawl):
    site["/"], site.otherwise = html(*(f"/p{n}" for n in range(20))), plain(status=500)

    result = crawl(retries=0)

    assert (len(result.pages), result.reason) == (21, "finished")
