import csv
import json
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from reports.logs import facts, scripted

from render_crawler._output.export import sitemap


def locations(xml):
    return [element.text for element in ET.fromstring(xml).findall(".//{*}loc")]


@pytest.fixture
def shop(new_log):
    log = new_log().page("/", "/stale").page("/", "/a", scripted("/b", "More")).page("/a", title="Two\tlines\n\x1b")
    return log.page("/b").queue("/b").skip("/c", "robots", "Disallow: /c").error("/dead")


@pytest.mark.parametrize(
    ("what", "lines"),
    [
        ("pages", ["/\tA page", "/a\tTwo lines \ufffd"]),
        ("queued", ["/b"]),
        ("skipped", ["/c\trobots\tDisallow: /c"]),
        ("links", ["/\t/a\ton", "/\t/b\tMore"]),
    ],
)
def test_text_lists_what_stands(run, shop, what, lines):
    assert run("export", shop, "--what", what).out.replace(shop.origin, "").splitlines() == lines


def test_jsonl_keeps_records_whole(run, shop):
    pages = [json.loads(line) for line in run("export", shop, "--format", "jsonl").lines]
    links = [json.loads(line) for line in run("export", shop, "--format", "jsonl", "--what", "links").lines]

    assert (pages[0]["type"], len(pages[0]["links"]), pages[1]["title"]) == ("page", 2, "Two\tlines\n\x1b")
    assert (links[1]["source"], links[1]["url"], links[1]["static"]) == (shop.url("/"), shop.url("/b"), False)


def test_csv_opens_in_a_spreadsheet_and_runs_nothing(run, new_log):
    titles = {
        "=1+1": "'=1+1",
        "+1": "'+1",
        "-1": "'-1",
        "@x": "'@x",
        "\t=1": "' =1",
        'Say "é", twice': 'Say "é", twice',
    }
    log = new_log()
    for number, title in enumerate(titles):
        log.page(f"/{number}", title=title)

    run("export", log, "-o", "pages.csv")

    content = Path("pages.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbfurl,title,")
    assert content.count(b"\r\n") == len(titles) + 1
    assert [row["title"] for row in csv.DictReader(content.decode("utf-8-sig").splitlines())] == list(titles.values())


def test_a_sitemap_lists_what_should_be_indexed(run, new_log):
    log = new_log().queue("/a?x=1&y=|", via="sitemap", lastmod="2026-01-05T10:00").queue("/a?x=1&y=|")
    log.page("/", served=facts(canonical=log.url("/"))).pages("/a?x=1&y=|", "/#/route", "https://other.test/")
    log.page("/hidden", served=facts(robots="googlebot: noindex")).page("/late", live=facts(robots="none"))
    log.page("/copy", served=facts(canonical=log.url("/"))).page("/shell", status=404).error("/dead")

    done = run("export", log, "--format", "sitemap")

    assert locations(done.out) == [log.url("/"), log.url("/a?x=1&y=%7C")]
    assert "<lastmod>2026-01-05</lastmod>" in done.out
    assert "2 noindex" in done.err


def test_a_large_sitemap_is_split_under_an_index(run, new_log, monkeypatch):
    monkeypatch.setattr(sitemap, "SITEMAP_URLS", 2)
    log = new_log().pages("/", "/a", "/b")

    assert "-o" in run("export", log, "--format", "sitemap", code=2).err
    run("export", log, "-o", "map.xml")

    assert locations(Path("map.xml").read_bytes()) == [log.url("/map-1.xml"), log.url("/map-2.xml")]
    assert [len(locations(Path(f"map-{n}.xml").read_bytes())) for n in (1, 2)] == [2, 1]


def test_a_baseline_lists_added_changed_and_removed_pages(run, new_log):
    old = new_log(name="old.jsonl", origin="https://staging.test").pages("/edited", "/gone")
    new = new_log().page("/edited", served=facts("other text", title="Boots")).page("/new")
    for log in (old, new):
        log.page("/", served=facts(canonical=log.url("/")))

    rows = [json.loads(line) for line in run("export", new, "--baseline", old, "--format", "jsonl").lines]

    assert [(row["change"], row["url"], row["fields"]) for row in rows] == [
        ("changed", new.url("/edited"), ["title", "text"]),
        ("added", new.url("/new"), []),
        ("removed", old.url("/gone"), []),
    ]


def test_a_page_that_an_incomplete_crawl_has_not_read_is_not_removed(run, new_log):
    old = new_log(name="old.jsonl").pages("/", "/waiting", "/dead")

    done = run("export", new_log().page("/").queue("/waiting").error("/dead"), "--baseline", old)

    assert done.lines == ["removed\thttps://shop.test/dead\tA page"]
    assert "Not listed as removed: 1 page" in done.err


@pytest.mark.parametrize("command", ["export", "report"])
@pytest.mark.parametrize("target", ["log.jsonl", "other.jsonl", "alias"])
def test_output_never_overwrites_a_log(run, shop, new_log, command, target):
    Path("alias").symlink_to(shop.write())
    new_log(name="other.jsonl").write()
    before = Path(target).read_bytes()

    assert "left alone" in run(command, shop, "-o", target, code=2).err
    assert Path(target).read_bytes() == before


def test_a_damaged_log_leaves_an_earlier_export_as_it_was(run, shop):
    Path("pages.txt").write_text("earlier")
    shop.path.write_bytes(shop.write().read_bytes() + b"{oops\n")

    assert "damaged" in run("export", shop.path, "-o", "pages.txt", code=2).err
    assert Path("pages.txt").read_text() == "earlier"


@pytest.mark.parametrize(
    "arguments",
    [
        ["--format", "sitemap", "--what", "links"],
        ["--format", "sitemap", "--baseline", "log.jsonl"],
        ["--what", "queued", "--baseline", "log.jsonl"],
        ["-o", "log.jsonl/pages.txt"],
    ],
)
def test_what_cannot_be_done_is_refused(run, shop, arguments):
    assert run("export", shop, *arguments, code=2).err.startswith("Error: ")
