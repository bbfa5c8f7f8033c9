import random

import pytest
from support.site import html, plain, redirect

from render_crawler import CrawlError, Facts, read_log

PAGES = [f"/p{n}" for n in range(8)]


@pytest.fixture
def site(site):
    site |= {"/": html(*PAGES)} | dict.fromkeys(PAGES, html("/"))
    return site


def test_the_same_command_continues_and_then_starts_over(site, crawl, log):
    assert len(crawl(max_pages=3).ok) == 3
    assert sorted(crawl().order) == ["/", *PAGES]
    assert {len(site.asked(path)) for path in PAGES} == {1}
    finished = log.read_bytes()

    assert len(crawl().of("start")) == 1
    assert log.with_name("log.prev.jsonl").read_bytes() == finished


def test_a_much_larger_earlier_log_is_kept_under_a_dated_name(crawl, log):
    crawl()
    for _ in range(3):
        crawl(max_pages=1)

    pages = {path.name: sum(r.type == "page" for r in read_log(path)) for path in log.parent.glob("log.*.jsonl")}
    assert pages.pop("log.prev.jsonl") == 1 and list(pages.values()) == [9]


def test_a_log_without_a_good_page_does_not_replace_the_earlier_one(site, crawl, log):
    nightly = {"mode": "static", "fresh": True, "previous": log}
    crawl(**nightly)
    good = log.read_bytes()
    del site["/"]
    for _ in range(2):
        with pytest.raises(CrawlError):
            crawl(**nightly)
    site["/"] = html(*PAGES[:-1])

    result = crawl(**nightly)

    assert log.with_name("log.prev.jsonl").read_bytes() == good
    assert len(result.of("checked")) == 1


def test_waiting_and_skipped_urls_are_judged_again(site, crawl):
    site.robots("Disallow: /p2")
    assert crawl(exclude="p0", max_pages=1).skipped == {"/p0": "excluded", "/p2": "robots"}
    site.robots("")

    result = crawl(exclude="p1")

    assert (result.skipped, len(result.ok)) == ({"/p1": "excluded"}, 8)


def test_a_url_that_robots_txt_still_forbids_does_not_keep_a_crawl_from_starting_over(site, crawl):
    site.robots("Disallow: /p2")
    crawl()

    assert len(crawl().of("start")) == 1


def test_a_start_url_that_failed_is_tried_again(site, crawl):
    home, site["/"] = site["/"], plain(status=404)
    with pytest.raises(CrawlError, match="status 404"):
        crawl()
    site["/"] = home

    assert len(crawl().ok) == 9


def test_pages_read_in_different_ways_are_never_mixed(crawl, log):
    crawl(max_pages=2)
    assert len(crawl(drop_param="x").of("start")) == 1
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:-2]))
    before = log.read_bytes()

    with pytest.raises(CrawlError, match=r"--drop-param.*--fresh"):
        crawl()
    assert log.read_bytes() == before


def test_the_log_of_another_site_is_left_alone(new_site, crawl, log):
    crawl()
    before = log.read_bytes()

    with pytest.raises(CrawlError, match="another site"):
        crawl(new_site().url())
    assert log.read_bytes() == before


@pytest.mark.parametrize("content", ["notes", "notes\n", '{"type": "page"}\n', '{"type":"start","kind":"race"}\n'])
def test_a_file_that_is_no_log_is_left_alone(crawl, log, content):
    log.write_text(content)

    with pytest.raises(CrawlError, match="not a render-crawl log"):
        crawl(fresh=True)
    assert log.read_text() == content


@pytest.mark.parametrize("seed", range(4))
def test_a_log_cut_at_any_byte_resumes_to_the_same_pages(site, crawl, log, seed):
    pick, paths = random.Random(seed), [f"/n{n}" for n in range(20)]
    site.robots("Disallow: /n7")
    site |= {path: html(*pick.sample(paths, 3), "/gone", title="é") for path in ["/", *paths]}
    site |= {path: redirect(pick.choice(paths)) for path in pick.sample(paths, 3)}
    whole = crawl()
    content = log.read_bytes()

    for cut in [0, 5, len(content) - 1, *pick.sample(range(len(content)), 8)]:
        log.write_bytes(content[:cut])
        assert list(read_log(log)) == whole.records[: content[:cut].count(b"\n")]
        resumed = crawl()
        assert (sorted(resumed.order), resumed.skipped) == (sorted(whole.order), whole.skipped), cut


def test_readers_pass_over_what_they_do_not_know_and_name_what_is_wrong(log):
    start = '{"type":"start","format":1,"mood":"good"}\n'
    log.write_text(start + '{"type":"note"}\n{"type":"page","url":"http://a.test/","outcome":"new-kind"}\n')
    assert [record.type for record in read_log(log)] == ["start", "page"]

    for content, words in ((start + "{oops\n" + start, "line 2"), (start.replace(":1", ":7"), "format 7")):
        log.write_text(content)
        with pytest.raises(CrawlError, match=words):
            list(read_log(log))


def test_a_run_lists_the_facts_that_it_records_and_a_first_release_log_has_the_first_ones(crawl, log):
    assert crawl(max_pages=1).of("start")[0].facts == Facts.__struct_fields__

    log.write_text('{"type":"start","format":1,"version":"0.1.0"}\n')
    [start] = read_log(log)
    assert start.facts == ("title", "description", "h1", "canonical", "robots", "words", "text_hash")


def test_a_start_url_that_led_to_a_maintenance_page_is_tried_again(site, crawl):
    home = site["/"]
    site |= {"/": redirect("/maintenance"), "/maintenance": plain(status=503, headers={"Retry-After": "3600"})}
    with pytest.raises(CrawlError, match="Retry-After"):
        crawl()
    site |= {"/": home, "/maintenance": html()}

    assert crawl().ok == {"/", "/maintenance", *PAGES}
