import csv
import json
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from msgspec.structs import replace
from reports.logs import facts, scripted, served, shell

from render_crawler._model.audit import Audit
from render_crawler._output.export import sitemap


def locations(xml):
    return [element.text for element in ET.fromstring(xml).findall(".//{*}loc")]


def csv_rows(run, log, *flags):
    out = run("export", log, "--format", "csv", *flags).out.removeprefix("\ufeff").replace(log.origin, "")
    return list(csv.DictReader(out.splitlines()))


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


def test_a_heading_that_gains_a_space_at_its_line_break_is_no_change(run, new_log):
    old = new_log(name="old.jsonl").page("/", served=facts(h1="Allboots"))
    new = new_log().page("/", served=facts(h1="All boots"))

    assert run("export", new, "--baseline", old, "--format", "jsonl").lines == []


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
        ["--format", "llms", "--what", "links"],
        ["--format", "llms", "--baseline", "log.jsonl"],
        ["--what", "queued", "--baseline", "log.jsonl"],
        ["-o", "log.jsonl/pages.txt"],
    ],
)
def test_what_cannot_be_done_is_refused(run, shop, arguments):
    assert run("export", shop, *arguments, code=2).err.startswith("Error: ")


def test_a_sitemap_follows_google_and_has_one_host(run, new_log):
    log = new_log("/", "https://blog.shop.test/").pages("/", "https://blog.shop.test/")
    log.page("/bing", served=facts(robots="bingbot: noindex")).page("/file", served=facts(canonical="file:///a"))
    log.page("/forbidden", audit=Audit(line_against_google="Disallow: /f"))

    assert locations(run("export", log, "--format", "sitemap").out) == list(map(log.url, ["/", "/bing", "/file"]))


@pytest.mark.parametrize(
    ("lastmod", "written"),
    [
        ("2026-01-05T10:00:00+01:00", "2026-01-05T10:00:00+01:00"),
        ("2026-01-05T25:00:00Z", "2026-01-05"),
        ("2026-01-05T10:00:00+20:00", "2026-01-05"),
        *((lastmod, None) for lastmod in ("0000-00-00 00:00:00", "2026-02-30", "0001-01-01", "1970-01-01", "May 5")),
    ],
)
def test_a_sitemap_has_only_valid_dates(run, new_log, lastmod, written):
    xml = run("export", new_log().queue("/", lastmod=lastmod).page("/"), "--format", "sitemap").out

    assert ET.fromstring(xml).findtext(".//{*}lastmod") == written


def test_pages_come_with_their_place_in_the_link_graph(run, new_log):
    log = (
        new_log()
        .queue("/alone", via="sitemap")
        .page("/", "/", "/old", scripted("/b"), replace(served("/ad"), rel="nofollow"))
    )
    log.redirect("/old", "/a").page("/a", "/", "/b", served=facts(robots="noindex")).page(
        "/b", "/", **shell("/b", title="B")
    )
    log.page("/ad").page("/alone", "/", live=None)

    rows = {row["url"]: row for row in csv_rows(run, log)}

    columns = "reach content indexable click_depth inlinks".split()
    assert {path: [row[column] for column in columns] for path, row in rows.items()} == {
        "/": ["static", "served", "true", "0", "3"],
        "/a": ["static", "served", "false", "1", "1"],
        "/b": ["static", "scripted", "true", "1", "2"],
        "/ad": ["static", "served", "true", "1", "1"],
        "/alone": ["unlinked", "", "true", "", "0"],
    }
    scores = {path: int(row["link_score"]) for path, row in rows.items()}
    assert 100 == scores["/"] > scores["/b"] > scores["/a"] > scores["/ad"] == scores["/alone"] >= 0
    assert (rows["/b"]["title"], rows["/b"]["served_title"], rows["/b"]["served_words"]) == ("B", "A page", "0")


def test_findings_have_a_row_for_each_place_to_edit(run, new_log):
    log = new_log().page("/", served("/dead", "=Sale"), "/a", js_errors=["Boom"]).page("/a", "/old")
    log.redirect("/old", "/dead").error("/dead")

    rows = csv_rows(run, log, "--what", "findings")

    assert list(rows[0]) == "kind severity url detail source link_text cause href".split()
    assert [(row["kind"], row["source"], row["link_text"], row["href"]) for row in rows] == [
        ("broken_link", "/", "'=Sale", "/dead"),
        ("broken_link", "/a", "on", "/old"),
        ("broken_link", "/old", "", ""),
        ("js_error", "", "", ""),
    ]
    assert csv_rows(run, log, "--what", "findings", "--baseline", log) == []


