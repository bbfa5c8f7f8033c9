import os
import random

import pytest
from support.archives import Archive
from support.site import Answer, html, plain, redirect

from render_crawler import CrawlError, crawl_sync, read_log
from render_crawler._engine.archive import warc_files
from render_crawler._engine.archive.warc_files import WarcFiles
from render_crawler._model.exchanges import ExchangeKind, HttpExchange

LOGO = os.urandom(2000)
STYLE = "<link rel=stylesheet href=/site.css>"


def css(source):
    return Answer(source, content_type="text/css")


@pytest.fixture
def shop(site):
    site |= {
        path: html("/a", "/b", "/c", head=STYLE, body=f"<img src='{path}.png'>") for path in ("/", "/a", "/b", "/c")
    }
    site |= {"/site.css": css("@import 'more.css';"), "/more.css": css("p { background: url(/logo.png) }")}
    site.otherwise = Answer(LOGO, content_type="image/png")
    return site


def test_a_page_gets_the_files_that_it_names_each_asked_for_and_stored_once(shop, cli, log):
    body = """<img src=/moved.png><img data-src=/lazy.png data-srcset='/w,1.png 1x,/w2.png 2x'>
        <iframe src=/frame></iframe>
        <script src=/app.js></script><img src=/private/a.png><img src=/blocked.png><img src=/busy.png>
        <img src=/loop.png><audio src=/song></audio>"""
    shop["/c"] = Answer(f"{STYLE}<a href=/gone>caf\xe9</a>{body}".encode("latin-1"), content_type="text/html")
    shop |= {"/moved.png": redirect("/new.png"), "/loop.png": redirect("/loop.png"), "/gone": plain(status=404)}
    shop |= {"/frame": html(body="<img src=/in-frame.png>"), "/busy.png": plain(status=503)}
    shop["/song"] = Answer("la", content_type="audio/ogg")
    shop.robots("Disallow: /private/")

    done = cli(shop.url(), "-o", log, "--save", "warc", "--mode", "static", "--block", "blocked", "--retries", 0)

    archive = Archive(log, shop.origin)
    images = ["/logo.png", "/a.png", "/new.png", "/lazy.png", "/w,1.png", "/w2.png", "/in-frame.png", "/app.js"]
    assert [url for url in images if archive[url].body != LOGO or len(shop.asked(url)) != 1] == []
    assert archive.raw.count(LOGO) == 1 and archive["/c"].body == shop["/c"].body
    assert not shop.requested & {"/private/a.png", "/blocked.png"} and "/gone" not in archive.urls
    gaps = {record.url: record.archive_gaps for record in read_log(log) if getattr(record, "archive_gaps", None)}
    assert gaps.keys() == {shop.url("/c")}
    assert gaps[shop.url("/c")] == {
        shop.url("/private/a.png"): "robots: Disallow: /private/",
        shop.url("/c"): "its JavaScript was not run, so what that would request is missing",
        shop.url("/busy.png"): "the server answered 503",
        shop.url("/song"): "video and sound are not archived",
    }
    assert f"Archive: log.files/{archive.files[0].name}." in done.stderr and "gaps for 1 page" in done.stderr


def test_a_crawl_that_was_killed_at_any_byte_resumes_to_a_whole_archive(shop, crawl, log):
    crawl(save="warc", mode="static", max_pages=2, concurrency=1)
    (file,) = Archive(log, shop.origin).files
    log_at_kill, size_at_kill = log.read_bytes(), file.stat().st_size
    crawl(save="warc", mode="static", concurrency=1)
    whole, expected = file.read_bytes(), sorted(each.url for each in Archive(log, shop.origin).stored)

    for size in (size_at_kill + 1, len(whole) - 1, *random.Random(1).sample(range(size_at_kill, len(whole)), 4)):
        log.write_bytes(log_at_kill)
        file.write_bytes(whole[:size])
        crawl(save="warc", mode="static")
        assert sorted(each.url for each in Archive(log, shop.origin).stored) == expected
    assert len(expected) == len(set(expected)) == 11


def test_a_file_that_is_cut_anywhere_keeps_its_whole_pairs_and_no_more(tmp_path):
    def exchange(url):
        return HttpExchange(url=url, kind=ExchangeKind.PAGE, time=0, status=200, body=b"text")

    files = WarcFiles(tmp_path, "2026")
    files.write([exchange("http://a.test/1")])
    path = files.file_of_page("http://a.test/1")
    first_end = path.stat().st_size
    files.write([exchange("http://a.test/2")])
    whole = path.read_bytes()

    for size in range(0, len(whole), 7):
        path.write_bytes(whole[:size])
        files = WarcFiles(tmp_path, "2026")
        assert files.read_earlier_runs() == [] and files.file_of_page("http://a.test/2") is None
        assert path.stat().st_size == (first_end if size >= first_end else 0)


def test_a_full_or_damaged_file_is_followed_by_another_and_a_lost_page_is_told(shop, crawl, cli, log, monkeypatch):
    monkeypatch.setattr(warc_files, "WARC_FILE_BYTES", 4000)
    crawl(save="warc", mode="static", max_pages=3, concurrency=1)
    first, *_, last = files = Archive(log, shop.origin).files
    first.unlink()
    last.write_bytes(damaged := b"\0" * 100 + last.read_bytes()[100:])

    done = cli(shop.url(), "-o", log, "--save", "warc", "--mode", "static")

    assert f"{last.name} is damaged" in done.stderr and "The archive lacks" in done.stderr
    newest = [record for record in read_log(log) if record.type == "page"][-1].files["warc"]
    assert last.read_bytes() == damaged and newest.endswith(f"-{len(files) + 1:05}.warc.gz")


def test_pages_that_a_later_run_did_not_archive_are_told(shop, crawl, cli, log):
    shop["/"] = html("/a", "/b", status=206)
    crawl(save="warc", mode="static", max_pages=1)

    done = cli(shop.url(), "-o", log, "--mode", "static")

    assert Archive(log, shop.origin).urls == {"/"}
    assert f"lacks 3 pages crawled without --save warc, such as {shop.url('/a')}" in done.stderr


def test_previous_reuses_no_page_and_python_needs_a_log(shop, crawl, log):
    crawl(save="warc", mode="static")
    log.rename("old.jsonl")
    for file in Archive(log, shop.origin).files:
        file.unlink()

    pages = crawl(save="warc", mode="static", previous="old.jsonl").pages

    assert {page.loaded for page in pages.values()} == {"http"} and len(Archive(log, shop.origin).stored) == 11
    with pytest.raises(CrawlError, match="output="):
        crawl_sync(shop.url(), save="warc")
