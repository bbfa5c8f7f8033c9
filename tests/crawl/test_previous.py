"""--previous without a browser: validators, which logs can be used, and pages that are no longer linked."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
from support.site import Answer, html, redirect

from render_crawler import CrawlError, compare
from render_crawler._api.page_stream import PageStream

LONG_AGO = "Mon, 01 Jan 2024 00:00:00 GMT"
EARLIER_STILL = "Sun, 01 Jan 2023 00:00:00 GMT"


@pytest.fixture
def again(crawl, log):
    return lambda **options: crawl(previous=log, **options)


@pytest.fixture
def notices(monkeypatch):
    told = []
    monkeypatch.setattr(PageStream, "notice", lambda _, text: told.append(text))
    return told


def validated(answer, condition, headers_of_304=None):
    def route(visit):
        return Answer(status=304, headers=headers_of_304 or {}) if condition in visit.headers else answer

    return route


@pytest.mark.parametrize(
    ("validator", "value", "condition"),
    [("ETag", '"v1"', "If-None-Match"), ("Last-Modified", LONG_AGO, "If-Modified-Since")],
)
def test_a_validator_is_sent_and_kept_for_the_next_crawl(site, crawl, again, validator, value, condition):
    site["/"] = validated(html(title="Kept", headers={validator: value}), condition)
    crawl()
    again()

    page = again().pages["/"]

    assert (page.title, page.status, page.loaded) == ("Kept", 200, "previous")
    assert [visit.headers[condition] for visit in site.asked("/")] == [None, value, value]


def test_a_new_validator_on_the_same_body_is_no_change(site, crawl, again):
    site["/"] = html(headers={"ETag": '"v1"'})
    crawl()
    site["/"] = html(headers={"ETag": '"v2"'})

    page = again().pages["/"]

    assert (page.loaded, page.sources.document.etag) == ("previous", '"v2"')


def test_a_header_that_comes_or_goes_counts_despite_a_304(site, crawl, again):
    noindex = {"X-Robots-Tag": "noindex"}
    site["/"] = validated(html(headers={"ETag": '"v1"'}), "If-None-Match")
    crawl()

    site["/"] = validated(html(headers={"ETag": '"v1"', **noindex}), "If-None-Match", noindex)
    assert again().pages["/"].served.robots == "noindex"
    site["/"] = validated(html(headers={"ETag": '"v1"'}), "If-None-Match")
    assert again().pages["/"].served.robots is None


def test_a_file_that_was_put_back_counts_despite_a_304(site, crawl, again):
    site["/"] = html(title="New", headers={"Last-Modified": LONG_AGO})
    crawl()
    older = {"Last-Modified": EARLIER_STILL}
    site["/"] = validated(html(title="Old", headers=older), "If-Modified-Since", older)

    assert again().pages["/"].title == "Old"


def test_a_changed_document_is_requested_once_and_its_cookies_are_passed_on(site, crawl, again):
    site["/"] = html("/a")
    site["/a"] = html()
    crawl()
    site["/"] = html("/a", title="Changed", headers={"Set-Cookie": "seen=1"})
    site.visits.clear()

    pages = again().pages

    assert (pages["/"].title, pages["/"].loaded, pages["/a"].loaded) == ("Changed", "http", "previous")
    assert (len(site.asked("/")), site.asked("/a")[0].headers["Cookie"]) == (1, "seen=1")


def test_pages_that_are_no_longer_linked_are_asked_for_but_not_counted(site, crawl, log, tmp_path):
    old_paths = ["/moved", "/gone", "/orphan", "/excluded", "/forbidden"]
    site.update({path: html(body=path) for path in old_paths})
    site["/"] = html(*old_paths)
    crawl()
    old = log.rename(tmp_path / "old.jsonl")
    site.update({"/": html("/new"), "/new": html(), "/moved": redirect("/new", 301)})
    del site["/gone"]
    site.robots("Disallow: /forbidden")
    site.visits.clear()

    result = crawl(previous=old, exclude="/excluded")

    assert result.ok == {"/", "/new"}
    assert [len(site.asked(path)) for path in old_paths] == [1, 1, 1, 0, 0]
    findings = compare(log, baseline=old).findings
    lost = {finding.url: finding.detail for finding in findings if finding.kind == "page_lost"}
    assert site.url("/moved") not in lost
    assert (lost[site.url("/gone")], lost[site.url("/orphan")]) == (
        "is now broken (404)",
        "no link leads there any more",
    )
    assert not [finding for finding in findings if finding.kind == "broken_link"]


def test_a_crawl_that_stops_at_a_limit_asks_for_no_other_page(site, crawl, again):
    site.update({"/": html("/a"), "/a": html("/b"), "/b": html()})
    crawl()
    site.visits.clear()

    assert again(max_pages=1, fresh=True).ok == {"/"}
    assert site.requested == {"/robots.txt", "/"}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"forms": True}, "another setting of --forms"),
        ({"user_agent": "Other"}, "another setting of --user-agent"),
        ({"check": "anchors"}, "without --check anchors"),
        ({"save": "html"}, "without --save html"),
    ],
)
def test_a_log_that_was_read_in_another_way_means_a_full_crawl(site, crawl, again, notices, options, words):
    site["/"] = html()
    crawl()

    assert again(**options).pages["/"].loaded == "http"
    assert words in notices[-1]


def test_a_log_of_the_first_release_or_a_damaged_one_means_a_full_crawl(site, crawl, log, tmp_path, notices):
    site["/"] = html()
    first_release = (Path(__file__).parent.parent / "promises" / "format-1.jsonl").read_text()
    origin = json.loads(first_release.partition("\n")[0])["seeds"][0].rstrip("/")
    old = tmp_path / "old.jsonl"
    old.write_text(first_release.replace(origin, site.origin))

    assert crawl(previous=old).pages["/"].loaded == "http"
    assert any("recorded without what each depends on" in notice for notice in notices)
    old.write_text(log.read_text() + "{damaged\n")
    assert crawl(previous=old).pages["/"].loaded == "http"
    assert "is damaged" in notices[-1]


def test_a_wrong_name_changes_nothing_but_the_crawls_own_log_may_be_missing(site, crawl, again, log, tmp_path):
    site["/"] = html()
    assert again().ok == {"/"}
    before = log.read_bytes()
    (tmp_path / "notes.txt").write_text("Notes\n")

    for name, message in (("nothing.jsonl", "There is no log at"), ("notes.txt", "not a render-crawl log")):
        with pytest.raises(CrawlError, match=message):
            crawl(previous=name)
    assert log.read_bytes() == before


def test_an_old_log_that_was_saved_in_another_form_is_read_or_the_form_is_named(site, crawl, log, tmp_path):
    site["/"] = html()
    crawl()
    text = log.read_text()
    (tmp_path / "edited.jsonl").write_text(text, encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "redirected.jsonl").write_text(text, encoding="utf-16")
    (tmp_path / "old.jsonl.gz").write_bytes(gzip.compress(text.encode()))

    assert crawl(previous="edited.jsonl").pages["/"].loaded == "previous"
    for name, message in (("redirected.jsonl", "saved as UTF-16"), ("old.jsonl.gz", "is compressed")):
        with pytest.raises(CrawlError, match=message):
            crawl(previous=name)


def test_saved_files_are_copied_and_only_from_beside_the_old_log(site, crawl, log, tmp_path):
    site.update({"/": html("/a", "/b"), "/a": html(body="a"), "/b": html(body="b")})
    files = {path: page.files["html"] for path, page in crawl(save="html").pages.items()}
    (tmp_path / "old").mkdir()
    shutil.move(tmp_path / "log.files", tmp_path / "old")
    (tmp_path / "old" / files["/a"]).unlink()
    (tmp_path / "private.txt").write_text("private")
    (tmp_path / "old/log.jsonl").write_text(log.read_text().replace(files["/b"], "../private.txt"))

    pages = crawl(save="html", previous="old/log.jsonl").pages

    assert {path: page.loaded for path, page in pages.items()} == {"/": "previous", "/a": "http", "/b": "http"}
    assert {path: page.files["html"] for path, page in pages.items()} == files
    assert all((tmp_path / name).is_file() for name in files.values())


def test_a_stopped_crawl_goes_on_reusing(site, crawl, again):
    site.update({"/": html("/a"), "/a": html()})
    crawl()
    again(max_pages=1, fresh=True)

    assert {page.loaded for page in again().pages.values()} == {"previous"}