def test_redirects_say_where_they_end(run, new_log):
    log = new_log().page("/").redirect("/1", "/2").redirect("/2", "/404").error("/404")
    log.redirect("/away", "https://other.test/").redirect("/x", "/y").redirect("/y", "/x")

    assert [list(row.values()) for row in csv_rows(run, log, "--what", "redirects")][:4] == [
        ["/1", "301", "/2", "2", "/404", "404"],
        ["/2", "301", "/404", "1", "/404", "404"],
        ["/away", "301", "https://other.test/", "1", "https://other.test/", ""],
        ["/x", "301", "/y", "2", "", ""],
    ]


def test_changes_tell_a_move_from_a_loss_and_show_old_and_new(run, new_log):
    old = new_log(name="old.jsonl").pages("/", "/moved", "/lost")
    new = new_log().page("/", served=facts("/", title="Boots")).redirect("/moved", "/").error("/lost")

    rows = csv_rows(run, new, "--baseline", old)

    assert [
        [row[column] for column in "url status redirect_to old_title new_title old_h1".split()] for row in rows
    ] == [
        ["/", "200", "", "A page", "Boots", ""],
        ["/moved", "301", "/", "", "", ""],
        ["/lost", "404", "", "", "", ""],
    ]


def test_data_has_a_column_for_each_name_at_the_end(run, new_log):
    log = new_log(extract=["price=[data-kind=price]", "unseen=.absent"], eval_digests={"state": "1", "broken": "2"})
    log.page("/", data={"state": ["a", {"é": None}], "price": ["4,90 €", "two\nlines"], "unseen": []})
    log.page("/formula", data={"price": ["=1+1"], "state": "=1+1"}).page("/null", data={"state": None})
    log.page("/number", data={"price": ["-5"], "state": -5}).page("/flag", data={"state": False})

    rows = csv_rows(run, log)

    assert list(rows[0])[-5:] == ["bot.ccbot", "data.price", "data.unseen", "data.state", "data.broken"]
    assert [list(row.values())[-4:] for row in rows] == [
        ["4,90 € | two lines", "", '["a",{"é":null}]', ""],
        ["'=1+1", "", '"=1+1"', ""],
        ["", "", "null", ""],
        ["'-5", "", "-5", ""],
        ["", "", "false", ""],
    ]


def test_data_has_changed_if_both_crawls_asked_for_it_in_the_same_way(run, new_log):
    def crawled(price, other, **settings):
        fields = ["price=.price", "photo=img@src", f"size=.{other}"]
        log = new_log(extract=fields, eval_digests={"stock": "1", "failing": "2", "edited": other}, **settings)
        same = {"photo": [log.url("/a.png")], "size": [other], "edited": other}
        log.page("/", data={**same, "price": [price], "stock": {"left": price}})
        return log.page("/same", data={**same, "price": ["1"], **({"failing": 1} if other == "old" else {})})

    old = crawled("9", "old", name="old.jsonl", origin="https://staging.test")

    rows = csv_rows(run, crawled("13", "new"), "--baseline", old)

    assert [(row["url"], row["fields"]) for row in rows] == [("/", "data.price data.stock")]


def test_changes_end_with_the_file_that_the_baseline_saved(run, new_log):
    old = new_log(name="old.jsonl").page("/", files={"html": "1.html"}).page("/gone", files={"html": "2.html"})
    new = new_log().page("/", served=facts("edited"), files={"html": "3.html"}).page("/new", files={"html": "4.html"})

    rows = csv_rows(run, new, "--baseline", old)

    assert list(rows[0])[-1] == "old_file"
    assert [(row["file"], row["old_file"]) for row in rows] == [
        ("3.html", "1.html"),
        ("4.html", ""),
        ("2.html", "2.html"),
    ]


def test_an_empty_file_is_the_baseline_of_a_first_crawl(run, new_log):
    log = new_log(extract=["price=.price"]).page("/", "/dead").error("/dead")
    assert "an empty file" in run("export", log, "--baseline", "none.jsonl", code=2).err

    Path("none.jsonl").touch()

    assert run("export", log, "--baseline", "none.jsonl").lines == ["added\thttps://shop.test/\tA page"]
    assert "broken_link" in run("export", log, "--baseline", "none.jsonl", "--what", "findings").out


def test_an_incomplete_baseline_is_mentioned_only_if_a_page_is_listed_as_added(run, new_log):
    old = new_log(name="old.jsonl").page("/").queue("/a")

    assert run("export", new_log().page("/"), "--baseline", old).err == ""
    assert "is incomplete" in run("export", new_log().pages("/", "/a"), "--baseline", old).err


def test_an_export_without_any_page_says_so(run, new_log):
    assert "no page that loaded" in run("export", new_log().skip("/", "robots"), "-o", "pages.csv").err
    assert run("export", new_log().page("/"), "-o", "pages.csv").err == ""
